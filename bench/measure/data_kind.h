/* The kinds of data on which accuracy is measured. */
#ifndef BENCH_DATA_KIND_H
#define BENCH_DATA_KIND_H

#include "shape.h"

#define DATA_KIND_NAMES "uniform, normal, positive, wide, cancelling or denormal"

typedef enum {
    DATA_UNIFORM,
    DATA_NORMAL,
    DATA_POSITIVE,
    DATA_WIDE,       /* exponents spread over 2^40 */
    DATA_CANCELLING, /* sums far smaller than their terms */
    DATA_DENORMAL,   /* normal, but for one denormal in A */
    DATA_KIND_COUNT
} data_kind;

/* False if no kind has the name, in any letter case. */
bool find_data_kind(const char *name, data_kind *kind);

const char *data_kind_name(data_kind kind);

/* Every type has uniform data. Only f32 and c32 have the rest. */
bool type_has_data(const gemm_type *type, data_kind kind);

/* Fills the operands of an f32 or c32 shape, on all cores. */
void fill_f32_operands(const shape *s, data_kind kind, void *a, void *b);

#endif
