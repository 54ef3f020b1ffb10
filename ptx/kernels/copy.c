#include "copy.h"

static void store_pending(ir_builder *b, copy_group *group)
{
    for (int i = 0; i < group->count; i++)
        ir_store_vector(b, group->pending[i].active, group->pending[i].to, group->pending[i].width,
                        group->pending[i].values);
    group->count = 0;
}

void start_copy(ir_builder *b, copy_group *group, ir_value active, ir_address to,
                guarded_address from, int width)
{
    if (ir_has(b, IR_ASYNC_COPY)) {
        const bool some_idle = !ir_is_constant(active);
        if (some_idle)
            ir_if(b, active);
        ir_copy_async(b, from.guard, to, from.address, IR_F32, width);
        if (some_idle)
            ir_end_if(b);
        return;
    }
    if (group->count == MAX_PENDING_COPIES)
        store_pending(b, group);
    group->pending[group->count].active = active;
    group->pending[group->count].to = to;
    group->pending[group->count].width = width;
    ir_load_vector(b, ir_and(b, from.guard, active), from.address, IR_F32, width,
                   group->pending[group->count++].values);
}

void close_copy_group(ir_builder *b, copy_group *group)
{
    if (ir_has(b, IR_ASYNC_COPY))
        ir_copy_commit(b);
    store_pending(b, group);
}

void await_copies(ir_builder *b, int groups_left)
{
    if (ir_has(b, IR_ASYNC_COPY))
        ir_copy_wait(b, groups_left);
    ir_barrier(b);
}
