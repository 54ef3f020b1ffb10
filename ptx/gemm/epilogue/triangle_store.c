#include "ptx/gemm/epilogue/triangle_store.h"

#include "ptx/gemm/scheduler/diagonal.h"

static output_run own_entry(ir_builder *b, const kernel_spec *spec, const output_view *c,
                            const triangle_sum *sum, ir_value depth)
{
    const ir_value inside = ir_and(b, sum->inside, is_in_triangle(b, depth));
    const output_view entry = output_from(b, *c, sum->at[SIDE_A], sum->at[SIDE_B]);
    output_run run = run_in(&entry, 0, 1);
    run.inside = inside;
    memcpy(run.sums, sum->parts, sizeof sum->parts);
    if (spec->part != MIRRORED_TRIANGLE)
        return run;
    run.row = ir_at(ir_add(b, sum->at[SIDE_B], depth), 0);
    if (spec->is_hermitian) {
        /* On the diagonal the imaginary part is only rounding error, unless it is NaN. */
        const ir_value cancelled = ir_sub(b, run.sums[1], run.sums[1]);
        run.sums[1] = ir_select(b, ir_eq(b, depth, ir_u32(0)), cancelled, run.sums[1]);
    }
    return run;
}

/* An entry's image is as far up and to the right as the entry is below the diagonal. */
static ir_value find_image(ir_builder *b, matrix_view matrix, ir_value entry, ir_value depth)
{
    const ir_value step = ir_sub(b, matrix.ld, ir_u64(matrix.element_bytes));
    return ir_fma(b, ir_resize(b, IR_U64, depth), step, entry);
}

static void reflect(ir_builder *b, const kernel_spec *spec, const output_view *c,
                    const triangle_sum *sum, ir_value depth, output_run *run)
{
    run->inside = ir_and(b, run->inside, ir_ne(b, depth, ir_u32(0)));
    run->result = find_image(b, c->result, run->result, depth);
    run->source = c->are_apart ? find_image(b, c->source, run->source, depth) : run->result;
    run->row.base = sum->at[SIDE_B];
    if (spec->is_hermitian)
        run->sums[1] = ir_neg(b, sum->parts[1]);
}

/* A rank update makes a Hermitian diagonal real, unless its scalars leave C as it is. */
static void clear_imaginary_parts(ir_builder *b, const epilogue *ep, const ir_value *depths,
                                  int count, ir_value *results)
{
    const ir_type type = value_type(ep->output);
    const ir_value is_one = ir_eq(b, ep->beta.part[0], ir_number(type, 1));
    const ir_value changes_c = ir_not(b, ir_and(b, ep->alpha.is_zero, is_one));
    for (int i = 0; i < count; i++) {
        const ir_value is_real = ir_and(b, changes_c, ir_eq(b, depths[i], ir_u32(0)));
        results[2 * i + 1] = ir_select(b, is_real, ir_number(type, 0), results[2 * i + 1]);
    }
}

void store_to_target(ir_builder *b, const kernel_spec *spec, const epilogue *ep,
                     const output_view *c, sum_target target, const triangle_sum *sums, int count)
{
    output_run runs[MAX_TRIANGLE_SUMS];
    ir_value depths[MAX_TRIANGLE_SUMS], results[MAX_TRIANGLE_SUMS * MAX_PARTS];
    for (int i = 0; i < count; i++) {
        depths[i] = depth_in_triangle(b, spec, sums[i].at);
        runs[i] = own_entry(b, spec, c, &sums[i], depths[i]);
        if (target == TO_IMAGE)
            reflect(b, spec, c, &sums[i], depths[i], &runs[i]);
    }
    finish_runs(b, ep, runs, count, results);
    if (spec->is_hermitian && spec->part != MIRRORED_TRIANGLE)
        clear_imaginary_parts(b, ep, depths, count, results);
    store_runs(b, ep, runs, count, results);
}

void store_in_triangle(ir_builder *b, const kernel_spec *spec, const epilogue *ep,
                       const output_view *c, const triangle_sum *sums, int count)
{
    store_to_target(b, spec, ep, c, TO_OWN_ENTRY, sums, count);
    if (spec->part == MIRRORED_TRIANGLE)
        store_to_target(b, spec, ep, c, TO_IMAGE, sums, count);
}
