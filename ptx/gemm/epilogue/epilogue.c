#include "ptx/gemm/epilogue/epilogue.h"

epilogue load_epilogue(ir_builder *b, const kernel_spec *spec, const tile_position *tile)
{
    epilogue ep = {.output = spec->output, .fused = spec->fused};
    ep.alpha = load_alpha(b, spec, tile);
    ep.beta = load_tile_scalar(b, spec, tile, BETA);
    ep.reads_c = ir_not(b, ep.beta.is_zero);
    const ir_value zero = ir_number(value_type(ep.output), 0);
    if (IR_FLOATS & 1 << zero.type) {
        /* With alpha == 0 the result is exactly beta * C, and only adding -0 changes no value. */
        const ir_value signed_zero = ir_select(b, ep.reads_c, ir_neg(b, zero), zero);
        ep.alpha.part[0] = ir_select(b, ep.alpha.is_zero, signed_zero, ep.alpha.part[0]);
    }
    return ep;
}

epilogue partial_epilogue(ir_builder *b, const kernel_spec *spec)
{
    return (epilogue){.output = sum_format(spec),
                      .stores_sums = true,
                      .reads_c =
                          errs_in_sums(spec) ? has_flag(b, ADDS_TO_PARTIALS) : ir_bool(false)};
}

output_view find_output(ir_builder *b, const kernel_spec *spec, const tile_position *tile)
{
    const matrix_view result = find_matrix(b, spec, MATRIX_C, tile, ir_bool(true));
    return (output_view){result,
                         spec->has_source ? find_matrix(b, spec, MATRIX_SOURCE, tile, ir_bool(true))
                                          : result,
                         spec->has_source};
}

output_view output_from(ir_builder *b, output_view view, ir_value row, ir_value column)
{
    view.result.address = matrix_address(b, view.result, row, column);
    view.source.address =
        view.are_apart ? matrix_address(b, view.source, row, column) : view.result.address;
    return view;
}

ir_value takes_vectors(ir_builder *b, const output_view *view, ir_value rows, int width)
{
    const int element_bytes = view->result.element_bytes;
    ir_value placement = ir_or(b, view->result.address, view->result.ld);
    if (view->are_apart)
        placement = ir_or(b, placement, ir_or(b, view->source.address, view->source.ld));
    placement = ir_resize(b, IR_U32, placement);
    const ir_value bytes = ir_or(b, placement, ir_mul(b, rows, ir_u32(element_bytes)));
    return ir_eq(b, ir_rem(b, bytes, ir_u32((int64_t)width * element_bytes)), ir_u32(0));
}

ir_value load_bias(ir_builder *b, format f, ir_value guard, ir_address row)
{
    const int bytes = formats[f].bytes;
    const ir_value address = ir_fma_wide(b, row.base, ir_u32(bytes), ARGUMENT(b, IR_U64, bias));
    const ir_address from = ir_at(address, row.offset * bytes);
    return bytes < WORD_BYTES ? ir_load_narrow(b, guard, from, bytes)
                              : ir_load(b, guard, from, value_type(f));
}

ir_value widen_bias(ir_builder *b, format f, ir_value loaded)
{
    ir_value bias = loaded;
    if (formats[f].bytes < WORD_BYTES)
        widen_elements(b, f, &loaded, 1, &bias);
    return bias;
}

static void load_for_run(ir_builder *b, const epilogue *ep, const void *context,
                         epilogue_input input, int first, ir_value *values)
{
    const output_run *runs = context;
    const output_run *run = &runs[first / runs->width];
    if (input == INPUT_C) {
        load_elements(b, run->inside, ir_at(run->source, run->offset), ep->output, run->width,
                      values);
        return;
    }
    for (int i = 0; i < run->width; i++)
        values[i] = widen_bias(
            b, ep->output,
            load_bias(b, ep->output, run->inside, ir_at(run->row.base, run->row.offset + i)));
}

void finish_runs(ir_builder *b, const epilogue *ep, const output_run *runs, int count,
                 ir_value *results)
{
    const int width = runs->width, run_values = width * formats[ep->output].parts;
    for (int i = 0; i < count * run_values; i++)
        results[i] = runs[i / run_values].sums[i % run_values];
    if (!ep->stores_sums || !ir_is_constant(ep->reads_c))
        apply_epilogue(b, ep, &(epilogue_sums){count * width, width, results, load_for_run, runs});
}

void store_runs(ir_builder *b, const epilogue *ep, const output_run *runs, int count,
                const ir_value *results)
{
    const int run_values = runs->width * formats[ep->output].parts;
    for (int i = 0; i < count; i++)
        store_elements(b, runs[i].inside, ir_at(runs[i].result, runs[i].offset), ep->output,
                       runs->width, &results[(ptrdiff_t)i * run_values]);
}

void store_outputs(ir_builder *b, const epilogue *ep, const output_run *runs, int count)
{
    ir_value results[MAX_THREAD_VALUES];
    finish_runs(b, ep, runs, count, results);
    store_runs(b, ep, runs, count, results);
}
