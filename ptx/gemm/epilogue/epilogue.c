#include "ptx/gemm/epilogue/epilogue.h"

#include <float.h>

enum { ACTIVATED_AT_ONCE = 16 };

epilogue load_epilogue(ir_builder *b, const kernel_spec *spec)
{
    epilogue ep = {.output = spec->output, .fused = spec->fused};
    ep.alpha = load_alpha(b, spec);
    ep.beta = load_scalar(b, spec->output, BETA);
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
    return (epilogue){.output = formats[spec->output].sum,
                      .stores_sums = true,
                      .reads_c =
                          errs_in_sums(spec) ? has_flag(b, ADDS_TO_PARTIALS) : ir_bool(false)};
}

ir_value takes_vectors(ir_builder *b, matrix_view matrix, ir_value rows, int width)
{
    const ir_value placement = ir_resize(b, IR_U32, ir_or(b, matrix.address, matrix.ld));
    const ir_value bytes = ir_or(b, placement, ir_mul(b, rows, ir_u32(matrix.element_bytes)));
    return ir_eq(b, ir_rem(b, bytes, ir_u32((int64_t)width * matrix.element_bytes)), ir_u32(0));
}

/* sum + s * x. A complex s with no imaginary part scales each part alone, since 0 * Inf is NaN. */
static void add_scaled(ir_builder *b, format f, const scalar *s, const ir_value *x, ir_value *sum)
{
    for (int part = 0; part < formats[f].parts; part++) {
        sum[part] = ir_fma(b, s->part[0], x[part], sum[part]);
        if (formats[f].parts == 1)
            return;
        const ir_value cross = part == 0 ? ir_neg(b, s->part[1]) : s->part[1];
        const ir_value whole = ir_fma(b, cross, x[1 - part], sum[part]);
        sum[part] = ir_select(b, ir_eq(b, s->part[1], ir_number(whole.type, 0)), sum[part], whole);
    }
}

static void scale_run(ir_builder *b, const epilogue *ep, output_run *run)
{
    const int parts = formats[ep->output].parts;
    for (ir_value *sum = run->sums; sum < run->sums + (ptrdiff_t)run->width * parts; sum += parts) {
        const ir_value nothing = sum->type == IR_F64 ? ir_f64(-0.0) : ir_f32(-0.0F);
        ir_value scaled[MAX_PARTS] = {nothing, nothing};
        if (parts == 1)
            scaled[0] = ir_mul(b, ep->alpha.part[0], *sum);
        else
            add_scaled(b, ep->output, &ep->alpha, sum, scaled);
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
        add_scaled(b, ep->output, &ep->beta, &old[i], total);
        for (int part = 0; part < parts; part++)
            ir_assign(b, run->sums[i + part], total[part]);
    }
}

static ir_value load_bias(ir_builder *b, format f, ir_value guard, ir_address row)
{
    const int bytes = formats[f].bytes;
    const ir_value address = ir_fma_wide(b, row.base, ir_u32(bytes), ARGUMENT(b, IR_U64, bias));
    ir_value bias;
    load_elements(b, guard, ir_at(address, row.offset * bytes), f, 1, &bias);
    return bias;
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
    const ir_value divisor = ir_add(b, ir_exp2(b, ir_mul(b, x, factor)), ir_f32(1));
    /* -Inf / Inf would be NaN. A NaN comes through the divisor. */
    return ir_ratio(b, ir_max(b, x, ir_f32(-FLT_MAX)), divisor);
}

static void apply_if(ir_builder *b, int flag, ir_value (*function)(ir_builder *, ir_value),
                     const ir_value *variables, int count)
{
    ir_if(b, has_flag(b, flag));
    for (int i = 0; i < count; i++)
        ir_assign(b, variables[i], function(b, variables[i]));
    ir_end_if(b);
}

static void activate(ir_builder *b, format f, const ir_value *variables, int count)
{
    apply_if(b, APPLIES_RELU, relu, variables, count);
    if (value_type(f) == IR_F32)
        apply_if(b, APPLIES_GELU, gelu, variables, count);
}

static void fuse_runs(ir_builder *b, format f, const output_run *runs, int count)
{
    ir_value all[MAX_THREAD_VALUES];
    int values = 0;
    ir_if(b, has_flag(b, ADDS_BIAS | APPLIES_RELU | APPLIES_GELU));
    ir_if(b, has_flag(b, ADDS_BIAS));
    for (const output_run *run = runs; run < runs + count; run++) {
        for (int i = 0; i < run->width; i++) {
            const ir_address row = ir_at(run->row.base, run->row.offset + i);
            all[values++] = run->sums[i];
            ir_increase(b, run->sums[i], load_bias(b, f, run->inside, row));
        }
    }
    ir_end_if(b);
    activate(b, f, all, values);
    ir_end_if(b);
}

void fuse_tile(ir_builder *b, format f, const accumulators *tile, const thread_axis *rows,
               ir_value first_row, ir_value row_count)
{
    ir_if(b, has_flag(b, ADDS_BIAS));
    const ir_value own_first = ir_add(b, first_row, rows->first);
    const ir_value rows_left = subtract_down_to_zero(b, row_count, rows->first);
    for (int i = 0; i < rows->count; i++) {
        const ir_value inside = ir_lt(b, ir_u32(axis_offset(rows, i)), rows_left);
        const ir_value bias = load_bias(b, f, inside, ir_at(own_first, axis_offset(rows, i)));
        for (int j = 0; j < tile->count[SIDE_B]; j++)
            ir_increase(b, *sum_at(tile, i, j), bias);
    }
    ir_end_if(b);
    /* All in one branch, they would be interleaved until registers ran out. */
    for (int i = 0; i < count_sums(tile); i += ACTIVATED_AT_ONCE)
        activate(b, f, tile->sum + i, MIN(ACTIVATED_AT_ONCE, count_sums(tile) - i));
}

static void finish_sums(ir_builder *b, const epilogue *ep, output_run *runs, int count)
{
    for (int i = 0; i < count; i++)
        scale_run(b, ep, &runs[i]);
    ir_if(b, ep->reads_c);
    for (int i = 0; i < count; i++)
        add_old_run(b, ep, &runs[i]);
    ir_end_if(b);
    if (ep->fused)
        fuse_runs(b, ep->output, runs, count);
}

static void add_old_sums(ir_builder *b, const epilogue *ep, output_run *runs, int count)
{
    const int parts = formats[ep->output].parts;
    for (output_run *run = runs; run < runs + count; run++)
        for (int i = 0; i < run->width * parts; i++)
            run->sums[i] = ir_variable(b, run->sums[i]);
    ir_if(b, ep->reads_c);
    for (const output_run *run = runs; run < runs + count; run++) {
        ir_value old[MAX_CHUNK_VALUES];
        load_elements(b, run->inside, run->address, ep->output, run->width, old);
        for (int i = 0; i < run->width * parts; i++)
            ir_increase(b, run->sums[i], old[i]);
    }
    ir_end_if(b);
}

void store_outputs(ir_builder *b, const epilogue *ep, output_run *runs, int count)
{
    if (!ep->stores_sums)
        finish_sums(b, ep, runs, count);
    else if (!ir_is_constant(ep->reads_c))
        add_old_sums(b, ep, runs, count);
    for (const output_run *run = runs; run < runs + count; run++)
        store_elements(b, run->inside, run->address, ep->output, run->width, run->sums);
}
