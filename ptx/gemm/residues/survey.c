/* Finds each row's 2-norm, which sets its scale, and the gain of its magnitudes. It sums in f32,
 * relative to the largest exponent so far, so one pass serves any range. */
#include "ptx/gemm/residues/inputs.h"
#include "ptx/kinds.h"
#include "ptx/user/floats.h"

enum {
    SLICES = RESIDUE_THREADS / SURVEY_ROWS,
    MOST_AT_ONCE = 16,
    /* Below this biased exponent, a row's subnormal numbers would not be negligible. */
    LEAST_EXPONENT = 24,
    /* Magnitudes stop at so many times their mean, in which each weighs as much as it is large, so
     * that zeros do not count. Clipping the few above that loses less than coarser steps would. */
    CLIPPED_MEANS = 4,
};

/* More than all the rounding errors of this kernel and of the certificate, and than what rounding
 * a row to integers adds to its norm. */
static const float norm_margin = 1 + 0x1p-10F;

typedef struct {
    ir_value peak;         /* a key */
    ir_value sum, squares; /* over the power of two in the peak */
} row_totals;

static ir_value exponent_of(ir_builder *b, format f, ir_value key)
{
    return ir_div(b, key, ir_u32(1 << exponent_place(value_type(f))));
}

static ir_value larger(ir_builder *b, ir_value x, ir_value y)
{
    return ir_select(b, ir_lt(b, x, y), y, x);
}

static row_totals raise_peak(ir_builder *b, format f, row_totals t, ir_value peak)
{
    const ir_value old = exponent_of(b, f, t.peak);
    const ir_value rise = ir_sub(b, exponent_of(b, f, peak), old);
    const ir_value factor =
        make_power_of_two(b, IR_F32, subtract_down_to_zero(b, ir_u32(exponent_bias(IR_F32)), rise));
    t.peak = peak;
    t.sum = ir_mul(b, t.sum, factor);
    t.squares = ir_mul(b, ir_mul(b, t.squares, factor), factor);
    return t;
}

static row_totals add_keys(ir_builder *b, format f, row_totals t, const ir_value *keys, int count)
{
    ir_value peak = t.peak;
    for (int i = 0; i < count; i++)
        peak = larger(b, peak, keys[i]);
    t = raise_peak(b, f, t, peak);
    const ir_value exponent = exponent_of(b, f, peak);
    for (int i = 0; i < count; i++) {
        const ir_value x = scale_key(b, f, keys[i], exponent);
        t.sum = ir_add(b, t.sum, x);
        t.squares = ir_fma(b, x, x, t.squares);
    }
    return t;
}

static row_totals sum_slice(ir_builder *b, format f, const operand_side *s, ir_value row,
                            ir_value slice, ir_value k)
{
    const int parts = formats[f].parts, at_once = count_plane_bytes(f, &b->limits);
    row_totals t;
    t.peak = ir_variable(b, ir_u32(0));
    t.sum = ir_variable(b, ir_f32(0));
    t.squares = ir_variable(b, ir_f32(0));
    const ir_value start = ir_fma(b, ir_resize(b, IR_U64, row), s->row_step, s->address);
    const ir_value step = ir_mul(b, s->k_step, ir_u64(SLICES));
    const ir_range loop = ir_for(b, slice, k, ir_u32((int64_t)at_once * SLICES));
    ir_value address = ir_fma(b, ir_resize(b, IR_U64, loop.index), s->k_step, start);
    const ir_value left = ir_sub(b, k, loop.index);
    ir_value keys[MOST_AT_ONCE] = {0};
    for (int i = 0; i < at_once; i++) {
        load_bits(b, f, ir_lt(b, ir_u32((int64_t)i * SLICES), left), address,
                  &keys[(ptrdiff_t)i * parts]);
        address = ir_add(b, address, step);
    }
    for (int i = 0; i < at_once * parts; i++)
        keys[i] = magnitude_key(b, keys[i]);
    const row_totals added = add_keys(b, f, t, keys, at_once * parts);
    ir_assign(b, t.sum, added.sum);
    ir_assign(b, t.squares, added.squares);
    ir_assign(b, t.peak, added.peak);
    ir_end_for(b, loop);
    return t;
}

static row_totals add_thread(ir_builder *b, format f, row_totals t, ir_value thread)
{
    ir_value words[] = {t.peak, ir_bitcast(b, IR_U32, t.sum), {0}};
    words[2] = ir_bitcast(b, IR_U32, t.squares);
    read_from_thread(b, COUNT_OF(words), words, thread);
    row_totals other = {.peak = words[0], .sum = ir_bitcast(b, IR_F32, words[1])};
    other.squares = ir_bitcast(b, IR_F32, words[2]);
    const ir_value peak = larger(b, t.peak, other.peak);
    t = raise_peak(b, f, t, peak);
    other = raise_peak(b, f, other, peak);
    t.sum = ir_add(b, t.sum, other.sum);
    t.squares = ir_add(b, t.squares, other.squares);
    return t;
}

/* For elements over the power of two in the peak. A complex one's two magnitudes share a byte. */
static ir_value find_gain(ir_builder *b, format f, row_totals t)
{
    const int levels = (INT8_MAX + 1) / formats[f].parts;
    const ir_value clipped = ir_ratio(b, ir_mul(b, t.squares, ir_f32(CLIPPED_MEANS)), t.sum);
    const ir_value largest = scale_key(b, f, t.peak, exponent_of(b, f, t.peak));
    return ir_ratio(b, ir_f32((float)levels),
                    ir_select(b, ir_lt(b, clipped, largest), clipped, largest));
}

static void store_survey(ir_builder *b, format f, row_totals t, ir_value is_unread,
                         ir_value address)
{
    const int bias = exponent_bias(value_type(f)), one = 1 << exponent_place(IR_F32);
    const ir_value exponent = exponent_of(b, f, t.peak);
    const ir_value is_tame = ir_lt(b, ir_sub(b, exponent, ir_u32(LEAST_EXPONENT)),
                                   ir_u32(2 * bias + 1 - LEAST_EXPONENT));
    const ir_value is_zero = ir_eq(b, t.peak, ir_u32(0));
    const ir_value untame =
        ir_select(b, ir_and(b, is_zero, ir_not(b, is_unread)), ir_f32(0), ir_f32(-1));

    ir_value fraction =
        ir_bitcast(b, IR_U32, ir_mul(b, ir_sqrt(b, t.squares), ir_f32(norm_margin)));
    const ir_value rise = divide(b, &fraction, ir_u32(one));
    const ir_value norm =
        ir_bitcast(b, IR_F32, ir_or(b, fraction, ir_u32((int64_t)ir_f32(1).bits)));
    const ir_value gain = find_gain(b, f, t);
    const ir_value raised = ir_sub(b, ir_add(b, exponent, rise), ir_u32(exponent_bias(IR_F32)));

    ir_value words[MAX_CHUNK_VALUES] = {[offsetof(row_survey, unused) / WORD_BYTES] = ir_u32(0)};
    words[offsetof(row_survey, norm) / WORD_BYTES] =
        ir_bitcast(b, IR_U32, ir_select(b, is_tame, norm, untame));
    words[offsetof(row_survey, exponent) / WORD_BYTES] =
        ir_select(b, is_tame, raised, ir_u32(bias));
    words[offsetof(row_survey, gain) / WORD_BYTES] = ir_bitcast(
        b, IR_U32,
        ir_select(b, is_tame, ir_mul(b, gain, make_power_of_two(b, IR_F32, rise)), ir_f32(0)));
    ir_store_vector(b, ir_bool(true), ir_at(address, 0), MAX_CHUNK_VALUES, words);
}

static void generate(ir_builder *b, const kernel_spec *spec)
{
    const format f = spec->input;
    await_inputs(b);
    ir_if(b, ir_ne(b, load_planes_in_use(b), ir_u32(0)));
    const operand_side s = find_side(b, spec);
    const ir_value thread = ir_thread_index(b);
    ir_value near = thread;
    const ir_value far = divide(b, &near, ir_u32(SLICES));
    _Static_assert((int)SLICES == (int)SURVEY_ROWS, "neighbours take whichever is contiguous");
    const ir_value slice = ir_select(b, s.is_k_major, near, far);
    const ir_value row =
        ir_fma(b, s.block, ir_u32(SURVEY_ROWS), ir_select(b, s.is_k_major, far, near));
    const ir_value is_inside = ir_lt(b, row, s.rows);
    const ir_value is_unread = load_scalar(b, spec->output, ALPHA).is_zero;
    const ir_value is_read = ir_and(b, is_inside, ir_not(b, is_unread));
    const ir_value k = ir_select(b, is_read, ARGUMENT(b, IR_U32, k), ir_u32(0));

    row_totals t = sum_slice(b, f, &s, row, slice, k);
    const ir_value pitch = ir_select(b, s.is_k_major, ir_u32(1), ir_u32(SURVEY_ROWS));
    for (int distance = 1; distance < SLICES; distance *= 2)
        t = add_thread(b, f, t, ir_xor(b, thread, ir_mul(b, pitch, ir_u32(distance))));
    ir_if(b, ir_and(b, is_inside, ir_eq(b, slice, ir_u32(0))));
    store_survey(b, f, t, is_unread, ir_fma_wide(b, row, ir_u32(sizeof(row_survey)), s.surveys));
    ir_end_if(b);
    ir_end_if(b);
}

const kind_row survey_kind = {
    .name = "survey",
    .describe = describe_helper_kernel,
    .can_implement = check_residue_step,
    .measure = measure_residue_step,
    .generate = generate,
};
