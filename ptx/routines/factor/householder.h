/* LAPACK's reflector, I - tau v v^H, which takes a column (alpha, x) to (beta, 0). v is (1, x times
 * a scale and a factor). The column is scaled first, so that no square overflows or vanishes. */
#ifndef PTX_ROUTINES_FACTOR_HOUSEHOLDER_H
#define PTX_ROUTINES_FACTOR_HOUSEHOLDER_H

#include "ptx/routines/factor/team.h"
#include "ptx/routines/quotient.h"

/* The larger of a word and the one that leads the size of x's largest part. */
ir_value keep_largest_word(ir_builder *b, ir_value word, number x);

/* `largest` is that word, for all of x. */
binade find_column_scale(ir_builder *b, number alpha, ir_value largest);

/* Scales one of x, and adds its square to a sum. */
number scale_for_reflector(ir_builder *b, binade scale, number x, ir_value *squares);

typedef struct {
    number beta, tau, factor;
} reflector;

/* `squares` is the sum of those of x, once scaled. */
reflector make_reflector(ir_builder *b, format f, number alpha, ir_value largest, binade scale,
                         ir_value squares);

/* From B. Its conjugate makes the inverse. */
number read_tau(ir_builder *b, const team_place *team, const view_reader *taus, ir_value index);

/* What a column gets v times, given a thread's share of v^H times it. */
number weigh_reflector(ir_builder *b, int threads, number tau, number product);

#endif
