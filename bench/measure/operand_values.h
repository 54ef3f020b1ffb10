/* The values of each kind of data. */
#ifndef BENCH_MEASURE_OPERAND_VALUES_H
#define BENCH_MEASURE_OPERAND_VALUES_H

#include "cli/support/shape.h"

/* Fills the operands of an f32 or c32 shape with its kind of data, on all cores. */
void fill_f32_operands(const shape *s, void *a, void *b);

#endif
