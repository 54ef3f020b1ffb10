/* A pretend NVIDIA driver: a libcuda.so.1 that keeps the real one's rules about contexts, streams,
 * captures and memory, with no GPU. Device memory is the host's. Kernels are recorded, not run.
 *
 * A program that links it gets it from dlopen too. Any other finds it by LD_LIBRARY_PATH, and is
 * set up by PRETEND_CUDA_GPUS ("61,86"; by default one sm_90) and PRETEND_CUDA_VERSION (12020).
 * With PRETEND_CUDA_TRACE set, each launch prints "launch gpu=0 units=132 blocks=4 NAME". */
#ifndef TESTS_CUDA_PRETEND_DRIVER_H
#define TESTS_CUDA_PRETEND_DRIVER_H

#include <cuda.h>
#include <stdbool.h>

enum {
    PRETEND_MAX_GPUS = 8,
    PRETEND_MAX_PITCH = 1 << 20,
    PRETEND_NAME_BYTES = 128,
    PRETEND_MODULE_BYTES = 64 << 10
};

typedef struct {
    int sm, units;
    size_t free_bytes; /* which allocations, pools and modules take from */
} pretend_gpu;

typedef struct {
    /* To be set before the library first uses the driver. */
    int version; /* as cuDriverGetVersion gives it: it limits PTX, and hides newer symbols */
    int gpu_count;
    pretend_gpu gpus[PRETEND_MAX_GPUS];
    bool lacks_pools, has_compiler_library;
    int compile_microseconds; /* there, in any thread but the first */

    /* To be set at any time. */
    bool refuses_scratch, refuses_to_pin;
    bool is_hasty;    /* copies of pinned memory are made at once, not when waited for */
    int failing_copy; /* by its number; -1: none */

    /* What has happened. */
    int launches, compiles, stream_waits;
    _Atomic int compiles_under_way;
    int compiles_ahead;  /* in those other threads, which `compiles` leaves out */
    int refused_queries; /* for the current GPU, with no context */
    int context_queries; /* which is current, and for an id */
    int queued_copies, finished_copies, flat_copies, pitched_copies, pinned_copies;
    int unfinished_launches; /* that nothing has waited for */
    int stale_uses;          /* of what has been destroyed, where the real driver may crash */
} pretend_state;

pretend_state *pretend_driver(void);

typedef struct {
    char name[PRETEND_NAME_BYTES];
    int gpu, units;
    CUcontext context; /* the stream's, which for a default stream is the current one */
    CUstream stream;
    unsigned blocks;
    int ptx_version; /* times ten */
    bool overlaps, is_captured, is_finished;
} pretend_launch;

/* One of the latest few thousand, by its number. -1 is the last. */
pretend_launch pretend_launched(int number);

typedef enum {
    PRETEND_CONTEXT = 1,
    PRETEND_STREAM,
    PRETEND_EVENT,
    PRETEND_MODULE,
    PRETEND_LINK,
    PRETEND_POOL,
    PRETEND_MEMORY,
    PRETEND_SCRATCH,
    PRETEND_PINNED,
} pretend_kind;

/* How many exist. */
int pretend_count(pretend_kind kind);

/* Contexts are made so because the real functions change from one cuda.h to the next. None becomes
 * current. cuCtxDestroy ends either kind, and a later context may get the same address. */
CUcontext pretend_user_context(int gpu);
CUcontext pretend_green_context(int gpu, int units);

#endif
