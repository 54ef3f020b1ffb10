#include "loader.h"

#include "numeric.h"

static int power_of_two_in(int x)
{
    return x & -x;
}

loader_shape shape_loader(const kernel_spec *spec, int side)
{
    const side_spec *s = &spec->side[side];
    const int threads = layout_threads(spec);
    const bool transposes = s->k_major && s->fragment == 1;
    loader_shape shape = {.width = s->aligned ? QUAD : 1,
                          .runs = s->k_major ? s->block : spec->block_k};
    const int pieces = (s->k_major ? spec->block_k : s->block) / shape.width;

    /* Few threads to a run mean few addresses to a thread. The fewest that still make full use of
     * the memory system cover 128 bytes, or 32 where the copy scatters them over the banks. */
    int wanted = s->aligned || transposes ? 8 : WARP;
    while (wanted * shape.runs < threads)
        wanted *= 2;
    shape.run_threads = MIN(wanted, MIN(power_of_two_in(pieces), power_of_two_in(threads)));
    shape.run_copies = pieces / shape.run_threads;
    shape.thread_runs = CEIL_DIV(shape.runs, threads / shape.run_threads);

    const bool stays_k_major = s->fragment > 1;
    shape.pitch = stays_k_major ? conflict_free_pitch(spec->block_k)
                  : transposes  ? conflict_free_pitch(s->block)
                                : ROUND_UP(s->block, QUAD);
    shape.shared_bytes = ELEMENT_BYTES * shape.pitch * (stays_k_major ? s->block : spec->block_k);
    return shape;
}

void open_loader(ir_builder *b, tile_loader *loader, const kernel_spec *spec, int side,
                 const block_work *work, const shared_tile *tile, ir_value start)
{
    const loader_shape shape = shape_loader(spec, side);
    const int runs_at_once = layout_threads(spec) / shape.run_threads;
    const ir_value thread = ir_thread_index(b);
    const thread_axis along =
        axis_for_thread(b, ir_rem(b, thread, ir_u32(shape.run_threads)), shape.run_threads,
                        shape.run_copies * shape.width, shape.width);
    const thread_axis across = axis_for_thread(b, ir_div(b, thread, ir_u32(shape.run_threads)),
                                               runs_at_once, shape.thread_runs, 1);
    const thread_axis rows = spec->side[side].k_major ? across : along;
    const thread_axis ks = spec->side[side].k_major ? along : across;
    const int last_runs = shape.runs - (shape.thread_runs - 1) * runs_at_once;

    loader->shape = shape;
    loader->tile = tile;
    loader->destination = shared_address(b, tile, start, rows.first, ks.first);
    loader->last_run_exists =
        last_runs == runs_at_once ? ir_bool(true) : ir_lt(b, across.first, ir_u32(last_runs));
    open_cursor(b, &loader->cursor, spec, side, work, rows, ks);
}

void load_tile_part(ir_builder *b, tile_loader *loader, copy_group *group, ir_value stage_offset,
                    int part, int parts)
{
    const loader_shape *shape = &loader->shape;
    operand_cursor *cursor = &loader->cursor;
    const int copies = loader_copies(shape);
    const int end = CEIL_DIV((part + 1) * copies, parts);
    for (int copy = CEIL_DIV(part * copies, parts); copy < end; copy++) {
        const int run = copy / shape->run_copies;
        const int within = copy % shape->run_copies * shape->width;
        const int i = cursor->k_major ? run : within;
        const int j = cursor->k_major ? within : run;
        const int offset =
            shared_offset(loader->tile, axis_offset(&cursor->rows, i), axis_offset(&cursor->ks, j));
        const ir_value destination = ir_add(b, loader->destination, stage_offset);
        const ir_value active =
            run == shape->thread_runs - 1 ? loader->last_run_exists : ir_bool(true);
        start_copy(b, group, active, ir_at(destination, offset), cursor_at(b, cursor, i, j),
                   shape->width);
    }
    if (part == parts - 1)
        advance_cursor(b, cursor);
}
