/* Inputs of expressions, in any layout, that hold small whole numbers. */
#ifndef TESTS_SUPPORT_RANDOM_TENSOR_H
#define TESTS_SUPPORT_RANDOM_TENSOR_H

#include "tests/support/random.h"

#include <anyblas/expressions.h>

enum { MOST_ELEMENTS = 120000 };

typedef struct {
    anyblasTensor_t layout;
    int64_t strides[ANYBLAS_MAX_RANK]; /* those that the layout gives or implies */
    int64_t first, span;
    double values[MOST_ELEMENTS];
} random_tensor;

/* It may lack some of the axes, and be padded, reversed or transposed. Its layout has a name and a
 * type already. */
void make_tensor(const anyblasTensor_t *result, bool is_whole, random_source *source,
                 random_tensor *t);

/* The address of its first element, until close_user_place. */
const void *put_tensor(const random_tensor *t);

/* What it gives that element of a dense result. */
double element_for(const random_tensor *t, const anyblasTensor_t *result, int64_t index);

#endif
