#include "ptx/routines/factor/householder.h"

#include "ptx/lanes.h"

ir_value keep_largest_word(ir_builder *b, ir_value word, number x)
{
    for (int p = 0; p < x.parts; p++)
        word = larger_word(b, word, ir_and(b, leading_word(b, x.part[p]), ir_u32(INT32_MAX)));
    return word;
}

binade find_column_scale(ir_builder *b, number alpha, ir_value largest)
{
    const ir_type type = alpha.part[0].type;
    ir_value bits = keep_largest_word(b, largest, alpha);
    if (type == IR_F64)
        bits = ir_mul(b, ir_resize(b, IR_U64, bits), ir_u64((int64_t)1 << 32));
    return find_binade(b, real_number(ir_bitcast(b, type, bits)));
}

number scale_for_reflector(ir_builder *b, binade scale, number x, ir_value *squares)
{
    x = number_multiply(b, real_number(scale.inverse), x);
    for (int p = 0; p < x.parts; p++)
        *squares = ir_fma(b, x.part[p], x.part[p], *squares);
    return x;
}

/* A column that is already (beta, 0) gets the identity. */
reflector make_reflector(ir_builder *b, format f, number alpha, ir_value largest, binade scale,
                         ir_value squares)
{
    const ir_value zero = ir_number(squares.type, 0), one = ir_number(squares.type, 1);
    const ir_value is_tiny = ir_eq(b, largest, ir_u32(0));
    ir_value is_done = ir_and(b, is_tiny, ir_eq(b, squares, zero));
    if (alpha.parts > 1)
        is_done = ir_and(b, is_done, ir_eq(b, alpha.part[1], zero));
    const number scaled = number_multiply(b, real_number(scale.inverse), alpha);
    const ir_value length = ir_sqrt(b, ir_add(b, squared_length(b, scaled), squares));
    const ir_value is_negative = ir_lt(b, alpha.part[0], zero);
    const ir_value minus_beta = ir_select(b, is_negative, ir_neg(b, length), length);
    number gap = scaled, beta = number_of(f, 0), tau = beta, factor = beta;
    gap.part[0] = ir_add(b, scaled.part[0], minus_beta);
    beta.part[0] = ir_mul(b, ir_neg(b, minus_beta), scale.unit);
    for (int p = 0; p < gap.parts; p++)
        tau.part[p] = ir_quotient(b, gap.part[p], minus_beta);
    if (gap.parts > 1) {
        const number inverse = real_number(ir_quotient(b, one, squared_length(b, gap)));
        factor = number_multiply(b, inverse, conjugate(b, gap));
    } else {
        factor.part[0] = ir_quotient(b, one, gap.part[0]);
    }
    reflector found = {.beta = number_select(b, is_done, alpha, beta)};
    found.tau = number_select(b, is_done, number_of(f, 0), tau);
    found.factor = number_select(b, is_done, number_of(f, 0), factor);
    return found;
}

number read_tau(ir_builder *b, const team_place *team, const view_reader *taus, ir_value index)
{
    const number tau = read_entry(b, team->has_matrix, taus, index, ir_u32(0));
    return team->spec->operation == UNDO_REFLECTORS ? conjugate(b, tau) : tau;
}

number weigh_reflector(ir_builder *b, int threads, number tau, number product)
{
    product = sum_over_threads(b, threads, product);
    return number_negate(b, number_multiply(b, conjugate(b, tau), product));
}
