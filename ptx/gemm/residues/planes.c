/* Turns an operand into planes of bytes: its magnitudes, or its residues. A thread's bytes are
 * adjacent in a plane, but its elements lie apart along k. Both sides are permuted alike, so the
 * product is the same, and no layout needs shared memory. */
#include "ptx/gemm/residues/fixed_point.h"
#include "ptx/gemm/residues/inputs.h"
#include "ptx/kinds.h"
#include "ptx/lanes.h"

enum { ROWS_AT_ONCE = 8, BYTE_OFFSET = 128 };

typedef struct {
    format format;
    int count;
    ir_value bits[CHUNK_BYTES]; /* the parts of each element in turn */
    surveyed_row survey;
    ir_value is_conjugate;
    ir_value plane, plane_stride; /* the thread's place in the next plane */
} thread_run;

/* Opens a branch for the threads that have one. */
static thread_run load_run(ir_builder *b, const kernel_spec *spec)
{
    const format f = spec->input;
    thread_run run = {f, .count = count_plane_bytes(f, &b->limits)};
    const int lanes = PLANE_K_UNIT / run.count;
    const operand_side s = find_side(b, spec);
    const ir_value k = ARGUMENT(b, IR_U32, k), units = divide_up(b, k, ir_u32(PLANE_K_UNIT));
    ir_value unit = s.block;
    const ir_value band = divide(b, &unit, units);

    /* Where rows are contiguous, neighbours take enough of them to read whole sectors. */
    ir_value near = ir_thread_index(b);
    const ir_value near_rows = ir_select(b, s.is_k_major, ir_u32(1), ir_u32(ROWS_AT_ONCE));
    ir_value lane = divide(b, &near, near_rows);
    const ir_value far = divide(b, &lane, ir_u32(lanes));
    const ir_value row =
        ir_fma(b, band, ir_u32(count_plane_rows(f, &b->limits)), ir_fma(b, far, near_rows, near));
    const ir_value padded_rows =
        ir_and(b, ir_add(b, s.rows, ir_u32(PLANE_ROW_UNIT - 1)), ir_u32(-PLANE_ROW_UNIT));
    ir_if(b, ir_lt(b, row, padded_rows));

    run.survey = load_survey(b, ir_lt(b, row, s.rows), s.surveys, row);
    const ir_value first = ir_fma(b, unit, ir_u32(PLANE_K_UNIT), lane);
    const ir_value is_read = ir_lt(b, ir_f32(0), run.survey.norm);
    const ir_value left = ir_select(b, is_read, subtract_down_to_zero(b, k, first), ir_u32(0));
    const ir_value step = ir_mul(b, s.k_step, ir_u64(lanes));
    ir_value address = ir_fma(b, ir_resize(b, IR_U64, row), s.row_step, s.address);
    address = ir_fma(b, ir_resize(b, IR_U64, first), s.k_step, address);
    for (int i = 0; i < run.count; i++) {
        load_bits(b, f, ir_lt(b, ir_u32((int64_t)i * lanes), left), address,
                  &run.bits[(ptrdiff_t)i * formats[f].parts]);
        address = ir_add(b, address, step);
    }

    const ir_value line = ir_fma(b, row, units, unit);
    run.plane = ir_fma_wide(b, lane, ir_u32(run.count),
                            ir_fma_wide(b, line, ir_u32(PLANE_K_UNIT), s.planes));
    run.plane_stride = s.plane_stride;
    run.is_conjugate = s.is_conjugate;
    return run;
}

/* Each value is from 0 to 255, and BYTE_OFFSET more than the byte. */
static void store_plane(ir_builder *b, thread_run *run, const ir_value *values)
{
    ir_value words[MAX_CHUNK_VALUES];
    for (int i = 0; i < run->count; i += WORD_BYTES)
        words[i / WORD_BYTES] =
            ir_xor(b, pack_bytes(b, FORMAT_RESIDUE, WORD_BYTES, &values[i]), ir_u32(0x80808080));
    ir_store_vector(b, ir_bool(true), ir_at(run->plane, 0), run->count / WORD_BYTES, words);
    run->plane = ir_add(b, run->plane, run->plane_stride);
}

/* Magnitudes */

static ir_value round_magnitude_down(ir_builder *b, const thread_run *run, ir_value bits)
{
    const ir_value x = scale_key(b, run->format, magnitude_key(b, bits), run->survey.exponent);
    return ir_min(b, ir_truncate(b, ir_mul(b, x, run->survey.gain)),
                  ir_u32(INT8_MAX / formats[run->format].parts));
}

/* Of complex elements, the sums of their parts' magnitudes and then the differences. */
static void generate_magnitudes(ir_builder *b, const kernel_spec *spec)
{
    const int parts = formats[spec->input].parts;
    await_inputs(b);
    ir_if(b, ir_ne(b, load_planes_in_use(b), ir_u32(0)));
    thread_run run = load_run(b, spec);
    ir_value values[MAX_PARTS][CHUNK_BYTES];
    for (int i = 0; i < run.count; i++) {
        const ir_value *bits = &run.bits[(ptrdiff_t)i * parts];
        const ir_value real =
            ir_add(b, round_magnitude_down(b, &run, bits[0]), ir_u32(BYTE_OFFSET));
        const ir_value imaginary = parts > 1 ? round_magnitude_down(b, &run, bits[1]) : ir_u32(0);
        values[0][i] = ir_add(b, real, imaginary);
        values[1][i] = ir_sub(b, real, imaginary);
    }
    for (int plane = 0; plane < parts; plane++)
        store_plane(b, &run, values[plane]);
    ir_end_if(b);
    ir_end_if(b);
}

/* Residues */

/* The fractional part of x over the modulus, in 32 bits. */
static ir_value fraction_of(int64_t x, int modulus)
{
    return ir_u32((((int64_t)reduce_modulo(x, modulus) << 32) + modulus / 2) / modulus);
}

/* Adds that of a multiple of the integer. The limbs' sizes sum to under 2^23, so it errs by 2^22 at
 * most, and even two such errors are under half of the step between a complex type's remainders. */
static ir_value add_fraction(ir_builder *b, const fixed_point *x, int multiple, int modulus,
                             ir_value sum)
{
    for (int i = 0; i < x->limbs; i++) {
        const int64_t weight = (int64_t)multiple * power_of_two_modulo(i * LIMB_BITS, modulus);
        sum = ir_fma(b, x->limb[i], fraction_of(weight, modulus), sum);
    }
    return sum;
}

/* A remainder is the whole part of a fraction times the modulus. */
static void store_residues(ir_builder *b, thread_run *run, const fixed_point *fixed, int modulus)
{
    const format f = run->format;
    const int parts = formats[f].parts, root = parts > 1 ? root_of_minus_one(modulus) : 0;
    const ir_value offset = fraction_of(2 * BYTE_OFFSET + 1, 2 * modulus);
    ir_value values[MAX_PARTS][CHUNK_BYTES];
    for (int i = 0; i < run->count; i++) {
        const fixed_point *element = &fixed[(ptrdiff_t)i * parts];
        const ir_value real = add_fraction(b, &element[0], 1, modulus, offset);
        const ir_value imaginary =
            parts > 1 ? add_fraction(b, &element[1], root, modulus, ir_u32(0)) : ir_u32(0);
        values[0][i] = high_product(b, ir_add(b, real, imaginary), ir_u32(modulus));
        if (parts > 1)
            values[1][i] = high_product(b, ir_sub(b, real, imaginary), ir_u32(modulus));
    }
    for (int plane = 0; plane < parts; plane++)
        store_plane(b, run, values[plane]);
}

static ir_value find_top(ir_builder *b, const thread_run *run, ir_value planes)
{
    ir_value top = ir_u32(0);
    for (int choice = 0; choice < MODULI_CHOICES; choice++) {
        const norm_limit limit = limit_norms(run->format, choice);
        const ir_value own =
            ir_add(b, count_halvings(b, &run->survey, limit), ir_u32(TOP_PLACE - limit.bits));
        top = ir_select(b, ir_eq(b, planes, ir_u32(count_planes(run->format, choice))), own, top);
    }
    return ir_add(b, top, run->survey.exponent);
}

static void generate_residues(ir_builder *b, const kernel_spec *spec)
{
    const format f = spec->input;
    const int parts = formats[f].parts;
    await_inputs(b);
    const ir_value planes = load_planes_in_use(b);
    ir_if(b, ir_ne(b, planes, ir_u32(0)));
    thread_run run = load_run(b, spec);
    const ir_value top = find_top(b, &run, planes);
    fixed_point fixed[CHUNK_BYTES];
    for (int i = 0; i < run.count * parts; i++)
        fixed[i] = round_to_fixed_point(b, value_type(f), run.bits[i], top,
                                        i % parts ? run.is_conjugate : ir_bool(false));
    for (int i = 0; i < count_moduli(f, MODULI_CHOICES - 1); i++) {
        if (i >= count_moduli(f, 0))
            ir_if(b, ir_lt(b, ir_u32((int64_t)i * parts), planes));
        store_residues(b, &run, fixed, modulus_at(f, i));
    }
    for (int choice = 1; choice < MODULI_CHOICES; choice++)
        ir_end_if(b);
    ir_end_if(b);
    ir_end_if(b);
}

const kind_row magnitudes_kind = {
    .name = "magnitudes",
    .describe = describe_helper_kernel,
    .can_implement = check_residue_step,
    .measure = measure_residue_step,
    .generate = generate_magnitudes,
};

const kind_row residues_kind = {
    .name = "residues",
    .describe = describe_helper_kernel,
    .can_implement = check_residue_step,
    .measure = measure_residue_step,
    .generate = generate_residues,
};
