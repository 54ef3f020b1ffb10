/* Sine and cosine. The angle is reduced in integers, as Payne and Hanek did, so it may be any size.
 */
#include "base/numeric.h"
#include "ptx/user/floats.h"
#include "ptx/user/functions.h"

#include <math.h>

enum { MAX_WINDOW = 6, LEADING_ZEROS = 64, TABLE_ROOM = 64 + MAX_WINDOW };

/* The bits of 2 / pi after the point, behind two words of zeros. */
static const uint32_t two_over_pi[TABLE_ROOM] = {
    0,          0,          0xA2F9836E, 0x4E441529, 0xFC2757D1, 0xF534DDC0, 0xDB629599, 0x3C439041,
    0xFE5163AB, 0xDEBBC561, 0xB7246E3A, 0x424DD2E0, 0x06492EEA, 0x09D1921C, 0xFE1DEB1C, 0xB129A73E,
    0xE88235F5, 0x2EBB4484, 0xE99C7026, 0xB45F7E41, 0x3991D639, 0x835339F4, 0x9C845F8B, 0xBDF9283B,
    0x1FF897FF, 0xDE05980F, 0xEF2F118B, 0x5A0A6D1F, 0x6D367ECF, 0x27CB09B7, 0x4F463F66, 0x9E5FEA2D,
    0x7527BAC7, 0xEBE5F17B, 0x3D0739F7, 0x8A5292EA, 0x6BFB5FB1, 0x1F8D5D08, 0x56033046};

/* A long integer, with its most significant word first. */
typedef struct {
    int count;
    ir_value word[MAX_WINDOW];
} words;

/* The table's bits from `first` on. The IR has no constant arrays, so they are picked by halves. */
static words read_window(ir_builder *b, ir_type type, ir_value first)
{
    words window = {.count = type == IR_F64 ? MAX_WINDOW : 3};
    ir_value row[TABLE_ROOM];
    for (int i = 0; i < TABLE_ROOM; i++)
        row[i] = ir_u32(two_over_pi[i]);
    for (int step = type == IR_F64 ? 32 : 4; step > 0; step /= 2) {
        const ir_value moves = ir_ne(b, ir_and(b, first, ir_u32((int64_t)32 * step)), ir_u32(0));
        for (int i = 0; i < window.count + step; i++)
            row[i] = ir_select(b, moves, row[i + step], row[i]);
    }
    const ir_value dropped = ir_sub(b, ir_u32(31), ir_and(b, first, ir_u32(31)));
    for (int i = 0; i < window.count; i++) {
        const ir_value low = ir_resize(b, IR_U64, ir_shift_right(b, row[i + 1], ir_u32(1)));
        const ir_value pair = ir_fma_wide(b, row[i], ir_u32((int64_t)1 << 31), low);
        window.word[i] = ir_resize(b, IR_U32, ir_shift_right(b, pair, dropped));
    }
    return window;
}

/* Adds x * factor, moved up by so many words. What passes the top is lost. */
static void add_product(ir_builder *b, words *sum, const words *x, ir_value factor, int moved)
{
    ir_value carry = ir_u64(0);
    for (int i = x->count - 1; i >= moved; i--) {
        ir_value *word = &sum->word[i - moved];
        const ir_value total =
            ir_fma_wide(b, x->word[i], factor, ir_add(b, carry, ir_resize(b, IR_U64, *word)));
        *word = ir_resize(b, IR_U32, total);
        carry = ir_resize(b, IR_U64, high_half(b, total));
    }
}

/* size * 2 / pi modulo 4, with two bits before the point. The size is at least a half. */
static words count_quarter_turns(ir_builder *b, ir_value size)
{
    const ir_type type = size.type;
    const int64_t unit = (int64_t)1 << exponent_place(type);
    const ir_value leading = leading_word(b, size);
    /* Earlier bits of the table would only add whole turns. */
    const int offset = LEADING_ZEROS - 2 - exponent_bias(type) - fraction_bits(type);
    const words window =
        read_window(b, type, ir_add(b, ir_div(b, leading, ir_u32(unit)), ir_u32(offset)));
    words turns = {.count = window.count};
    for (int i = 0; i < turns.count; i++)
        turns.word[i] = ir_u32(0);
    if (type == IR_F64)
        add_product(b, &turns, &window, ir_resize(b, IR_U32, ir_bitcast(b, IR_U64, size)), 0);
    add_product(b, &turns, &window, ir_or(b, ir_rem(b, leading, ir_u32(unit)), ir_u32(unit)),
                type == IR_F64);
    return turns;
}

/* Returns what is left of the angle, within pi / 4 of 0, after so many quarter turns. */
static ir_value reduce_angle(ir_builder *b, ir_value size, ir_value *quarters)
{
    enum { QUARTER = 1 << 30 };
    const ir_type type = size.type;
    const ir_value is_small = ir_lt(b, size, real_number(type, 0.785));
    words turns = count_quarter_turns(b, ir_select(b, is_small, real_number(type, 1), size));
    const ir_value nearest =
        ir_div(b, ir_add(b, turns.word[0], ir_u32(QUARTER / 2)), ir_u32(QUARTER));
    const ir_value overshoots = ir_ne(b, ir_and(b, turns.word[0], ir_u32(QUARTER / 2)), ir_u32(0));
    const ir_value flips = ir_select(b, overshoots, ir_u32(-1), ir_u32(0));
    ir_value share = real_number(type, 0);
    for (int i = turns.count - 1; i >= 0; i--) {
        const ir_value word =
            ir_and(b, ir_xor(b, turns.word[i], flips), ir_u32(i ? -1 : QUARTER - 1));
        share =
            ir_fma(b, ir_convert(b, type, word), real_number(type, ldexp(1, -30 - 32 * i)), share);
    }
    const ir_value rest = ir_mul(b, share, real_number(type, 1.5707963267948966));
    *quarters = ir_select(b, is_small, ir_u32(0), nearest);
    return ir_select(b, is_small, size, negate_if(b, overshoots, rest));
}

static double sine_term(int i)
{
    return (i % 2 ? 1 : -1) * inverse_factorial(2 * i + 3);
}

static double cosine_term(int i)
{
    return (i % 2 ? -1 : 1) * inverse_factorial(2 * i);
}

/* Of |x| and so many more quarter turns. */
static ir_value sine_of_size(ir_builder *b, ir_value x, int more_quarters)
{
    const bool is_double = x.type == IR_F64;
    const ir_value size = ir_abs(b, x);
    ir_value quarters;
    const ir_value angle = reduce_angle(b, size, &quarters);
    quarters = ir_add(b, quarters, ir_u32(more_quarters));
    const ir_value square = ir_mul(b, angle, angle);
    const ir_value series = sum_series(b, square, sine_term, is_double ? 8 : 4);
    const ir_value sine = ir_fma(b, ir_mul(b, angle, square), series, angle);
    const ir_value cosine = sum_series(b, square, cosine_term, is_double ? 9 : 6);
    ir_value result =
        ir_select(b, ir_eq(b, ir_and(b, quarters, ir_u32(1)), ir_u32(0)), sine, cosine);
    result = negate_if(b, ir_ne(b, ir_and(b, quarters, ir_u32(2)), ir_u32(0)), result);
    return ir_select(b, ir_lt(b, size, real_number(x.type, INFINITY)), result,
                     real_number(x.type, NAN));
}

ir_value compute_sin(ir_builder *b, ir_value x)
{
    const ir_value of_size = sine_of_size(b, x, 0);
    return negate_if(b, has_minus_sign(b, x), of_size);
}

ir_value compute_cos(ir_builder *b, ir_value x)
{
    return sine_of_size(b, x, 1);
}
