/* Rebuilds each sum from its remainders by the Chinese remainder theorem, and finishes C. It works
 * in integers of up to 128 bits, so the sum is exact until it is rounded to C's type. */
#include "ptx/gemm/epilogue/chunk_store.h"
#include "ptx/gemm/residues/inputs.h"
#include "ptx/ir/matrix_builder.h"
#include "ptx/kinds.h"
#include "ptx/user/floats.h"

#include <math.h>

enum {
    THREAD_ROWS = WORD_BYTES,
    LANES = RECOMBINED_ROWS / THREAD_ROWS,
    DIGIT_BITS = 16,
    MAX_DIGITS = 8,
    /* The remainders sum to under 2^QUOTIENT_BITS, so their products with digits fit a word. */
    QUOTIENT_BITS = 14,
};

/* In two's complement. The last digit has a whole word, and carries wait in the others' upper bits.
 */
typedef struct {
    int count;
    ir_value digit[MAX_DIGITS];
} long_integer;

static ir_value digit_of(const long_integer *like, int128 x, int index)
{
    const uint32_t rest = (uint32_t)(x >> DIGIT_BITS * index);
    return ir_u32(index + 1 < like->count ? rest % (1 << DIGIT_BITS) : rest);
}

/* With enough digits for a number under `range`. */
static long_integer make_long(int128 range, int128 x)
{
    long_integer made = {.count = 1};
    for (; range >> DIGIT_BITS; range >>= DIGIT_BITS)
        made.count++;
    for (int i = 0; i < made.count; i++)
        made.digit[i] = digit_of(&made, x, i);
    return made;
}

static void add_multiple(ir_builder *b, long_integer *sum, ir_value times, int128 x)
{
    for (int i = 0; i < sum->count; i++)
        sum->digit[i] = ir_fma(b, times, digit_of(sum, x, i), sum->digit[i]);
}

/* Bits `first` to `first` + 63 of one whose digits have no carries. */
static ir_value join_digits(ir_builder *b, const long_integer *x, int first)
{
    ir_value joined = ir_u64(0);
    for (int i = 0; i < x->count; i++) {
        const int place = i * DIGIT_BITS - first;
        if (place <= -32 || place >= 64)
            continue;
        const ir_value digit =
            ir_resize(b, IR_U64, ir_div(b, x->digit[i], ir_u32((int64_t)1 << MAX(-place, 0))));
        joined = ir_fma(b, digit, ir_u64((int64_t)1 << MAX(place, 0)), joined);
    }
    return joined;
}

/* Over 2^bits. It is exact if the type can hold it. */
static ir_value round_long(ir_builder *b, ir_type type, long_integer x, bool is_wide, int bits)
{
    const int last = x.count - 1;
    for (int i = 1; i <= last; i++)
        x.digit[i] = ir_add(b, x.digit[i], ir_div(b, x.digit[i - 1], ir_u32(1 << DIGIT_BITS)));
    const ir_value is_negative = ir_lt(b, ir_u32(INT32_MAX), x.digit[last]);
    const ir_value flip = ir_select(b, is_negative, ir_u32(UINT32_MAX), ir_u32(0));
    for (int i = 0; i <= last; i++)
        x.digit[i] = ir_and(b, ir_xor(b, x.digit[i], flip), digit_of(&x, -1, i));
    const ir_value one = ir_select(b, is_negative, ir_u64(1), ir_u64(0));
    const ir_value low = ir_add(b, join_digits(b, &x, 0), one);
    ir_value size = ir_mul(b, ir_convert(b, type, low), real_number(type, ldexp(1, -bits)));
    if (is_wide) {
        const ir_value carry = ir_select(b, ir_eq(b, low, ir_u64(0)), one, ir_u64(0));
        const ir_value high = ir_add(b, join_digits(b, &x, 64), carry);
        size = ir_fma(b, ir_convert(b, type, high), real_number(type, ldexp(1, 64 - bits)), size);
    }
    return negate_if(b, is_negative, size);
}

static ir_value byte_of(ir_builder *b, ir_value word, int index)
{
    return ir_rem(b, ir_div(b, word, ir_u32(1 << 8 * index)), ir_u32(1 << 8));
}

/* What find_weight weighs. */
static ir_value find_remainder(ir_builder *b, format f, const ir_value *words, int index, int row,
                               int part)
{
    if (formats[f].parts == 1)
        return byte_of(b, words[index], row);
    const ir_value first = byte_of(b, words[(ptrdiff_t)2 * index], row);
    const ir_value second = byte_of(b, words[2 * index + 1], row);
    return part == 0 ? ir_add(b, first, second)
                     : ir_sub(b, ir_add(b, first, ir_u32(modulus_at(f, index))), second);
}

static int128 weigh_modulus(format f, int choice, int index, int part)
{
    return multiply_moduli(f, choice) / modulus_at(f, index) * find_weight(f, choice, index, part);
}

/* Of two planes at once, in half the instructions. A weight is under the product of the moduli, so
 * even its last digit fits a half. */
static void add_pair(ir_builder *b, long_integer *sum, const ir_value words[2], int row,
                     const int128 weights[2])
{
    const ir_value first = ir_div(b, words[0], ir_u32(row % 2 ? 1 << 8 : 1));
    const ir_value second = ir_mul(b, words[1], ir_u32(row % 2 ? 1 : 1 << 8));
    const ir_value bytes =
        ir_xor(b, second, ir_and(b, ir_xor(b, first, second), ir_u32(0x00ff00ff)));
    for (int i = 0; i < sum->count; i++) {
        const ir_value halves = ir_fma(b, digit_of(sum, weights[1], i), ir_u32(1 << DIGIT_BITS),
                                       digit_of(sum, weights[0], i));
        sum->digit[i] = ir_dot_halves(b, halves, bytes, row >= 2, sum->digit[i]);
    }
}

/* To the nearest, from the sum's first bits, which make it err by under 2^-10. */
static ir_value estimate_quotient(ir_builder *b, const long_integer *sum, int128 divisor)
{
    enum { SPARE_BITS = 31 - QUOTIENT_BITS };
    const int dropped = ilogb((double)divisor) + 1 - SPARE_BITS;
    ir_value top = ir_u32(0);
    for (int i = 0; i < sum->count; i++) {
        const int place = i * DIGIT_BITS - dropped;
        if (place > -32)
            top = ir_fma(b, ir_div(b, sum->digit[i], ir_u32((int64_t)1 << MAX(-place, 0))),
                         ir_u32((int64_t)1 << MAX(place, 0)), top);
    }
    const double reciprocal = ldexp(1 / (double)divisor, 32 + dropped + QUOTIENT_BITS);
    const ir_value scaled = high_product(b, top, ir_u32((int64_t)reciprocal));
    return ir_div(b, ir_add(b, scaled, ir_u32(1 << (QUOTIENT_BITS - 1))),
                  ir_u32(1 << QUOTIENT_BITS));
}

/* The rows go side by side, so that a weight's digits need not stay in registers. */
static void weigh_remainders(ir_builder *b, format f, int choice, const ir_value *words, int part,
                             long_integer sums[THREAD_ROWS])
{
    const int128 product = multiply_moduli(f, choice);
    const int moduli = count_moduli(f, choice);
    const int paired = formats[f].parts == 1 && ir_has(b, IR_MATRIX) ? moduli / 2 * 2 : 0;
    for (int row = 0; row < THREAD_ROWS; row++)
        sums[row] = make_long(product, part == 0 ? product - SUM_OFFSET : 0);
    for (int i = 0; i < moduli; i += i < paired ? 2 : 1) {
        const int128 weights[] = {weigh_modulus(f, choice, i, part),
                                  i < paired ? weigh_modulus(f, choice, i + 1, part) : 0};
        for (int row = 0; row < THREAD_ROWS; row++) {
            if (i < paired)
                add_pair(b, &sums[row], &words[i], row, weights);
            else
                add_multiple(b, &sums[row], find_remainder(b, f, words, i, row, part), weights[0]);
        }
    }
}

/* Over the square of the power of two in the limit of norms, and so at most 4. */
static ir_value reduce_sum(ir_builder *b, format f, int choice, long_integer sum)
{
    const int128 product = multiply_moduli(f, choice);
    add_multiple(b, &sum, estimate_quotient(b, &sum, product), -product);
    return round_long(b, value_type(f), sum, product >> 64, 2 * limit_norms(f, choice).bits);
}

typedef struct {
    ir_value words[MAX_PLANES];
    surveyed_row rows[THREAD_ROWS], column;
    ir_value sums[THREAD_ROWS * MAX_PARTS];
} thread_entries;

static ir_value find_exponent(ir_builder *b, const surveyed_row *row, norm_limit limit)
{
    return ir_add(b, row->exponent, count_halvings(b, row, limit));
}

/* The certificate saw to it that the scale is a normal number. */
static void rebuild_sums(ir_builder *b, format f, int choice, const thread_entries *t)
{
    const ir_type type = value_type(f);
    const norm_limit limit = limit_norms(f, choice);
    const ir_value column =
        ir_sub(b, find_exponent(b, &t->column, limit), ir_u32(exponent_bias(type)));
    for (int part = 0; part < formats[f].parts; part++) {
        long_integer sums[THREAD_ROWS];
        weigh_remainders(b, f, choice, t->words, part, sums);
        for (int row = 0; row < THREAD_ROWS; row++) {
            const ir_value exponent = ir_add(b, find_exponent(b, &t->rows[row], limit), column);
            const ir_value scale = make_power_of_two(b, type, exponent);
            ir_assign(b, t->sums[row * formats[f].parts + part],
                      ir_mul(b, reduce_sum(b, f, choice, sums[row]), scale));
        }
    }
}

static void load_entries(ir_builder *b, format f, const chunk_place *at, ir_value planes,
                         thread_entries *t)
{
    ir_value address = find_products(b, 1, at->row, at->column);
    const ir_value stride = ARGUMENT(b, IR_U64, residues.planes[MATRIX_C].stride);
    for (int plane = 0; plane < count_planes(f, MODULI_CHOICES - 1); plane++) {
        const ir_value exists =
            plane < count_planes(f, 0) ? ir_bool(true) : ir_lt(b, ir_u32(plane), planes);
        t->words[plane] = ir_load(b, exists, ir_at(address, 0), IR_U32);
        address = ir_add(b, address, stride);
    }
    const ir_value rows = ARGUMENT(b, IR_U64, residues.surveys[SIDE_A]);
    for (int i = 0; i < THREAD_ROWS; i++) {
        const ir_value is_inside = ir_lt(b, ir_u32(i), at->rows);
        t->rows[i] = load_survey(b, is_inside, rows, ir_add(b, at->row, ir_u32(i)));
    }
    t->column =
        load_survey(b, ir_bool(true), ARGUMENT(b, IR_U64, residues.surveys[SIDE_B]), at->column);
}

static void store_entries(ir_builder *b, const kernel_spec *spec, const chunk_place *at,
                          const thread_entries *t)
{
    const int width = chunk_sums(spec->output), parts = formats[spec->output].parts;
    for (int row = 0; row < THREAD_ROWS; row += width) {
        ir_if(b, ir_lt(b, ir_u32(row), at->rows));
        chunk_place place = *at;
        place.row = ir_add(b, at->row, ir_u32(row));
        place.rows = ir_min(b, ir_sub(b, at->rows, ir_u32(row)), ir_u32(width));
        chunk_sum sum = {value_type(spec->output), .count = width * parts};
        memcpy(sum.value, &t->sums[(ptrdiff_t)row * parts], (size_t)sum.count * sizeof *sum.value);
        store_chunk(b, spec, &place, &sum);
        ir_end_if(b);
    }
}

static void generate(ir_builder *b, const kernel_spec *spec)
{
    const format f = spec->input;
    const ir_value rows = ARGUMENT(b, IR_U32, extent[SIDE_A]);
    ir_value band = find_grid_block(b), lane = ir_thread_index(b);
    const ir_value strip = divide(b, &band, divide_up(b, rows, ir_u32(RECOMBINED_ROWS)));
    chunk_place at = {.product = ir_u32(0)};
    at.column = ir_fma(b, strip, ir_u32(RECOMBINED_COLUMNS), divide(b, &lane, ir_u32(LANES)));
    at.row = ir_fma(b, band, ir_u32(RECOMBINED_ROWS), ir_mul(b, lane, ir_u32(THREAD_ROWS)));
    at.rows = subtract_down_to_zero(b, rows, at.row);
    const ir_value has_rows = ir_ne(b, at.rows, ir_u32(0));
    const ir_value is_inside =
        ir_and(b, has_rows, ir_lt(b, at.column, ARGUMENT(b, IR_U32, extent[SIDE_B])));
    const ir_address cell = find_cell(b, at.row, at.column);
    await_inputs(b);
    const ir_value planes = ir_load(b, is_inside, cell, IR_U32);
    ir_if(b, ir_ne(b, planes, ir_u32(0)));

    thread_entries t;
    load_entries(b, f, &at, planes, &t);
    for (int i = 0; i < THREAD_ROWS * formats[f].parts; i++)
        t.sums[i] = ir_variable(b, ir_number(value_type(f), 0));
    for (int choice = 0; choice < MODULI_CHOICES; choice++) {
        ir_if(b, ir_eq(b, planes, ir_u32(count_planes(f, choice))));
        rebuild_sums(b, f, choice, &t);
        ir_end_if(b);
    }
    store_entries(b, spec, &at, &t);
    ir_end_if(b);
}

const kind_row recombine_kind = {
    .name = "recombine",
    .describe = describe_helper_kernel,
    .can_implement = check_residue_step,
    .measure = measure_residue_step,
    .generate = generate,
};
