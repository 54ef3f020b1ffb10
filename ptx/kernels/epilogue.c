#include "epilogue.h"

epilogue load_epilogue(ir_builder *b, const kernel_spec *spec)
{
    epilogue ep = {.output = spec->output, .fused = spec->fused};
    ep.alpha = load_scalar(b, spec, ALPHA);
    ep.beta = load_scalar(b, spec, BETA);
    ep.reads_c = ir_not(b, ep.beta.is_zero);
    const ir_value zero = ir_number(value_type(ep.output), 0);
    if (IR_FLOATS & 1 << zero.type) {
        /* With alpha == 0 the result is exactly beta * C, and only adding -0 changes no value. */
        const ir_value signed_zero = ir_select(b, ep.reads_c, ir_neg(b, zero), zero);
        ep.alpha.part[0] = ir_select(b, ep.alpha.is_zero, signed_zero, ep.alpha.part[0]);
    }
    return ep;
}

epilogue partial_epilogue(const kernel_spec *spec)
{
    return (epilogue){.output = formats[spec->output].sum, .stores_sums = true};
}

ir_value takes_vectors(ir_builder *b, matrix_view matrix, ir_value rows, int width)
{
    const ir_value placement = ir_resize(b, IR_U32, ir_or(b, matrix.address, matrix.ld));
    const ir_value bytes = ir_or(b, placement, ir_mul(b, rows, ir_u32(matrix.element_bytes)));
    return ir_eq(b, ir_rem(b, bytes, ir_u32((int64_t)width * matrix.element_bytes)), ir_u32(0));
}

static void scale_run(ir_builder *b, const epilogue *ep, output_run *run)
{
    const int parts = formats[ep->output].parts;
    for (ir_value *sum = run->sums; sum < run->sums + (ptrdiff_t)run->width * parts; sum += parts) {
        ir_value scaled[MAX_PARTS] = {ir_number(sum->type, 0), ir_number(sum->type, 0)};
        if (parts == 1)
            scaled[0] = ir_mul(b, ep->alpha.part[0], *sum);
        else
            multiply_add(b, ep->output, ep->alpha.part, sum, scaled);
        for (int part = 0; part < parts; part++)
            sum[part] = ir_variable(b, scaled[part]);
    }
}

static void add_old_run(ir_builder *b, const epilogue *ep, const output_run *run)
{
    const int parts = formats[ep->output].parts;
    ir_value old[MAX_CHUNK_VALUES];
    load_elements(b, run->inside, run->address, ep->output, run->width, old);
    for (int i = 0; i < run->width * parts; i += parts) {
        ir_value total[MAX_PARTS] = {run->sums[i], run->sums[i + parts - 1]};
        multiply_add(b, ep->output, ep->beta.part, &old[i], total);
        for (int part = 0; part < parts; part++)
            ir_assign(b, run->sums[i + part], total[part]);
    }
}

static void add_bias(ir_builder *b, const epilogue *ep, const output_run *run)
{
    const int bytes = formats[ep->output].bytes;
    const ir_value address =
        ir_fma_wide(b, run->row.base, ir_u32(bytes), ARGUMENT(b, IR_U64, bias));
    for (int i = 0; i < run->width; i++) {
        ir_value bias;
        load_elements(b, run->inside, ir_at(address, (run->row.offset + i) * bytes), ep->output, 1,
                      &bias);
        ir_increase(b, run->sums[i], bias);
    }
}

static ir_value relu(ir_builder *b, ir_value x)
{
    const ir_value zero = ir_number(x.type, 0);
    return ir_select(b, ir_lt(b, x, zero), zero, x);
}

/* x (1 + tanh u) / 2 is x / (1 + e^(-2 u)), which cancels nowhere. */
static ir_value gelu(ir_builder *b, ir_value x)
{
    const float scale = -2.302208198F; /* -2 sqrt(2 / pi) log2(e) */
    const ir_value factor = ir_fma(b, ir_mul(b, x, x), ir_f32(0.044715F * scale), ir_f32(scale));
    return ir_ratio(b, x, ir_add(b, ir_exp2(b, ir_mul(b, x, factor)), ir_f32(1)));
}

static void activate(ir_builder *b, int flag, ir_value (*function)(ir_builder *, ir_value),
                     const output_run *runs, int count)
{
    ir_if(b, has_flag(b, flag));
    for (const output_run *run = runs; run < runs + count; run++)
        for (int i = 0; i < run->width; i++)
            ir_assign(b, run->sums[i], function(b, run->sums[i]));
    ir_end_if(b);
}

static void finish_sums(ir_builder *b, const epilogue *ep, output_run *runs, int count)
{
    for (int i = 0; i < count; i++)
        scale_run(b, ep, &runs[i]);
    ir_if(b, ep->reads_c);
    for (int i = 0; i < count; i++)
        add_old_run(b, ep, &runs[i]);
    ir_end_if(b);
    if (!ep->fused)
        return;

    ir_if(b, has_flag(b, ADDS_BIAS | APPLIES_RELU | APPLIES_GELU));
    ir_if(b, has_flag(b, ADDS_BIAS));
    for (int i = 0; i < count; i++)
        add_bias(b, ep, &runs[i]);
    ir_end_if(b);
    activate(b, APPLIES_RELU, relu, runs, count);
    if (value_type(ep->output) == IR_F32)
        activate(b, APPLIES_GELU, gelu, runs, count);
    ir_end_if(b);
}

void store_outputs(ir_builder *b, const epilogue *ep, output_run *runs, int count)
{
    if (!ep->stores_sums)
        finish_sums(b, ep, runs, count);
    for (const output_run *run = runs; run < runs + count; run++)
        store_elements(b, run->inside, run->address, ep->output, run->width, run->sums);
}
