#include "ptx/routines/walk.h"

static ir_address run_address(ir_builder *b, const view_reader *vector, const vector_run *first,
                              int access)
{
    const int ahead = access * ROUTINE_THREADS * first->count;
    if (first->count == 1)
        return element_address(b, vector, ir_add(b, first->index, ir_u64(ahead)), ir_u64(0));
    const int bytes = formats[vector->format].bytes;
    return ir_at(ir_fma(b, first->index, ir_u64(bytes), vector->address), ahead * bytes);
}

/* All the loads come first, since the compiler cannot move one past a store. */
static void take_runs(ir_builder *b, const vector_walk *walk, ir_value index, int count)
{
    const format f = walk->spec->input;
    const ir_value length = WIDE_ARGUMENT_AT(b, extent, ROW);
    view_reader vectors[VECTORS];
    for (int v = 0; v < VECTORS; v++)
        vectors[v] = find_view(b, walk->spec, v, ir_u32(0), ir_bool(true));

    vector_run runs[WALK_ACCESSES];
    for (int access = 0; access < WALK_ACCESSES; access++) {
        vector_run *run = &runs[access];
        *run = (vector_run){.count = count};
        run->index = ir_add(b, index, ir_u64(access * ROUTINE_THREADS * count));
        run->guard = ir_lt(b, ir_add(b, run->index, ir_u64(count - 1)), length);
        for (int v = 0; v < VECTORS; v++)
            if (walk->reads[v])
                load_numbers(b, run->guard, run_address(b, &vectors[v], runs, access), f, count,
                             run->element[v]);
    }
    for (int access = 0; access < WALK_ACCESSES; access++) {
        vector_run *run = &runs[access];
        walk->visit(b, walk, run);
        for (int turn = 1; turn <= VECTORS; turn++) {
            const int v = (walk->last_written + turn) % VECTORS;
            if (walk->writes[v])
                store_numbers(b, run->guard, run_address(b, &vectors[v], runs, access), f, count,
                              run->element[v]);
        }
    }
}

void walk_tile(ir_builder *b, const vector_walk *walk, ir_value first_index)
{
    const int chunk = chunk_sums(walk->spec->input);
    const ir_value thread = ir_thread_index(b), length = WIDE_ARGUMENT_AT(b, extent, ROW);
    const ir_value end =
        ir_min(b, ir_add(b, first_index, ir_u64(walk_tile_elements(walk->spec->input))), length);
    const ir_value first_alone = ir_variable(b, first_index);
    if (chunk > 1) {
        ir_if(b, has_flag(b, TAKES_CHUNKS));
        take_runs(b, walk, ir_fma_wide(b, thread, ir_u32(chunk), first_index), chunk);
        ir_assign(b, first_alone, ir_and(b, end, ir_u64(-chunk)));
        ir_end_if(b);
    }
    const ir_range pass = ir_for(b, first_alone, end, ir_u64(ROUTINE_THREADS * WALK_ACCESSES));
    take_runs(b, walk, ir_add(b, pass.index, ir_resize(b, IR_U64, thread)), 1);
    ir_end_for(b, pass);
}

static void take_serial_runs(ir_builder *b, const vector_walk *walk, const view_reader *vectors,
                             ir_value first, ir_value end)
{
    const format f = walk->spec->input;
    const int count = serial_accesses(f, &b->limits);
    vector_run runs[MAX_SERIAL_ACCESSES];
    ir_address places[MAX_SERIAL_ACCESSES][VECTORS];
    for (int i = 0; i < count; i++) {
        runs[i] = (vector_run){.index = ir_add(b, first, ir_u64(i)), .count = 1};
        runs[i].guard = ir_lt(b, runs[i].index, end);
        for (int v = 0; v < VECTORS; v++) {
            places[i][v] = element_address(b, &vectors[v], runs[i].index, ir_u64(0));
            runs[i].element[v][0] = load_number(b, runs[i].guard, places[i][v], f);
        }
    }
    for (int i = 0; i < count; i++) {
        for (int v = 0; v < VECTORS && i > 0; v++)
            runs[i].element[v][0] = number_select(b, ir_eq(b, vectors[v].step[ROW], ir_u64(0)),
                                                  runs[i - 1].element[v][0], runs[i].element[v][0]);
        walk->visit(b, walk, &runs[i]);
        for (int turn = 1; turn <= VECTORS; turn++) {
            const int v = (walk->last_written + turn) % VECTORS;
            if (walk->writes[v])
                store_number(b, runs[i].guard, places[i][v], f, runs[i].element[v][0]);
        }
    }
}

void walk_serially(ir_builder *b, const vector_walk *walk)
{
    const ir_value length = WIDE_ARGUMENT_AT(b, extent, ROW);
    const ir_value at_once = WIDE_ARGUMENT_AT(b, extent, COLUMN);
    view_reader vectors[VECTORS];
    for (int v = 0; v < VECTORS; v++)
        vectors[v] = find_view(b, walk->spec, v, ir_u32(0), ir_bool(true));
    ir_if(b, ir_eq(b, ir_thread_index(b), ir_u32(0)));
    const ir_range trip = ir_for(b, ir_u64(0), length, at_once);
    take_serial_runs(b, walk, vectors, trip.index,
                     ir_min(b, ir_add(b, trip.index, at_once), length));
    ir_end_for(b, trip);
    ir_end_if(b);
}
