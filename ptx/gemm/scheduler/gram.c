#include "ptx/gemm/scheduler/gram.h"

ir_value is_gram_product(ir_builder *b, const kernel_spec *spec, ir_value product)
{
    if (!spec->gram)
        return ir_bool(false);
    const ir_value is_array = has_flag(b, A_IS_ARRAY);
    const ir_value reads_arrays =
        ir_and(b, is_array, ir_not(b, load_scalar(b, spec->output, ALPHA).is_zero));
    ir_value pointers[SIDES];
    for (int side = 0; side < SIDES; side++) {
        const size_t array =
            offsetof(gemm_arguments, matrix) + (size_t)side * sizeof(matrix_arguments);
        const ir_value slot =
            ir_fma_wide(b, product, ir_u32(sizeof(uint64_t)), ir_argument(b, IR_U64, array));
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

static output_run lower_entry(ir_builder *b, const kernel_spec *spec, matrix_view c,
                              const gram_sum *sum, ir_value below)
{
    output_run run = {.width = 1, .sums = {sum->parts[0], sum->parts[1]}};
    run.inside = ir_and(b, sum->inside, ir_lt(b, below, ir_u32(INT32_MAX)));
    run.address = ir_at(matrix_address(b, c, sum->at[SIDE_A], sum->at[SIDE_B]), 0);
    run.row = ir_at(ir_add(b, sum->at[SIDE_B], below), 0);
    if (spec->gram == GRAM_HERMITIAN) {
        /* On the diagonal the imaginary part is only rounding error, unless it is NaN. */
        const ir_value cancelled = ir_sub(b, run.sums[1], run.sums[1]);
        run.sums[1] = ir_select(b, ir_eq(b, below, ir_u32(0)), cancelled, run.sums[1]);
    }
    return run;
}

/* Moves an entry to its image, as far up and to the right as it is below the diagonal. */
static void reflect(ir_builder *b, const kernel_spec *spec, matrix_view c, const gram_sum *sum,
                    ir_value below, output_run *run)
{
    const ir_value step = ir_sub(b, c.ld, ir_u64(c.element_bytes));
    run->inside = ir_and(b, run->inside, ir_ne(b, below, ir_u32(0)));
    run->address.base = ir_fma(b, ir_resize(b, IR_U64, below), step, run->address.base);
    run->row.base = sum->at[SIDE_B];
    if (spec->gram == GRAM_HERMITIAN)
        run->sums[1] = ir_neg(b, sum->parts[1]);
}

void store_gram_sums(ir_builder *b, const kernel_spec *spec, const epilogue *ep, matrix_view c,
                     c_triangle triangle, const gram_sum *sums, int count)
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
