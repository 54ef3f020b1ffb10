/* The kernels of cublasLtMatrixTransform, from the public builder. */
#ifndef BLAS_COMPAT_LT_TRANSFORM_KERNEL_H
#define BLAS_COMPAT_LT_TRANSFORM_KERNEL_H

#include "blas/compat/lt/orders.h"

#include <anyblas/builder.h>

/* A and B are the terms. */
enum { TERMS = 2, RESULT = TERMS, TRANSFORM_MATRICES };
enum { MOST_PARTS = 2, BATCH_AXIS = MATRIX_AXES, TRANSFORM_AXES };

/* Forms are compared as bytes, so they hold nothing but ints. */
typedef struct {
    int is_used;
    int part_type; /* the real type of an element, or of its halves */
    int step;      /* parts from one element to the next: 2 if they are interleaved */
    int order;
    int is_transposed, is_conjugated;
} matrix_form;

/* What a kernel is made for. */
typedef struct {
    int sum_type; /* R_32F, R_64F or R_32I */
    int parts;
    int scalar_type, scalars_on_device; /* the type is that of a part */
    int clears_padding;                 /* and does nothing else */
    matrix_form matrix[TRANSFORM_MATRICES];
} transform_form;

/* A part of a scalar, in the type of the sums. */
typedef union {
    float f32;
    double f64;
    int32_t i32;
} sum_number;

/* Every index, counted in parts, must fit an int32_t. */
typedef struct {
    uint32_t extent[TRANSFORM_AXES];
    uint32_t padding[TRANSFORM_AXES]; /* the rest of the result's last tiles, which gets zeros */
    struct {
        const char *part[MOST_PARTS];
        uint32_t ld, stride; /* in elements, and in parts; modulo 2^32 */
    } matrix[TRANSFORM_MATRICES];
    const void *scalar_address[TERMS];
    sum_number scalar[TERMS][MOST_PARTS];
} transform_arguments;

/* A list of those that have been made for one device. */
typedef struct transform_kernel transform_kernel;

/* The digits of the matrix's order that go with one of the result's axes. */
static inline const order_digit *digits_along(const matrix_form *m, int axis)
{
    return orders[m->order].digits[axis ^ m->is_transposed];
}

/* Adds the form's kernel to the list if it is not there, and queues it. */
anyblasStatus_t launch_transform(anyblasHandle_t native, transform_kernel **list,
                                 const transform_form *form, const transform_arguments *arguments);

void destroy_transform_kernels(transform_kernel *list);

#endif
