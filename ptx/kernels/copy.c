#include "copy.h"

void store_deferred(ir_builder *b, copy_group *group)
{
    for (int i = 0; i < group->count; i++)
        ir_store_vector(b, group->pending[i].active, group->pending[i].to, group->pending[i].width,
                        group->pending[i].values);
    group->count = 0;
}

bool copies_directly(const ir_limits *limits, format from, format to)
{
    return limits->features & IR_ASYNC_COPY && formats[from].bytes == formats[to].bytes;
}

void defer_store(ir_builder *b, copy_group *group, const pending_store *store)
{
    if (group->count == MAX_PENDING_COPIES)
        store_deferred(b, group);
    group->pending[group->count++] = *store;
}

void start_copy(ir_builder *b, copy_group *group, ir_value active, ir_address to, format to_format,
                guarded_address from, format from_format, int count)
{
    const int words = count * formats[to_format].bytes / ir_type_bytes(IR_U32);
    if (copies_directly(&b->limits, from_format, to_format)) {
        const bool some_idle = !ir_is_constant(active);
        if (some_idle)
            ir_if(b, active);
        ir_copy_async(b, from.guard, to, from.address, IR_U32, words);
        if (some_idle)
            ir_end_if(b);
        return;
    }
    pending_store store = {.active = active, .to = to, .width = words};
    const ir_value guard = ir_and(b, from.guard, active);
    if (from_format == to_format)
        ir_load_vector(b, guard, from.address, IR_U32, words, store.values);
    else
        load_elements(b, guard, from.address, from_format, count, store.values);
    defer_store(b, group, &store);
}

void close_copy_group(ir_builder *b, copy_group *group)
{
    if (ir_has(b, IR_ASYNC_COPY))
        ir_copy_commit(b);
    store_deferred(b, group);
}

void await_copies(ir_builder *b, int groups_left)
{
    if (ir_has(b, IR_ASYNC_COPY))
        ir_copy_wait(b, groups_left);
    ir_barrier(b);
}
