/* Which device this process uses. */
#ifndef BLAS_HOST_DEVICE_CHOICE_H
#define BLAS_HOST_DEVICE_CHOICE_H

#include <anyblas/types.h>

/* The device that ANYBLAS_DEVICE names, else the best or, under MPI, the one of its equals that the
 * local rank picks. Opens none. Fails if there is none, and with NOT_INITIALIZED if the
 * process was forked from one that used a driver. */
anyblasStatus_t choose_device(anyblasDeviceInfo_t *chosen);

#endif
