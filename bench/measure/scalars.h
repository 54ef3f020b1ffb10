/* Arrays of each scalar type in host memory, read and written as doubles. */
#ifndef BENCH_MEASURE_SCALARS_H
#define BENCH_MEASURE_SCALARS_H

#include "cli/support/gemm_type.h"

/* Reads `count` scalars, `stride` apart, from index `first` on. */
void read_scalars(scalar type, const void *data, int64_t first, int64_t stride, int64_t count,
                  double *values);
double read_scalar(scalar type, const void *data, int64_t index);

/* Rounds to the nearest float, or down to an integer, which must fit. The value is not NaN. */
void write_scalar(scalar type, void *data, int64_t index, double value);

#endif
