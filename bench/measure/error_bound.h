/* How far an honest result may lie from the exact one, for random operands. */
#ifndef BENCH_MEASURE_ERROR_BOUND_H
#define BENCH_MEASURE_ERROR_BOUND_H

#include "cli/support/shape.h"

typedef enum {
    PARTIALS_WIDE,  /* a result is rounded to C's type once */
    PARTIALS_NARROW /* so may the parts of a split sum be, as in cuBLAS's default mode */
} partial_sums;

/* What the error depends on, beside the shape. Zeros are the strictest. */
typedef struct {
    partial_sums partials;
    anyblasMath_t math;
} error_sources;

typedef struct {
    double arithmetic;  /* times the root of the sum of the products' squares */
    double output_unit; /* the rounding of a sum to C's type; 0 if that is the sum's own */
    double least_normal;
    double underflow; /* of one entry's sum, whatever its size */
} error_model;

error_model error_model_of(const shape *s, error_sources sources);

/* For a sum of `entries` entries of C, each with a weight below 2. The energies are the weighted
 * sums of squares: of the products, and of the entries as they were computed. */
double error_bound(const error_model *model, int64_t entries, double product_energy,
                   double entry_energy);

#endif
