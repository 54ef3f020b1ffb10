#include "epilogue.h"

epilogue load_epilogue(ir_builder *b)
{
    epilogue ep;
    const ir_value alpha = load_alpha(b);
    ep.beta = load_beta(b);
    ep.reads_c = ir_ne(b, ep.beta, ir_f32(0));
    /* With alpha == 0 the result is exactly beta * C, and only adding -0 changes no value. */
    const ir_value zero = ir_select(b, ep.reads_c, ir_f32(-0.0F), ir_f32(0));
    ep.alpha = ir_select(b, ir_eq(b, alpha, ir_f32(0)), zero, alpha);
    return ep;
}

ir_value takes_quads(ir_builder *b, matrix_view matrix, ir_value rows)
{
    const ir_value placement = ir_resize(b, IR_U32, ir_or(b, matrix.address, matrix.ld));
    const ir_value bytes = ir_or(b, placement, ir_mul(b, rows, ir_u32(ELEMENT_BYTES)));
    return ir_eq(b, ir_and(b, bytes, ir_u32(QUAD_BYTES - 1)), ir_u32(0));
}

void store_outputs(ir_builder *b, const epilogue *ep, output_run *runs, int count)
{
    for (output_run *run = runs; run < runs + count; run++)
        for (int i = 0; i < run->width; i++)
            run->sums[i] = ir_variable(b, ir_mul(b, ep->alpha, run->sums[i]));

    ir_if(b, ep->reads_c);
    for (const output_run *run = runs; run < runs + count; run++) {
        ir_value old[QUAD];
        ir_load_vector(b, run->inside, run->address, IR_F32, run->width, old);
        for (int i = 0; i < run->width; i++)
            ir_assign(b, run->sums[i], ir_fma(b, ep->beta, old[i], run->sums[i]));
    }
    ir_end_if(b);

    for (const output_run *run = runs; run < runs + count; run++)
        ir_store_vector(b, run->inside, run->address, run->width, run->sums);
}
