/* Shapes that no one chose, and so that no model was fitted to. */
#ifndef BENCH_SHAPES_RANDOM_H
#define BENCH_SHAPES_RANDOM_H

#include "cli/support/shape.h"

enum { MAX_RANDOM_SHAPES = 100000 };

/* `model` with other transposes, and with sizes that are log-uniform from 4 to 32768 and then
 * rounded up to a multiple. It depends on the arguments alone. */
shape random_shape(const shape *model, int64_t seed, int index, int64_t multiple);

#endif
