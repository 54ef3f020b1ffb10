/* Portable kernels that apply every operator and conversion to each pair from two arrays. */
#ifndef TESTS_SUPPORT_OPERATOR_KERNEL_H
#define TESTS_SUPPORT_OPERATOR_KERNEL_H

#include <anyblas/builder.h>
#include <stdbool.h>

enum { OPERATOR_TYPES = 4, OPERATOR_KERNELS = 2 * OPERATOR_TYPES, OPERATOR_THREADS = 64 };
extern const anyblasDataType_t operator_types[OPERATOR_TYPES];

/* A pair has a result for each operator, and then x's trip through each type. */
enum { OPERATORS = ANYBLAS_ERFC + 1, OPERATOR_RESULTS = OPERATORS + OPERATOR_TYPES };

/* The later kernels take these in place of the pairs. */
#define OPERATOR_CONSTANTS 7, 3

bool operator_takes(anyblasOperator_t op, anyblasDataType_t type);

/* Its type is `which` modulo OPERATOR_TYPES. It takes x, y and the results. */
anyblasBuilder_t build_every_operator(int which);

#endif
