#include "atom.h"

void clear_accumulators(ir_builder *b, const kernel_spec *spec, accumulators *tile)
{
    for (int side = 0; side < SIDES; side++)
        tile->count[side] = spec->side[side].thread;
    for (int j = 0; j < tile->count[SIDE_B]; j++)
        for (int i = 0; i < tile->count[SIDE_A]; i++)
            tile->sum[j][i] = ir_variable(b, ir_f32(0));
}

void multiply_fragments(ir_builder *b, accumulators *tile, const fragment *const sides[SIDES],
                        int held)
{
    const int swept = 1 - held;
    int at[SIDES];
    for (at[held] = 0; at[held] < tile->count[held]; at[held]++) {
        for (int step = 0; step < tile->count[swept]; step++) {
            /* Back and forth, so that the turn reuses a value too. */
            at[swept] = at[held] % 2 == 0 ? step : tile->count[swept] - 1 - step;
            const ir_value sum = tile->sum[at[SIDE_B]][at[SIDE_A]];
            const ir_value x = sides[SIDE_A]->row[at[SIDE_A]];
            const ir_value y = sides[SIDE_B]->row[at[SIDE_B]];
            ir_assign(b, sum, ir_fma(b, x, y, sum));
        }
    }
}

int shared_offset(const shared_tile *tile, int row, int k)
{
    return ELEMENT_BYTES * (tile->k_major ? row * tile->pitch + k : k * tile->pitch + row);
}

ir_value shared_address(ir_builder *b, const shared_tile *tile, ir_value start, ir_value row,
                        ir_value k)
{
    const ir_value row_start = ir_fma(b, row, ir_u32(shared_offset(tile, 1, 0)), start);
    return ir_fma(b, k, ir_u32(shared_offset(tile, 0, 1)), row_start);
}

void read_fragments(ir_builder *b, const shared_tile *tile, ir_value start, int k,
                    fragment *fragments)
{
    const int width = tile->k_major ? tile->depth : tile->rows.vector;
    for (int i = 0; i < tile->rows.count; i += tile->rows.vector) {
        const ir_address from = ir_at(start, shared_offset(tile, axis_offset(&tile->rows, i), k));
        ir_value values[QUAD];
        ir_load_vector(b, ir_bool(true), from, IR_F32, width, values);
        for (int v = 0; v < width; v++)
            *(tile->k_major ? &fragments[v].row[i] : &fragments[0].row[i + v]) = values[v];
    }
}
