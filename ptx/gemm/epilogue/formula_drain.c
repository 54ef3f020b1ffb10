#include "ptx/gemm/epilogue/formula_drain.h"

#include "ptx/gemm/epilogue/formula_runs.h"

/* With more instructions to a sum, or more matrices, a second run would hide little. */
enum { MOST_DOUBLED_EFFORT = 24 };

/* Rows are C's, and so under a gate half of the staged ones. */
typedef struct {
    const staged_pass *pass;
    const staging *stage;
    formula_view view;
    int rows, width;
    ir_value corner[SIDES], rows_inside;
    ir_value group; /* along n: each group before has a ragged slot of its own */
} formula_drain;

static ir_address staged_at(ir_builder *b, const formula_drain *d, ir_value row, ir_value column)
{
    const staging *s = d->stage;
    const ir_value start = ir_fma(b, column, ir_u32(s->pitch), s->team->area);
    return ir_at(ir_fma(b, row, ir_u32(formats[s->sum].bytes), start), 0);
}

static void read_sums(ir_builder *b, const formula_drain *d, guarded_address from, formula_run *run)
{
    const staging *s = d->stage;
    for (int half = 0; half < count_halves(&s->spec->traits); half++) {
        ir_value sums[MAX_CHUNK_VALUES];
        sum_slices(b, d->pass, from, d->width, sums);
        if (s->swaps_pairs)
            swap_pairs(sums, d->width);
        for (int i = 0; i < d->width; i++)
            run->entries[i].sums[half] = sums[i];
        from.address.offset += d->rows * formats[s->sum].bytes;
    }
}

/* In place of the run's sums, which only this thread has read. */
static void stage_for_reductions(ir_builder *b, const formula_drain *d, guarded_address to,
                                 const formula_run *run)
{
    for (int operand = 0; operand < FORMULA_OPERANDS; operand++) {
        if (!d->view.formula->operands[operand].reduction)
            continue;
        ir_value values[MAX_CHUNK_VALUES];
        for (int i = 0; i < d->width; i++)
            values[i] = run->entries[i].operands[operand];
        ir_store_vector(b, to.guard, to.address, d->width, values);
        to.address.offset += d->stage->slice_pitch;
    }
}

/* A thread takes adjacent rows of one column at a time: a run's, or a mask's. */
static void drain_runs(ir_builder *b, const formula_drain *d)
{
    const formula_traits *traits = &d->stage->spec->traits;
    const int threads = d->pass->threads, item_rows = traits->has_masks ? MASK_ROWS : d->width;
    const int column_items = d->rows / item_rows, item_runs = item_rows / d->width;
    const bool doubles = item_runs == 1 && column_items * d->stage->columns > threads &&
                         traits->effort * d->pass->slices <= MOST_DOUBLED_EFFORT &&
                         !d->stage->team->is_short_of_registers;
    const int count = (doubles ? 2 : 1) * item_runs;
    const ir_value in_vectors = formula_takes_vectors(b, &d->view, d->rows_inside, d->width);
    const ir_value end = ir_mul(b, d->pass->columns, ir_u32(column_items));

    const ir_range loop =
        ir_for(b, d->pass->thread, end, ir_u32((int64_t)count / item_runs * threads));
    formula_run runs[MAX_FORMULA_RUNS] = {0};
    guarded_address staged[MAX_FORMULA_RUNS];
    for (int i = 0; i < count; i++) {
        ir_value item = ir_add(b, loop.index, ir_u32((int64_t)i / item_runs * threads));
        staged[i].guard = i < item_runs ? ir_bool(true) : ir_lt(b, item, end);
        const ir_value column = divide(b, &item, ir_u32(column_items));
        const ir_value row =
            ir_fma(b, item, ir_u32(item_rows), ir_u32((int64_t)i % item_runs * d->width));
        staged[i].address = staged_at(b, d, row, column);
        runs[i].row = ir_add(b, d->corner[SIDE_A], row);
        runs[i].column = ir_add(b, d->corner[SIDE_B], column);
        runs[i].rows =
            ir_select(b, staged[i].guard, subtract_down_to_zero(b, d->rows_inside, row), ir_u32(0));
        read_sums(b, d, staged[i], &runs[i]);
    }
    finish_formula_runs(b, &d->view, in_vectors, runs, count, d->width);
    for (int i = 0; i < count; i++)
        stage_for_reductions(b, d, staged[i], &runs[i]);
    ir_end_for(b, loop);
}

/* Of the plane's row or column `index`, a few values at a time. */
static ir_value reduce_line(ir_builder *b, const formula_drain *d, const formula_operand *operand,
                            int plane, ir_value index)
{
    const staging *s = d->stage;
    const ir_type type = value_type(real_format(s->spec->output));
    const bool is_row = kept_side(operand) == SIDE_A;
    const int at_once = is_row ? MAX_CHUNK_VALUES : d->width;
    const ir_value identity = reduction_identity(operand->reduction, type),
                   total = ir_variable(b, identity);
    const ir_range loop =
        ir_for(b, ir_u32(0), is_row ? d->pass->columns : d->rows_inside, ir_u32(at_once));
    const ir_value start =
        staged_at(b, d, is_row ? index : loop.index, is_row ? loop.index : index).base;
    ir_value values[MAX_CHUNK_VALUES];
    if (!is_row)
        ir_load_vector(b, ir_bool(true), ir_at(start, plane * s->slice_pitch), type, at_once,
                       values);
    for (int i = 0; i < at_once && is_row; i++) {
        const ir_value exists = ir_lt(b, ir_add(b, loop.index, ir_u32(i)), d->pass->columns);
        const ir_address address =
            ir_at(start, plane * s->slice_pitch + MIN(i, s->columns - 1) * s->pitch);
        values[i] = ir_select(b, exists, ir_load(b, exists, address, type), identity);
    }
    const ir_value few = reduce_values(b, operand->reduction, values, at_once);
    ir_assign(b, total, reduce_pair(b, operand->reduction, total, few));
    ir_end_for(b, loop);
    return total;
}

static void reduce_plane(ir_builder *b, const formula_drain *d, int operand, int plane)
{
    const formula_operand *o = &d->view.formula->operands[operand];
    const int kept = kept_side(o), size[SIDES] = {d->rows, d->stage->columns};
    const ir_value inside[SIDES] = {d->rows_inside, d->pass->columns};
    ir_value slot = ir_div(b, d->corner[1 - kept], ir_u32(size[1 - kept]));
    slot = kept == SIDE_A ? ir_add(b, slot, d->group) : slot;
    const ir_value end =
        ir_select(b, ir_eq(b, inside[1 - kept], ir_u32(0)), ir_u32(0), inside[kept]);
    const ir_range line = ir_for(b, d->pass->thread, end, ir_u32(d->pass->threads));
    const ir_value total = reduce_line(b, d, o, plane, line.index);
    const ir_value index = ir_add(b, d->corner[kept], line.index);
    ir_store(b, ir_bool(true), find_partial_result(b, &d->view, operand, index, slot), total);
    ir_end_for(b, line);
}

void drain_to_formula(ir_builder *b, const staged_pass *pass, const tile_position *tile,
                      ir_value column)
{
    const staging *s = pass->stage;
    const kernel_spec *spec = s->spec;
    const int halves = count_halves(&spec->traits);
    formula_drain d = {pass, s, open_formula(b, spec, tile),
                       .rows = s->team->size[SIDE_A] / halves};
    d.width = widest_vector(s->sum, d.rows);
    d.corner[SIDE_A] =
        ir_div(b, ir_add(b, tile->origin[SIDE_A], s->team->first[SIDE_A]), ir_u32(halves));
    d.corner[SIDE_B] = ir_add(b, tile->origin[SIDE_B], column);
    d.rows_inside = ir_div(b, team_extent(b, s->team, tile, SIDE_A), ir_u32(halves));
    d.group = spec->grouping == ANYBLAS_GROUPS_ALONG_N ? tile->product : ir_u32(0);
    drain_runs(b, &d);
    if (spec->traits.reductions)
        team_barrier(b, s->team);
    for (int operand = 0, plane = 0; operand < FORMULA_OPERANDS; operand++)
        if (spec->formula->operands[operand].reduction)
            reduce_plane(b, &d, operand, plane++);
}
