/* Runs problems on one device: finds the plan, its kernels and its scratch, and queues it. */
#ifndef DISPATCH_DISPATCHER_H
#define DISPATCH_DISPATCHER_H

#include "kernel_cache.h"
#include "plan_cache.h"

/* All handles on a device share one, and its caches outlive them. */
typedef struct dispatcher {
    device *dev;
    int handles;
    plan_cache plans;
    kernel_cache kernels;
    struct dispatcher *next;
} dispatcher;

typedef struct {
    anyblasStream_t stream;
    device_address workspace;            /* 0: scratch comes from the device's pool */
    const anyblasAlgorithm_t *algorithm; /* NULL: the selector's choice */
} dispatch_options;

anyblasStatus_t dispatcher_attach(device *dev, dispatcher **attached);
void dispatcher_detach(dispatcher *d);

/* The problem has been checked and is not empty. `ran` gets the algorithm. */
anyblasStatus_t dispatch_gemm(dispatcher *d, const gemm_problem *problem,
                              const dispatch_options *options, anyblasAlgorithm_t *ran);

#endif
