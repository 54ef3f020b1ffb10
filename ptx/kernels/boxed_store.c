#include "boxed_store.h"

#include "matrix_builder.h"

enum { CORE_ROWS = 8, WARP_COLUMNS = 16 };

static int box_rows(const kernel_spec *spec)
{
    return LINE_BYTES / formats[spec->output].bytes;
}

int count_boxes(const kernel_spec *spec)
{
    const int rows = spec->side[SIDE_A].block;
    return spec->fused || rows % box_rows(spec) != 0 ? 0 : rows / box_rows(spec);
}

/* To a shared tile, C's rows are k and its columns are rows. */
static shared_tile box_tile(const kernel_spec *spec)
{
    return (shared_tile){spec->output, true, GROUP_COLUMNS, LINE_BYTES, SWIZZLED};
}

static bool has_halves(const kernel_spec *spec)
{
    return formats[spec->output].bytes == 2;
}

/* Halves are stored four cores at a time, each lane naming one column of one of them. */
static ir_value first_address(ir_builder *b, const kernel_spec *spec, const staging_team *team)
{
    const shared_tile tile = box_tile(spec);
    ir_value lane = team->thread;
    const ir_value warp = divide(b, &lane, ir_u32(WARP));
    const ir_value upper = divide(b, &lane, ir_u32(has_halves(spec) ? WARP_COLUMNS : 4));
    const ir_value column = ir_fma(b, warp, ir_u32(WARP_COLUMNS), has_halves(spec) ? lane : upper);
    const ir_value row =
        has_halves(spec) ? ir_mul(b, upper, ir_u32(CORE_ROWS)) : ir_mul(b, lane, ir_u32(2));
    return shared_address(b, &tile, team->area, column, row);
}

/* Writes the 16 rows from `row` on, which start at `place` in the box. */
static void stage_rows(ir_builder *b, const kernel_spec *spec, ir_value address, int slot, int row,
                       int place, ir_value alpha, const accumulators *sums)
{
    const shared_tile tile = box_tile(spec);
    ir_value cores[4];
    for (int core = 0; core < 4; core++) {
        const ir_value *sum = sum_at(sums, row / 4 + core / 2 * 2, core % 2);
        ir_value pair[2];
        for (int i = 0; i < 2; i++)
            pair[i] = ir_mul(b, alpha, sum[i]);
        if (has_halves(spec)) {
            cores[core] = pack_halves(b, spec->output, pair[0], pair[1]);
        } else {
            const ir_address to =
                shared_at(b, &tile, address, core % 2 * CORE_ROWS, place + core / 2 * CORE_ROWS);
            ir_store_vector(b, ir_bool(true), ir_at(to.base, to.offset + slot), 2, pair);
        }
    }
    if (has_halves(spec)) {
        const ir_address to = shared_at(b, &tile, address, 0, place);
        ir_store_matrix(b, ir_at(to.base, to.offset + slot), cores);
    }
}

void store_boxes(ir_builder *b, const kernel_spec *spec, const staging_team *team,
                 const tile_position *tile, ir_value alpha, const accumulators *sums)
{
    const int slots = team->area_bytes / BOX_BYTES;
    const ir_value is_leader = ir_eq(b, team->thread, ir_u32(0));
    const ir_value address = first_address(b, spec, team);
    ir_box box = {.map = offsetof(gemm_arguments, map[MATRIX_C]), .z = tile->product};
    box.y = ir_add(b, tile->origin[SIDE_B], team->first_column);
    for (int i = 0; i < count_boxes(spec); i++) {
        const int slot = i % slots * BOX_BYTES;
        const int first_row = i * box_rows(spec);
        if (i >= slots) {
            ir_tensor_wait(b, slots - 1);
            team_barrier(b, team);
        }
        for (int place = 0; place < box_rows(spec); place += 2 * CORE_ROWS)
            stage_rows(b, spec, address, slot, first_row + place, place, alpha, sums);
        ir_async_fence(b);
        team_barrier(b, team);
        box.x = ir_add(b, tile->origin[SIDE_A], ir_u32(first_row));
        ir_tensor_store(b, is_leader, box, ir_at(team->area, slot));
        ir_tensor_commit(b);
    }
}
