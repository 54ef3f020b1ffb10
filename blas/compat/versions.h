/* Versions and the names of statuses. The version is NVIDIA's once its library is open, because
 * that checks it, and until then that of the interface which we follow. */
#ifndef BLAS_COMPAT_VERSIONS_H
#define BLAS_COMPAT_VERSIONS_H

#include "blas/compat/linkage.h"

COMPAT_API size_t compat_lt_version(void);
COMPAT_API size_t compat_cudart_version(void);
COMPAT_API anyblasStatus_t compat_get_version(const void *held, int *version);
COMPAT_API anyblasStatus_t compat_get_property(int property, int *value);

COMPAT_API const char *compat_status_name(int status);
COMPAT_API const char *compat_status_string(int status);

#endif
