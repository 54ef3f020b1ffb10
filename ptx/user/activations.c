/* Activations of an f32 for epilogues, where each instruction holds up the tensor cores. */
#include "ptx/user/floats.h"
#include "ptx/user/functions.h"

#include <float.h>

static const float log2_of_e = 1.442695041F;

/* 1 / (1 + 2^power), which cancels nowhere. */
static ir_value logistic(ir_builder *b, ir_value power)
{
    return ir_ratio(b, ir_f32(1), ir_add(b, ir_exp2(b, power), ir_f32(1)));
}

/* -Inf * 0 would be NaN. A NaN comes through the share. */
static ir_value take_share(ir_builder *b, ir_value x, ir_value share)
{
    return ir_mul(b, ir_max(b, x, ir_f32(-FLT_MAX)), share);
}

ir_value compute_quick_sigmoid(ir_builder *b, ir_value x)
{
    return logistic(b, ir_mul(b, x, ir_f32(-log2_of_e)));
}

ir_value compute_quick_silu(ir_builder *b, ir_value x)
{
    return take_share(b, x, compute_quick_sigmoid(b, x));
}

/* x (1 + tanh u) / 2 is x / (1 + e^(-2 u)). */
ir_value compute_quick_gelu_tanh(ir_builder *b, ir_value x)
{
    const float scale = -2.302208198F; /* -2 sqrt(2 / pi) log2(e) */
    const ir_value factor = ir_fma(b, ir_mul(b, x, x), ir_f32(0.044715F * scale), ir_f32(scale));
    return take_share(b, x, logistic(b, ir_mul(b, x, factor)));
}

enum { TAIL_TERMS = 9, TAIL_END = 14 /* where it is 0 */ };

/* Of log2 of the normal distribution's tail. scripts/gelu_terms.py makes these. */
static double tail_term(int i)
{
    static const double terms[TAIL_TERMS] = {-1,
                                             -1.15110862,
                                             -0.459169475,
                                             -0.0526382349,
                                             0.00729917753,
                                             -0.000336739254,
                                             -9.72485646e-5,
                                             1.9763681e-5,
                                             -1.16003082e-6};
    return terms[i];
}

/* ReLU, less |x| times the tail beyond it. */
ir_value compute_quick_gelu(ir_builder *b, ir_value x)
{
    const ir_value below = ir_max(b, ir_neg(b, ir_abs(b, x)), ir_f32(-TAIL_END));
    const ir_value tail = ir_exp2(b, sum_series(b, ir_neg(b, below), tail_term, TAIL_TERMS));
    const ir_value relu = ir_select(b, ir_lt(b, x, ir_f32(0)), ir_f32(0), x);
    return ir_fma(b, below, tail, relu);
}
