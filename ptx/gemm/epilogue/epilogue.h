/* Gives the epilogue its inputs, and stores its results. */
#ifndef PTX_GEMM_EPILOGUE_EPILOGUE_H
#define PTX_GEMM_EPILOGUE_EPILOGUE_H

#include "ptx/gemm/epilogue/lowering.h"
#include "ptx/gemm/inputs.h"
#include "ptx/gemm/mainloop/atom.h"
#include "ptx/gemm/scheduler/scheduler.h"

/* Where results go, and the C that beta scales. In most calls they are one matrix. */
typedef struct {
    matrix_view result, source;
    bool are_apart;
} output_view;

/* `width` adjacent rows of one column. */
typedef struct {
    ir_value inside;
    ir_value result, source; /* addresses */
    int offset;              /* from both */
    ir_address row;          /* of C, as a base and a constant: the bias needs it */
    int width;
    ir_value sums[MAX_CHUNK_VALUES];
} output_run;

epilogue load_epilogue(ir_builder *b, const kernel_spec *spec, const tile_position *tile);
epilogue partial_epilogue(ir_builder *b, const kernel_spec *spec);

/* One product's, and the part of one from an entry on. */
output_view find_output(ir_builder *b, const kernel_spec *spec, const tile_position *tile);
output_view output_from(ir_builder *b, output_view view, ir_value row, ir_value column);

/* A run that starts so many rows below the view's first entry. The caller adds the rest. */
static inline output_run run_in(const output_view *view, int row, int width)
{
    return (output_run){.result = view->result.address,
                        .source = view->source.address,
                        .offset = row * view->result.element_bytes,
                        .width = width};
}

/* Whether a view with this many rows can be stored `width` rows at a time. */
ir_value takes_vectors(ir_builder *b, const output_view *view, ir_value rows, int width);

/* The runs have one width. It reads all of C before it writes, so that the reads overlap. */
void store_outputs(ir_builder *b, const epilogue *ep, const output_run *runs, int count);

/* Its two halves, for a caller that amends the results. */
void finish_runs(ir_builder *b, const epilogue *ep, const output_run *runs, int count,
                 ir_value *results);
void store_runs(ir_builder *b, const epilogue *ep, const output_run *runs, int count,
                const ir_value *results);

/* `row` counts from where the bias starts. Only widen_bias waits for the value. */
ir_value load_bias(ir_builder *b, format f, ir_value guard, ir_address row);
ir_value widen_bias(ir_builder *b, format f, ir_value loaded);

#endif
