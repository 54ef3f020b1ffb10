/* The argument blocks of the GEMM kernels. Distances are in bytes. */
#ifndef KERNELS_ARGUMENTS_H
#define KERNELS_ARGUMENTS_H

#include "numeric.h"
#include "spec.h"

enum {
    ALPHA_ON_DEVICE = 1 << 0,
    BETA_ON_DEVICE = 1 << 1,
    POINTER_ARRAYS = 1 << 2,
};

/* Product i is at address + i * stride or, under POINTER_ARRAYS, at address[i] + stride. */
typedef struct {
    uint64_t address, ld, stride;
} matrix_arguments;

/* Both blocks start with this. Tiles are numbered through the whole batch: those before
 * `whole_tiles` are written to C, and each later one becomes `splits` partial tiles. */
typedef struct {
    matrix_arguments c;
    uint64_t alpha, beta; /* a float's bits, or its address */
    uint64_t partials;
    uint32_t m, n, products;
    uint32_t flags;
    uint32_t whole_tiles, splits;
} output_arguments;

typedef struct {
    output_arguments output;
    matrix_arguments operand[SIDES];
    uint32_t k, k_per_split;
} gemm_arguments;

typedef struct {
    output_arguments output;
    uint32_t block[SIDES];
} reduce_arguments;

_Static_assert(sizeof(gemm_arguments) <= IR_MAX_ARGUMENT_BYTES, "the arguments must fit");

/* A partial tile is dense, with its columns padded to whole quads. */
static inline int64_t partial_tile_bytes(const kernel_spec *spec)
{
    return (int64_t)CEIL_DIV(spec->side[SIDE_A].block, QUAD) * QUAD_BYTES *
           spec->side[SIDE_B].block;
}

#endif
