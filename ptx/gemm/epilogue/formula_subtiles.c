#include "ptx/gemm/epilogue/formula_subtiles.h"

#include "ptx/gemm/epilogue/formula_view.h"

#include <stdlib.h>

/* Places are a thread's own: i along the N side, and j along the M side, which has two. */
enum { M_PLACES = 2, CORE_PLACES = 2 };

typedef struct {
    const subtile_view *view;
    source_reader source;
    formula_view formula;
    ir_value first[SIDES], room[SIDES]; /* the thread's first entry of C, and how many follow */
    /* Each operand's values, as the sums lie: what is loaded, and then what is written. */
    accumulators loaded[FORMULA_OPERANDS], written[FORMULA_OPERANDS];
} formula_tile;

static int n_side_of(const formula_tile *t)
{
    return wgmma_n_side(t->view->spec);
}

static ir_value *value_at(accumulators *values, const int at[SIDES])
{
    return &values->sum[sum_at(values, at[SIDE_A], at[SIDE_B]) - values->sum];
}

static void find_places(const formula_tile *t, int i, int j, int at[SIDES])
{
    at[n_side_of(t)] = i;
    at[1 - n_side_of(t)] = j;
}

/* Where an operand keeps the value that serves this place. */
static ir_value *loaded_at(formula_tile *t, int operand, const int at[SIDES])
{
    const bool *varies = t->formula.formula->operands[operand].varies;
    return value_at(&t->loaded[operand],
                    (int[]){at[SIDE_A] * varies[SIDE_A], at[SIDE_B] * varies[SIDE_B]});
}

/* With the next row's too, if that is the thread's next. */
static void load_place(ir_builder *b, formula_tile *t, int operand, const int at[SIDES])
{
    const formula_operand *o = &t->formula.formula->operands[operand];
    const thread_axis *axes = t->view->place->side;
    if (loaded_at(t, operand, at)->type != IR_VOID)
        return;
    ir_value guard = ir_bool(true);
    int offset[SIDES] = {0};
    for (int side = 0; side < SIDES; side++) {
        offset[side] = o->varies[side] ? axis_offset(&axes[side], at[side]) : 0;
        if (o->varies[side])
            guard = ir_and(b, guard, ir_lt(b, ir_u32(offset[side]), t->room[side]));
    }
    const int bytes = formats[o->element].bytes;
    const ir_value start =
        locate_operand(b, &t->formula, operand, t->first[SIDE_A], t->first[SIDE_B]);
    const ir_value ld = t->formula.operands[operand].ld;
    const ir_address address =
        is_matrix(o) ? ir_at(ir_fma(b, ld, ir_u64(offset[SIDE_B]), start), offset[SIDE_A] * bytes)
                     : ir_at(start, (offset[SIDE_A] + offset[SIDE_B]) * bytes);
    load_elements(b, guard, address, o->element, o->varies[SIDE_A] ? axes[SIDE_A].vector : 1,
                  loaded_at(t, operand, at));
}

static void read_source(ir_builder *b, formula_tile *t, int first)
{
    ir_value values[CORE_PLACES * M_PLACES];
    t->source.read(b, t->source.context, first * CORE_LANES, values);
    for (int i = 0, at[SIDES]; i < COUNT_OF(values); i++) {
        find_places(t, first + i / M_PLACES, i % M_PLACES, at);
        *loaded_at(t, t->formula.formula->source, at) = values[i];
    }
}

static void finish_place(ir_builder *b, formula_tile *t, const accumulators *sums, int i, int j)
{
    const kernel_spec *spec = t->view->spec;
    const formula_operand *operands = spec->formula->operands;
    formula_entry entry = {0};
    int at[SIDES];
    find_places(t, i, j, at);
    for (int half = 0; half < count_halves(&spec->traits); half++)
        entry.sums[half] =
            *sum_from_side(sums, n_side_of(t), i + half * stored_n_rows(spec) / CORE_LANES, j);
    for (int operand = 0; operand < FORMULA_OPERANDS; operand++) {
        if (!operands[operand].read)
            continue;
        load_place(b, t, operand, at);
        entry.operands[operand] = *loaded_at(t, operand, at);
    }
    apply_formula(b, spec->formula, t->formula.scalars, &entry);
    for (int operand = 0; operand < FORMULA_OPERANDS; operand++)
        *value_at(&t->written[operand], at) = entry.operands[operand];
}

/* No load passes a barrier, so those of the next subtile's vectors start before this one leaves. */
static void load_ahead(ir_builder *b, formula_tile *t, int first, int end)
{
    for (int operand = 0, at[SIDES]; operand < FORMULA_OPERANDS; operand++) {
        const formula_operand *o = &t->formula.formula->operands[operand];
        for (int i = first; i < end && o->read && !is_matrix(o); i++) {
            find_places(t, i, 0, at);
            load_place(b, t, operand, at);
        }
    }
}

static void store_all(ir_builder *b, formula_tile *t, const accumulators *sums)
{
    const kernel_spec *spec = t->view->spec;
    const int each = subtile_rows(spec) / CORE_LANES, places = stored_n_rows(spec) / CORE_LANES;
    for (int subtile = 0, turn = 0; subtile < count_tma_subtiles(spec); subtile++) {
        const int end = MIN((subtile + 1) * each, places);
        for (int i = subtile * each; i < end; i++) {
            if (t->source.read && i % CORE_PLACES == 0)
                read_source(b, t, i);
            for (int j = 0; j < M_PLACES; j++)
                finish_place(b, t, sums, i, j);
        }
        if (!spec->ping_pong)
            load_ahead(b, t, end, MIN(end + each, places));
        for (int operand = 0; operand < FORMULA_OPERANDS; operand++)
            if (spec->formula->operands[operand].written)
                store_subtile(b, t->view, &t->written[operand],
                              tma_map_of_result(spec->formula, operand), subtile, turn++);
    }
}

void store_formula_subtiles(ir_builder *b, const subtile_view *view, const accumulators *sums,
                            source_reader source)
{
    formula_tile *t = calloc(1, sizeof *t);
    if (!t) {
        ir_run_out_of_memory(b);
        return;
    }
    t->view = view;
    t->source = source;
    t->formula = open_formula(b, view->spec, view->tile);
    for (int side = 0; side < SIDES; side++) {
        const ir_value own = view->place->side[side].first,
                       halves = ir_u32(count_halves_along(view->spec, side));
        t->first[side] = ir_add(b, view->corner[side], own);
        t->room[side] = subtract_down_to_zero(
            b, ir_div(b, team_extent(b, view->team, view->tile, side), halves), own);
    }
    for (int operand = 0; operand < FORMULA_OPERANDS; operand++)
        t->loaded[operand] = t->written[operand] =
            (accumulators){.count = {sums->count[SIDE_A], sums->count[SIDE_B]}, .parts = 1};
    store_all(b, t, sums);
    free(t);
}
