#include "ptx/gemm/epilogue/tma_store.h"

#include "ptx/gemm/epilogue/epilogue.h"
#include "ptx/ir/matrix_builder.h"

/* A thread's part in filling subtiles. */
typedef struct {
    const kernel_spec *spec;
    const thread_place *place;
    const accumulators *sums;
    int n_side;          /* the one that is not divided */
    shared_tile subtile; /* to which C's rows are k, and its columns rows */
    ir_value address;
} subtile_writer;

static int line_elements(const kernel_spec *spec)
{
    return LINE_BYTES / formats[spec->output].bytes;
}

int count_tma_subtiles(const kernel_spec *spec)
{
    const int rows = spec->side[wgmma_n_side(spec)].warp;
    return formats[spec->output].parts > 1 || rows < line_elements(spec)
               ? 0
               : CEIL_DIV(rows, line_elements(spec));
}

static bool has_halves(const kernel_spec *spec)
{
    return formats[spec->output].bytes == 2;
}

/* Halves are stored 2 by 2 cores at a time, each lane naming one column of one of them. */
static ir_value first_address(ir_builder *b, const subtile_writer *w, const staging_team *team)
{
    ir_value at[SIDES] = {w->place->side[SIDE_A].first, w->place->side[SIDE_B].first};
    if (has_halves(w->spec)) {
        ir_value lane = team->thread;
        ir_value core = divide(b, &lane, ir_u32(CORE_ROWS));
        const ir_value warp = divide(b, &core, ir_u32(4));
        at[w->n_side] = ir_mul(b, divide(b, &core, ir_u32(2)), ir_u32(CORE_ROWS));
        at[1 - w->n_side] = ir_mul(b, ir_fma(b, warp, ir_u32(2), core), ir_u32(CORE_ROWS));
        at[SIDE_B] = ir_add(b, at[SIDE_B], lane);
    }
    return shared_address(b, &w->subtile, team->area, at[SIDE_B], at[SIDE_A]);
}

static ir_address subtile_address(ir_builder *b, const subtile_writer *w, int slot, int along_n,
                                  int along_m)
{
    const bool is_rows = w->n_side == SIDE_A;
    const ir_address to = shared_at(b, &w->subtile, w->address, is_rows ? along_m : along_n,
                                    is_rows ? along_n : along_m);
    return ir_at(to.base, to.offset + slot * TMA_SUBTILE_BYTES);
}

/* Each writes a subtile from the thread's place `first` of the N side on. */

static void write_halves(ir_builder *b, const subtile_writer *w, int slot, int first)
{
    for (int i = 0; i < line_elements(w->spec) / CORE_LANES; i += 4) {
        ir_value cores[4];
        for (int core = 0; core < 4; core++) {
            ir_value pair[2];
            for (int e = 0; e < 2; e++)
                pair[e] =
                    *sum_from_side(w->sums, w->n_side, first + i + core / 2 * 2 + e, core % 2);
            cores[core] = pack_halves(b, w->spec->output, pair[0], pair[1]);
        }
        ir_store_matrix(b, subtile_address(b, w, slot, i * CORE_LANES, 0), w->n_side == SIDE_B,
                        cores);
    }
}

static void write_words(ir_builder *b, const subtile_writer *w, int slot, int first)
{
    const thread_axis *n_side = &w->place->side[w->n_side];
    const thread_axis *m_side = &w->place->side[1 - w->n_side];
    const int width = w->place->side[SIDE_A].vector;
    const bool is_rows = w->n_side == SIDE_A;
    for (int i = 0; i < line_elements(w->spec) / CORE_LANES; i += is_rows ? width : 1) {
        for (int j = 0; j < m_side->count; j += is_rows ? 1 : width) {
            ir_store_vector(
                b, ir_bool(true),
                subtile_address(b, w, slot, axis_offset(n_side, i), axis_offset(m_side, j)), width,
                sum_from_side(w->sums, w->n_side, first + i, j));
        }
    }
}

static void send_subtile(ir_builder *b, const subtile_writer *w, const staging_team *team,
                         const tile_position *tile, int slot, int first_row)
{
    const ir_value is_leader = ir_eq(b, team->thread, ir_u32(0));
    ir_value at[SIDES];
    for (int side = 0; side < SIDES; side++)
        at[side] = ir_add(b, tile->origin[side], team->first[side]);
    at[w->n_side] = ir_add(b, at[w->n_side], ir_u32(first_row));
    for (int line = 0; line < w->subtile.pitch / LINE_BYTES; line++) {
        const ir_value x = ir_add(b, at[SIDE_A], ir_u32((int64_t)line * line_elements(w->spec)));
        const ir_tma_box box = {offsetof(gemm_arguments, map[MATRIX_C]), x, at[SIDE_B],
                                tile->product};
        ir_tma_store(
            b, is_leader, box,
            ir_at(team->area, slot * TMA_SUBTILE_BYTES + line * w->subtile.runs * LINE_BYTES));
    }
    ir_tma_commit(b);
}

void store_by_tma(ir_builder *b, const kernel_spec *spec, const staging_team *team,
                  const tile_position *tile, const thread_place *place, scalar alpha,
                  const accumulators *sums)
{
    const ir_value corner = ir_add(b, tile->origin[SIDE_A], team->first[SIDE_A]);
    const accumulators results = finish_tile(b, spec, alpha, sums, &place->side[SIDE_A], corner,
                                             team_extent(b, team, tile, SIDE_A));
    const int runs = tma_box_runs(spec, MATRIX_C);
    subtile_writer w = {spec,
                        place,
                        &results,
                        wgmma_n_side(spec),
                        {spec->output, true, runs, TMA_SUBTILE_BYTES / runs, SWIZZLED},
                        {0}};
    w.address = first_address(b, &w, team);
    const int slots = team->area_bytes / TMA_SUBTILE_BYTES;
    for (int i = 0; i < count_tma_subtiles(spec); i++) {
        /* A last subtile that would overhang the tile overlaps the one before instead. */
        const int first_row =
            MIN(i * line_elements(spec), team->size[w.n_side] - line_elements(spec));
        if (i >= slots) {
            ir_tma_wait(b, slots - 1);
            team_barrier(b, team);
        }
        (has_halves(spec) ? write_halves : write_words)(b, &w, i % slots, first_row / CORE_LANES);
        ir_async_fence(b);
        team_barrier(b, team);
        send_subtile(b, &w, team, tile, i % slots, first_row);
    }
}
