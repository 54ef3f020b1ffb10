#include "ptx/gemm/mainloop/atom.h"

void clear_accumulators(ir_builder *b, format f, const thread_axis side[SIDES], accumulators *tile)
{
    tile->count[SIDE_A] = side[SIDE_A].count;
    tile->count[SIDE_B] = side[SIDE_B].count;
    tile->parts = formats[f].parts;
    for (int i = 0; i < count_sums(tile); i++)
        tile->sum[i] = ir_variable(b, ir_number(value_type(f), 0));
}

accumulators open_step(ir_builder *b, const kernel_spec *spec, const accumulators *tile)
{
    accumulators step = *tile;
    for (int i = 0; i < count_sums(tile) && sums_steps_apart(spec); i++)
        step.sum[i] = ir_variable(b, ir_number(tile->sum[i].type, 0));
    return step;
}

void close_step(ir_builder *b, const kernel_spec *spec, const accumulators *tile,
                const accumulators *step, const step_scales *scales)
{
    const int rows = tile->count[SIDE_A];
    for (int i = 0; i < count_sums(tile) && sums_steps_apart(spec); i++) {
        if (has_block_scales(spec)) {
            const ir_value scale =
                join_scales(b, spec, scales->of[SIDE_A][i % rows], scales->of[SIDE_B][i / rows]);
            ir_assign(b, tile->sum[i], ir_fma(b, step->sum[i], scale, tile->sum[i]));
        } else {
            ir_increase(b, tile->sum[i], step->sum[i]);
        }
    }
}

/* Adds the products of one part of each side: for real numbers, that is all. */
static void multiply_parts(ir_builder *b, const accumulators *tile,
                           const fragment *const sides[SIDES], int held, const int part[SIDES],
                           bool is_negative)
{
    const int swept = 1 - held;
    const int parts = tile->parts;
    int at[SIDES];
    for (at[held] = 0; at[held] < tile->count[held]; at[held]++) {
        ir_value x[SIDES];
        x[held] = sides[held]->value[at[held] * parts + part[held]];
        if (is_negative)
            x[held] = ir_neg(b, x[held]);
        for (int step = 0; step < tile->count[swept]; step++) {
            /* Back and forth, so that the turn reuses a value too. */
            at[swept] = at[held] % 2 == 0 ? step : tile->count[swept] - 1 - step;
            x[swept] = sides[swept]->value[at[swept] * parts + part[swept]];
            const ir_value sum = sum_at(tile, at[SIDE_A], at[SIDE_B])[part[SIDE_A] ^ part[SIDE_B]];
            ir_assign(b, sum, ir_fma(b, x[SIDE_A], x[SIDE_B], sum));
        }
    }
}

void multiply_fragments(ir_builder *b, const kernel_spec *spec, const accumulators *tile,
                        const fragment *const sides[SIDES], int held)
{
    int part[SIDES];
    for (part[SIDE_B] = 0; part[SIDE_B] < tile->parts; part[SIDE_B]++)
        for (part[SIDE_A] = 0; part[SIDE_A] < tile->parts; part[SIDE_A]++)
            multiply_parts(b, tile, sides, held, part, is_negative_term(spec, part));
}

void scatter_elements(const ir_value *values, int count, int parts, bool k_major,
                      fragment *fragments, int i)
{
    for (int e = 0; e < count; e++)
        for (int part = 0; part < parts; part++)
            fragments[k_major ? e : 0].value[(k_major ? i : i + e) * parts + part] =
                values[e * parts + part];
}

void read_fragments(ir_builder *b, const shared_tile *tile, const thread_axis *rows, ir_value start,
                    int k, int depth, fragment *fragments)
{
    const int width = tile->k_major ? depth : rows->vector;
    for (int i = 0; i < rows->count; i += tile->k_major ? 1 : width) {
        ir_value values[MAX_CHUNK_VALUES];
        load_elements(b, ir_bool(true), shared_at(b, tile, start, axis_offset(rows, i), k),
                      tile->element, width, values);
        scatter_elements(values, width, formats[tile->element].parts, tile->k_major, fragments, i);
    }
}
