/* A Euclidean norm that neither overflows nor underflows, by Blue's method: small, ordinary and
 * large values are squared at different scales, and summed apart. */
#ifndef PTX_ROUTINES_NORM_H
#define PTX_ROUTINES_NORM_H

#include "ptx/ir/builder.h"

enum { NORM_SMALL, NORM_ORDINARY, NORM_LARGE, NORM_SUMS };

/* The sums are variables. */
void add_square(ir_builder *b, const ir_value sums[NORM_SUMS], ir_value x);

ir_value finish_norm(ir_builder *b, const ir_value sums[NORM_SUMS]);

#endif
