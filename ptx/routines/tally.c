#include "ptx/routines/tally.h"

#include <math.h>

enum { SHARED_PITCH = ROUTINE_THREADS * TALLY_VALUE_BYTES };

tally start_sums(ir_builder *b, ir_type type, int count)
{
    tally t = {.count = count};
    for (int i = 0; i < count; i++)
        t.value[i] = ir_variable(b, ir_number(type, 0));
    return t;
}

tally start_search(ir_builder *b, ir_type key)
{
    tally t = {.count = 2, .is_search = true};
    t.value[TALLY_KEY] = ir_variable(b, key == IR_F64 ? ir_f64(-INFINITY) : ir_f32(-INFINITY));
    t.value[TALLY_INDEX] = ir_variable(b, ir_u64(0));
    return t;
}

void store_tally(ir_builder *b, const tally *t, ir_value to, int pitch)
{
    for (int i = 0; i < t->count; i++)
        ir_store(b, ir_bool(true), ir_at(to, i * pitch), t->value[i]);
}

static void load_values(ir_builder *b, const tally *t, ir_value from, int pitch, ir_value *values)
{
    for (int i = 0; i < t->count; i++)
        values[i] = ir_load(b, ir_bool(true), ir_at(from, i * pitch), t->value[i].type);
}

static ir_value beats(ir_builder *b, const ir_value *x, const ir_value *y)
{
    const ir_value is_earlier = ir_lt(b, x[TALLY_INDEX], y[TALLY_INDEX]);
    const ir_value wins_tie = ir_and(b, is_earlier, ir_eq(b, x[TALLY_KEY], y[TALLY_KEY]));
    return ir_or(b, wins_tie, ir_lt(b, y[TALLY_KEY], x[TALLY_KEY]));
}

void merge_stored_tally(ir_builder *b, const tally *t, ir_value from, int pitch)
{
    ir_value other[MAX_TALLY_VALUES] = {{0}};
    load_values(b, t, from, pitch, other);
    const ir_value is_better = t->is_search ? beats(b, other, t->value) : ir_bool(false);
    for (int i = 0; i < t->count; i++)
        ir_assign(b, t->value[i],
                  t->is_search ? ir_select(b, is_better, other[i], t->value[i])
                               : ir_add(b, t->value[i], other[i]));
}

static ir_value shared_slot(ir_builder *b, ir_value place)
{
    return ir_fma(b, place, ir_u32(TALLY_VALUE_BYTES), ir_shared_base(b));
}

void merge_block(ir_builder *b, const tally *t, ir_value place, ir_value groups)
{
    const ir_value thread = ir_thread_index(b);
    const ir_value own = shared_slot(b, thread);
    store_tally(b, t, shared_slot(b, place), SHARED_PITCH);
    ir_barrier(b);
    ir_value values[MAX_TALLY_VALUES];
    load_values(b, t, own, SHARED_PITCH, values);
    for (int i = 0; i < t->count; i++)
        ir_assign(b, t->value[i], values[i]);

    const ir_value half = ir_variable(b, ir_u32(ROUTINE_THREADS / 2));
    ir_loop(b);
    ir_break_if(b, ir_lt(b, half, groups));
    ir_if(b, ir_lt(b, thread, half));
    merge_stored_tally(b, t, ir_fma(b, half, ir_u32(TALLY_VALUE_BYTES), own), SHARED_PITCH);
    store_tally(b, t, own, SHARED_PITCH);
    ir_end_if(b);
    ir_barrier(b);
    ir_assign(b, half, ir_div(b, half, ir_u32(2)));
    ir_end_loop(b);
}
