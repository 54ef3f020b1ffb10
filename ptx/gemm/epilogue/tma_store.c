#include "ptx/gemm/epilogue/tma_store.h"

#include "ptx/gemm/epilogue/epilogue.h"
#include "ptx/ir/matrix_builder.h"

/* A thread's part in filling slabs. */
typedef struct {
    const kernel_spec *spec;
    const thread_place *place;
    const accumulators *sums;
    int whole_side;   /* the one that is not divided */
    shared_tile slab; /* to which C's rows are k, and its columns rows */
    ir_value address;
} slab_writer;

static int line_elements(const kernel_spec *spec)
{
    return LINE_BYTES / formats[spec->output].bytes;
}

int count_slabs(const kernel_spec *spec)
{
    const int rows = spec->side[whole_side(spec)].warp;
    return formats[spec->output].parts > 1 || rows < line_elements(spec)
               ? 0
               : CEIL_DIV(rows, line_elements(spec));
}

static bool has_halves(const kernel_spec *spec)
{
    return formats[spec->output].bytes == 2;
}

/* Halves are stored 2 by 2 cores at a time, each lane naming one column of one of them. */
static ir_value first_address(ir_builder *b, const slab_writer *w, const staging_team *team)
{
    ir_value at[SIDES] = {w->place->side[SIDE_A].first, w->place->side[SIDE_B].first};
    if (has_halves(w->spec)) {
        ir_value lane = team->thread;
        ir_value core = divide(b, &lane, ir_u32(CORE_ROWS));
        const ir_value warp = divide(b, &core, ir_u32(4));
        at[w->whole_side] = ir_mul(b, divide(b, &core, ir_u32(2)), ir_u32(CORE_ROWS));
        at[1 - w->whole_side] = ir_mul(b, ir_fma(b, warp, ir_u32(2), core), ir_u32(CORE_ROWS));
        at[SIDE_B] = ir_add(b, at[SIDE_B], lane);
    }
    return shared_address(b, &w->slab, team->area, at[SIDE_B], at[SIDE_A]);
}

static ir_address slab_address(ir_builder *b, const slab_writer *w, int slot, int along_whole,
                               int along_divided)
{
    const bool is_rows = w->whole_side == SIDE_A;
    const ir_address to = shared_at(b, &w->slab, w->address, is_rows ? along_divided : along_whole,
                                    is_rows ? along_whole : along_divided);
    return ir_at(to.base, to.offset + slot * SLAB_BYTES);
}

/* Each writes a slab from the thread's place `first` of the whole side on. */

static void write_halves(ir_builder *b, const slab_writer *w, int slot, int first)
{
    for (int i = 0; i < line_elements(w->spec) / CORE_LANES; i += 4) {
        ir_value cores[4];
        for (int core = 0; core < 4; core++) {
            ir_value pair[2];
            for (int e = 0; e < 2; e++)
                pair[e] =
                    *sum_from_side(w->sums, w->whole_side, first + i + core / 2 * 2 + e, core % 2);
            cores[core] = pack_halves(b, w->spec->output, pair[0], pair[1]);
        }
        ir_store_matrix(b, slab_address(b, w, slot, i * CORE_LANES, 0), w->whole_side == SIDE_B,
                        cores);
    }
}

static void write_words(ir_builder *b, const slab_writer *w, int slot, int first)
{
    const thread_axis *whole = &w->place->side[w->whole_side];
    const thread_axis *divided = &w->place->side[1 - w->whole_side];
    const int width = w->place->side[SIDE_A].vector;
    const bool is_rows = w->whole_side == SIDE_A;
    for (int i = 0; i < line_elements(w->spec) / CORE_LANES; i += is_rows ? width : 1) {
        for (int j = 0; j < divided->count; j += is_rows ? 1 : width) {
            ir_store_vector(
                b, ir_bool(true),
                slab_address(b, w, slot, axis_offset(whole, i), axis_offset(divided, j)), width,
                sum_from_side(w->sums, w->whole_side, first + i, j));
        }
    }
}

static void send_slab(ir_builder *b, const slab_writer *w, const staging_team *team,
                      const tile_position *tile, int slot, int first_row)
{
    const ir_value is_leader = ir_eq(b, team->thread, ir_u32(0));
    ir_value at[SIDES];
    for (int side = 0; side < SIDES; side++)
        at[side] = ir_add(b, tile->origin[side], team->first[side]);
    at[w->whole_side] = ir_add(b, at[w->whole_side], ir_u32(first_row));
    for (int line = 0; line < w->slab.pitch / LINE_BYTES; line++) {
        const ir_value x = ir_add(b, at[SIDE_A], ir_u32((int64_t)line * line_elements(w->spec)));
        const ir_box box = {offsetof(gemm_arguments, map[MATRIX_C]), x, at[SIDE_B], tile->product};
        ir_tensor_store(b, is_leader, box,
                        ir_at(team->area, slot * SLAB_BYTES + line * w->slab.runs * LINE_BYTES));
    }
    ir_tensor_commit(b);
}

void store_boxes(ir_builder *b, const kernel_spec *spec, const staging_team *team,
                 const tile_position *tile, const thread_place *place, ir_value alpha,
                 const accumulators *sums)
{
    for (int i = 0; i < count_sums(sums); i++)
        ir_assign(b, sums->sum[i], ir_mul(b, alpha, sums->sum[i]));
    if (spec->fused) {
        const ir_value first_row = ir_add(b, tile->origin[SIDE_A], team->first[SIDE_A]);
        fuse_tile(b, spec->output, sums, &place->side[SIDE_A], first_row,
                  team_extent(b, team, tile, SIDE_A));
    }

    const int runs = box_runs(spec, MATRIX_C);
    slab_writer w = {spec,
                     place,
                     sums,
                     whole_side(spec),
                     {spec->output, true, runs, SLAB_BYTES / runs, SWIZZLED},
                     {0}};
    w.address = first_address(b, &w, team);
    const int slots = team->area_bytes / SLAB_BYTES;
    for (int i = 0; i < count_slabs(spec); i++) {
        /* A last slab that would overhang the tile overlaps the one before instead. */
        const int first_row =
            MIN(i * line_elements(spec), team->size[w.whole_side] - line_elements(spec));
        if (i >= slots) {
            ir_tensor_wait(b, slots - 1);
            team_barrier(b, team);
        }
        (has_halves(spec) ? write_halves : write_words)(b, &w, i % slots, first_row / CORE_LANES);
        ir_async_fence(b);
        team_barrier(b, team);
        send_slab(b, &w, team, tile, i % slots, first_row);
    }
}
