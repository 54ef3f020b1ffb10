/* Multiplies a vector by a matrix that GEMM cannot read: banded, triangular or packed. Each row is
 * shared by the block's slices. Outside the band neither factor is read, so no Inf meets a zero. */
#include "ptx/kinds.h"
#include "ptx/routines/tally.h"

/* What one thread sums. */
typedef struct {
    ir_value product, first_row;
    ir_value rows, slices; /* in the block */
    ir_value row_in_block, slice;
} row_share;

static kernel_footprint measure(const kernel_spec *spec, const ir_limits *limits)
{
    (void)limits;
    return routine_footprint(tally_shared_bytes(formats[spec->input].parts));
}

/* Neighbouring threads read neighbouring elements. */
static row_share find_share(ir_builder *b, const kernel_spec *spec)
{
    const bool goes_down = spec->operation == MATVEC_DOWN;
    const ir_value slice_bits = count_slice_bits(b);
    const ir_value row_bits = ir_sub(b, ir_u32(ROUTINE_THREAD_BITS), slice_bits);
    row_share s = {.product = find_block(b)};
    s.rows = power_of_two(b, row_bits);
    s.slices = power_of_two(b, slice_bits);
    s.first_row = ir_fma_wide(b, take_tile(b, &s.product, ROW, row_bits), s.rows, ir_u64(0));

    const ir_value thread = ir_thread_index(b);
    const ir_value slow = ir_shift_right(b, thread, goes_down ? row_bits : slice_bits);
    const ir_value fast = ir_sub(b, thread, ir_mul(b, slow, goes_down ? s.rows : s.slices));
    s.row_in_block = goes_down ? fast : slow;
    s.slice = goes_down ? slow : fast;
    return s;
}

/* The column that is so far into a row's band, or else the nearest edge of the matrix. */
static ir_value band_column(ir_builder *b, ir_value below, ir_value row, ir_value place)
{
    const ir_value column = ir_add(b, ir_sub(b, row, below), place);
    const ir_value clipped = ir_min(b, column, WIDE_ARGUMENT_AT(b, extent, COLUMN));
    return ir_select(b, ir_lt(b, ir_u64(INT64_MAX), column), ir_u64(0), clipped);
}

static void sum_band(ir_builder *b, const kernel_spec *spec, const row_share *s,
                     const view_reader views[2], ir_value below, ir_value row, number sum)
{
    const view_reader a = fix_index(b, views[VIEW_A], ROW, row);
    const ir_value first = band_column(b, below, row, ir_u64(0));
    const ir_value end = band_column(b, below, row, WIDE_ARGUMENT(b, band_width));
    const ir_value width = ir_sub(b, end, first);
    const ir_value slices = ir_resize(b, IR_U64, s->slices);
    ir_value start = first;
    if (spec->operation == MATVEC_DOWN) /* neighbouring rows keep to one column */
        start = band_column(b, below, ir_and(b, row, ir_sub(b, ir_u64(0), slices)), ir_u64(0));
    start = ir_add(b, start, ir_resize(b, IR_U64, s->slice));

    const ir_range columns = ir_for(b, start, end, ir_mul(b, slices, ir_u64(MATVEC_ACCESSES)));
    const bool sums_rows = spec->form & FORM_ROW_SUMS;
    number factors[MATVEC_ACCESSES][2];
    for (int i = 0; i < MATVEC_ACCESSES; i++) {
        const ir_value column = ir_fma(b, slices, ir_u64(i), columns.index);
        const ir_value is_stored = ir_lt(b, ir_sub(b, column, first), width);
        factors[i][VIEW_A] = read_element(b, is_stored, &a, ir_u64(0), column);
        if (!sums_rows)
            factors[i][VIEW_B] = load_number(
                b, is_stored, element_address(b, &views[VIEW_B], column, ir_u64(0)), spec->input);
    }
    for (int i = 0; i < MATVEC_ACCESSES; i++)
        number_assign(b, sum,
                      sums_rows ? number_add(b, factors[i][VIEW_A], sum)
                                : number_fma(b, factors[i][VIEW_A], factors[i][VIEW_B], sum));
    ir_end_for(b, columns);
}

static void sum_image(ir_builder *b, const kernel_spec *spec, const row_share *s,
                      const view_reader views[2], ir_value row, number sum)
{
    const view_reader *a = &views[VIEW_A];
    view_reader image[2] = {*a, views[VIEW_B]};
    for (int axis = 0; axis < AXES; axis++) {
        image[VIEW_A].step[axis] = a->step[1 - axis];
        image[VIEW_A].curve[axis] = a->curve[1 - axis];
    }
    image[VIEW_A].conjugates = has_flag(b, IS_HERMITIAN);
    const ir_value last = ir_sub(b, WIDE_ARGUMENT(b, band_width), ir_u64(1));
    sum_band(b, spec, s, image, ir_sub(b, last, WIDE_ARGUMENT(b, band_below)), row, sum);
}

/* A unit, Hermitian or mirrored diagonal is left out of the band, so that the loop need not look
 * for it. */
static number add_diagonal(ir_builder *b, const kernel_spec *spec, const view_reader views[2],
                           ir_value wanted, ir_value row, number sum)
{
    const ir_value is_real = has_flag(b, IS_HERMITIAN | HAS_UNIT_DIAGONAL);
    const ir_value is_added = spec->form & FORM_MIRRORED ? wanted : ir_and(b, wanted, is_real);
    const number a = read_diagonal(b, is_added, &views[VIEW_A], row);
    const number x = read_element(b, is_added, &views[VIEW_B], row, ir_u64(0));
    const number with_real = number_fma(b, real_number(a.part[0]), x, sum);
    return spec->form & FORM_MIRRORED && a.parts > 1
               ? number_select(b, is_real, with_real, number_fma(b, a, x, sum))
               : with_real;
}

static void generate(ir_builder *b, const kernel_spec *spec)
{
    const row_share s = find_share(b, spec);
    const ir_value rows = WIDE_ARGUMENT_AT(b, extent, ROW);
    const tally t = start_sums(b, value_type(spec->input), formats[spec->input].parts);
    const number sum = {{t.value[0], t.value[1]}, t.count};
    await_inputs(b);
    const number alpha = read_scalar(b, spec, ALPHA);
    const ir_value multiplies = ir_not(b, number_equals(b, alpha, 0));
    view_reader views[VIEWS];
    for (int v = 0; v < VIEWS; v++)
        views[v] = find_view(b, spec, v, s.product, v == VIEW_C ? ir_bool(true) : multiplies);
    add_curve(b, spec, &views[VIEW_A]);

    const ir_value summed_row = ir_add(b, s.first_row, ir_resize(b, IR_U64, s.row_in_block));
    ir_if(b, ir_and(b, multiplies, ir_lt(b, summed_row, rows)));
    sum_band(b, spec, &s, views, WIDE_ARGUMENT(b, band_below), summed_row, sum);
    if (spec->form & FORM_MIRRORED)
        sum_image(b, spec, &s, views, summed_row, sum);
    ir_end_if(b);
    merge_block(b, &t, ir_fma(b, s.slice, s.rows, s.row_in_block), s.rows);

    const ir_value thread = ir_thread_index(b);
    const ir_value row = ir_add(b, s.first_row, ir_resize(b, IR_U64, thread));
    const ir_value has_sum = ir_lt(b, thread, s.rows);
    ir_if(b, ir_and(b, has_sum, ir_lt(b, row, rows)));
    const number beta = read_scalar(b, spec, BETA);
    const ir_address at = element_address(b, &views[VIEW_C], row, ir_u64(0));
    const number old = load_number(b, ir_not(b, number_equals(b, beta, 0)), at, spec->output);
    const number term = number_scale(b, alpha, add_diagonal(b, spec, views, multiplies, row, sum));
    const number kept = number_scale(b, beta, old);
    store_number(b, ir_bool(true), at, spec->output,
                 number_select(b, multiplies, number_add(b, term, kept), kept));
    ir_end_if(b);
}

const kind_row matvec_kind = {
    .name = "matvec",
    .describe = describe_routine_kernel,
    .can_implement = check_routine,
    .measure = measure,
    .generate = generate,
};
