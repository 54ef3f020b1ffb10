#include "ptx/gemm/epilogue/gram.h"

ir_value is_gram_product(ir_builder *b, const kernel_spec *spec, ir_value product)
{
    if (!spec->gram)
        return ir_bool(false);
    const ir_value is_array = has_flag(b, A_IS_ARRAY);
    const ir_value reads_arrays =
        ir_and(b, is_array, ir_not(b, load_scalar(b, spec->output, ALPHA).is_zero));
    ir_value pointers[SIDES];
    for (int side = 0; side < SIDES; side++) {
        const ir_value array = ARGUMENT_OF(b, IR_U64, matrix, side, .address);
        const ir_value slot = ir_fma_wide(b, product, ir_u32(sizeof(uint64_t)), array);
        pointers[side] = ir_load(b, reads_arrays, ir_at(slot, 0), IR_U64);
    }
    return ir_eq(b, pointers[SIDE_A], pointers[SIDE_B]);
}

/* Above the diagonal it wraps around. */
static ir_value distance_below(ir_builder *b, ir_value row, ir_value column)
{
    return ir_sub(b, ir_add(b, row, ARGUMENT(b, IR_U32, diagonal)), column);
}

ir_value is_on_or_below_diagonal(ir_builder *b, ir_value row, ir_value column)
{
    return ir_lt(b, distance_below(b, row, column), ir_u32(INT32_MAX));
}

static output_run lower_entry(ir_builder *b, const kernel_spec *spec, const output_view *c,
                              const gram_sum *sum, ir_value below)
{
    const ir_value inside = ir_and(b, sum->inside, ir_lt(b, below, ir_u32(INT32_MAX)));
    const output_view entry = output_from(b, *c, sum->at[SIDE_A], sum->at[SIDE_B]);
    output_run run = run_in(&entry, 0, 1);
    run.inside = inside;
    memcpy(run.sums, sum->parts, sizeof sum->parts);
    run.row = ir_at(ir_add(b, sum->at[SIDE_B], below), 0);
    if (spec->gram == GRAM_HERMITIAN) {
        /* On the diagonal the imaginary part is only rounding error, unless it is NaN. */
        const ir_value cancelled = ir_sub(b, run.sums[1], run.sums[1]);
        run.sums[1] = ir_select(b, ir_eq(b, below, ir_u32(0)), cancelled, run.sums[1]);
    }
    return run;
}

/* An entry's image is as far up and to the right as the entry is below the diagonal. */
static ir_value find_image(ir_builder *b, matrix_view matrix, ir_value entry, ir_value below)
{
    const ir_value step = ir_sub(b, matrix.ld, ir_u64(matrix.element_bytes));
    return ir_fma(b, ir_resize(b, IR_U64, below), step, entry);
}

static void reflect(ir_builder *b, const kernel_spec *spec, const output_view *c,
                    const gram_sum *sum, ir_value below, output_run *run)
{
    run->inside = ir_and(b, run->inside, ir_ne(b, below, ir_u32(0)));
    run->result = find_image(b, c->result, run->result, below);
    run->source = c->are_apart ? find_image(b, c->source, run->source, below) : run->result;
    run->row.base = sum->at[SIDE_B];
    if (spec->gram == GRAM_HERMITIAN)
        run->sums[1] = ir_neg(b, sum->parts[1]);
}

void store_gram_sums(ir_builder *b, const kernel_spec *spec, const epilogue *ep,
                     const output_view *c, c_triangle triangle, const gram_sum *sums, int count)
{
    output_run runs[MAX_GRAM_SUMS];
    for (int i = 0; i < count; i++) {
        const ir_value below = distance_below(b, sums[i].at[SIDE_A], sums[i].at[SIDE_B]);
        runs[i] = lower_entry(b, spec, c, &sums[i], below);
        if (triangle == UPPER_TRIANGLE)
            reflect(b, spec, c, &sums[i], below, &runs[i]);
    }
    store_outputs(b, ep, runs, count);
}
