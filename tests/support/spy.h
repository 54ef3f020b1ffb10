/* Stands between the library and the real back end, to count what passes and to make it fail. */
#ifndef TESTS_SUPPORT_SPY_H
#define TESTS_SUPPORT_SPY_H

#include "backends/backend.h"

#include <stdatomic.h>

typedef struct {
    atomic_int allocations; /* live, as are the next two */
    atomic_int scratch_blocks;
    atomic_int kernels;
    atomic_int compiles; /* so far, as are the next three */
    atomic_int loads;
    atomic_int launches;
    atomic_int trims;

    /* While one of these is set, its step fails with it. */
    anyblasStatus_t scratch_fault, compile_fault, load_fault, launch_fault;
    size_t spared_scratch_bytes; /* a request of no more escapes its fault */
    int spared_loads;            /* loads fail only once there have been so many */

    buffer *sources; /* if set, gets the text of every kernel compiled */
} spy_state;

extern spy_state spy;

/* Watches the device that anyblasCreate opens, for the rest of the process. */
anyblasStatus_t spy_install(device **watched);

#endif
