/* A GEMM, as the selector sees it and as it is run. */
#ifndef DISPATCH_PROBLEM_H
#define DISPATCH_PROBLEM_H

#include "backend.h"
#include "spec.h"

/* All that the choice of algorithm depends on. No padding, so it can be hashed as bytes. */
typedef struct {
    int64_t extent[SIDES]; /* m and n */
    int64_t k;
    int64_t products;
    int64_t workspace_bytes;
    int32_t k_major[SIDES];
    int32_t aligned[SIDES];
    int64_t pointer_arrays;
} gemm_shape;

/* Distances count elements. With pointer arrays, `address` is the array's. */
typedef struct {
    device_address address;
    int64_t ld, stride;
} gemm_matrix;

typedef struct {
    float value;
    device_address address; /* if not 0, where the kernel finds the value */
} gemm_scalar;

typedef struct {
    gemm_shape shape;
    gemm_matrix operand[SIDES], c;
    gemm_scalar alpha, beta;
} gemm_problem;

/* Records how a side is stored. `placement` is the OR of every byte address and distance that
 * leads to the start of one of its matrices. */
static inline void shape_set_layout(gemm_shape *shape, int side, anyblasOperation_t operation,
                                    int64_t ld, uint64_t placement)
{
    const bool k_major = (operation == ANYBLAS_OP_N) == (side == SIDE_B);
    const int64_t run = k_major ? shape->k : shape->extent[side];
    shape->k_major[side] = k_major;
    shape->aligned[side] =
        !shape->pointer_arrays && placement % QUAD_BYTES == 0 && run % QUAD == 0 && ld % QUAD == 0;
}

#endif
