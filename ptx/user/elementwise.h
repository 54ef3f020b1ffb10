/* The kernel of an expression. Its shapes are constants, so finding an element takes no division
 * that the compiler cannot turn into a product. */
#ifndef PTX_USER_ELEMENTWISE_H
#define PTX_USER_ELEMENTWISE_H

#include "ptx/user/recipe.h"

#include <anyblas/expressions.h>

enum { ELEMENTWISE_THREADS = 256, ELEMENTWISE_BLOCK_ELEMENTS = 8 * ELEMENTWISE_THREADS };

#define MAX_ELEMENTWISE_ELEMENTS (((int64_t)1 << 32) - ELEMENTWISE_BLOCK_ELEMENTS)

/* Axis 0 varies fastest. There is at least one axis, and an input that it spans has a stride. */
typedef struct {
    int rank;
    int64_t extent[ANYBLAS_MAX_RANK];
    int64_t stride[ANYBLAS_MAX_INPUTS][ANYBLAS_MAX_RANK]; /* in elements */
    int64_t elements;
} broadcast;

typedef struct {
    uint32_t first_block; /* of this launch: a large grid is launched in parts */
    uint32_t is_aligned;  /* all that is read or written in vectors is, to 16 bytes */
    uint64_t result;
    uint64_t inputs[ANYBLAS_MAX_INPUTS];
} elementwise_arguments;

typedef struct {
    /* Its first steps are the inputs, as scalars, and the rest arithmetic. */
    const recipe *recipe;
    int result;
    format output;
    const broadcast *shape;
} elementwise;

/* Whether the kernel reads an input in vectors. */
bool reads_vectors(const elementwise *e, int input);

anyblasStatus_t generate_elementwise(const elementwise *e, const ir_limits *limits,
                                     ir_kernel *kernel);

#endif
