/* A kernel spec is everything that changes a kernel's code, and so the key of the kernel cache.
 * It holds no sizes, but for those of packed products. */
#ifndef KERNELS_SPEC_H
#define KERNELS_SPEC_H

#include "ir.h"

#include <anyblas/selector.h>

typedef enum {
    KERNEL_TILED = ANYBLAS_KERNEL_TILED,
    KERNEL_STREAMING = ANYBLAS_KERNEL_STREAMING,
    KERNEL_PACKED = ANYBLAS_KERNEL_PACKED,
    KERNEL_REDUCE, /* sums split-K's partial tiles */
} kernel_kind;

/* op(A) is m x k and the transpose of op(B) is n x k, so both are "rows by k" and the same code
 * serves either side. */
enum { SIDE_A, SIDE_B, SIDES };

enum {
    ELEMENT_BYTES = 4,
    QUAD = 4, /* elements in the widest access */
    QUAD_BYTES = QUAD * ELEMENT_BYTES,
    WARP = 32,
    MAX_THREAD_ROWS = 16,
    MAX_PACKED_SIZE = 32,
    PACKED_THREADS = 128,
    REDUCE_THREADS = 256,
};

typedef struct {
    int32_t block, warp, thread; /* rows in each one's tile */
    int32_t fragment;            /* tiled: above 1, the tile stays k-major in shared memory */
    int32_t k_major;             /* k, not the row, is contiguous in memory */
    int32_t aligned;             /* every contiguous run is made of whole, aligned quads */
} side_spec;

/* No padding, so it can be hashed and compared as bytes. */
typedef struct {
    kernel_kind kind;
    side_spec side[SIDES];
    int32_t block_k;
    int32_t slices; /* thread groups that divide k; in a reduction, the partials */
    int32_t stages;
    int32_t products;
    int32_t pointer_arrays; /* packed only: the others test it as they run */
} kernel_spec;

/* The widest access, in elements, that divides `count`. */
static inline int widest_vector(int count)
{
    return count % QUAD == 0 ? QUAD : 2 - count % 2;
}

/* Partials that a reducing thread loads at once. */
static inline int reduce_loads(int slices)
{
    return slices == WARP ? 8 : 4;
}

/* What one block of a kernel occupies. */
typedef struct {
    int threads;
    int shared_bytes;
    int registers; /* an estimate, for each thread */
} kernel_footprint;

/* Why no kernel has this spec, or NULL. The functions below need a spec that passes. */
const char *kernel_fault(const kernel_spec *spec);

kernel_footprint kernel_measure(const kernel_spec *spec, const ir_limits *limits);

anyblasStatus_t kernel_generate(const kernel_spec *spec, const ir_limits *limits,
                                ir_kernel *kernel);

#endif
