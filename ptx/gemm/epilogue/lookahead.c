#include "ptx/gemm/epilogue/lookahead.h"

#include "ptx/gemm/epilogue/epilogue.h"
#include "ptx/gemm/epilogue/formula_view.h"

void prefetch_c(ir_builder *b, const kernel_spec *spec, const block_work *work)
{
    const tile_position *tile = &work->tile;
    const int line = LINE_BYTES / formats[spec->output].bytes;
    const int lines = CEIL_DIV(spec->side[SIDE_A].block, line);
    const ir_value reads_c = ir_not(b, load_tile_scalar(b, spec, tile, BETA).is_zero);
    ir_if(b, ir_and(b, reads_c, ir_not(b, work->is_split)));
    const output_view c =
        output_from(b, find_output(b, spec, tile), tile->origin[SIDE_A], tile->origin[SIDE_B]);
    const ir_value first = ir_thread_index(b), end = ir_mul(b, tile->extent[SIDE_B], ir_u32(lines));
    const ir_range loop = ir_for(b, first, end, ir_u32(b->signature.threads));
    const ir_value column = ir_div(b, loop.index, ir_u32(lines));
    const ir_value row = ir_mul(b, ir_rem(b, loop.index, ir_u32(lines)), ir_u32(line));
    const ir_value is_inside = ir_lt(b, row, tile->extent[SIDE_A]);
    ir_prefetch(b, is_inside, matrix_address(b, c.source, row, column));
    ir_end_for(b, loop);
    ir_end_if(b);
}

/* A block has at most two rows for each thread. */
static void prefetch_vector(ir_builder *b, ir_value first, int bytes, ir_value extent,
                            ir_value thread)
{
    const ir_value row = ir_mul(b, thread, ir_u32(2));
    ir_prefetch_near(b, ir_lt(b, row, extent), ir_fma_wide(b, row, ir_u32(bytes), first));
}

void prefetch_vectors(ir_builder *b, const kernel_spec *spec, const tile_position *tile,
                      ir_value thread)
{
    const formula_view view = open_formula(b, spec, tile);
    const ir_value halves = ir_u32(count_halves(&spec->traits));
    const ir_value row = ir_div(b, tile->origin[SIDE_A], halves);
    const ir_value rows = ir_div(b, tile->extent[SIDE_A], halves);
    for (int i = 0; i < FORMULA_OPERANDS; i++) {
        const formula_operand *o = &spec->formula->operands[i];
        if (!o->read || is_matrix(o))
            continue;
        const ir_value extent = o->varies[SIDE_A]   ? rows
                                : o->varies[SIDE_B] ? tile->extent[SIDE_B]
                                                    : ir_u32(1);
        prefetch_vector(b, locate_operand(b, &view, i, row, tile->origin[SIDE_B]),
                        view.operands[i].element_bytes, extent, thread);
    }
}
