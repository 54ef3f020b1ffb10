/* Operations that wait for other threads. */
#include "operations.h"

static void open_barrier(thread_block *block)
{
    order_whole_block(block);
    for (subgroup *g = block->subgroups; g < block->subgroups + block->subgroup_count; g++) {
        g->is_at_barrier = false;
        g->next = block->barrier.at + 1;
    }
    block->barrier.arrived = 0;
}

/* The last subgroup to arrive moves the others past it. */
static step_outcome barrier(subgroup *g, const step *s)
{
    thread_block *block = g->block;
    if (g->is_at_barrier)
        return STEP_BLOCKED;
    if (!require_all_lanes(g, "divergent barrier"))
        return STEP_FAULTED;
    if (block->barrier.arrived > 0 && block->barrier.at != s)
        return report_fault(g, 0, "divergent barrier", "others wait at instruction %u",
                            step_number(g, block->barrier.at));
    block->barrier.at = s;
    g->is_at_barrier = true;
    if (++block->barrier.arrived < block->subgroup_count)
        return STEP_BLOCKED;
    open_barrier(block);
    return STEP_DONE;
}

/* The grid before has always finished, so this only lifts the ban on device memory. */
static step_outcome await_grid(subgroup *g, const step *s)
{
    (void)s;
    for (int lane = 0; lane < g->threads; lane++)
        g->may_touch_device[lane] |= is_active(g, lane);
    return STEP_DONE;
}

const operation_row barrier_operations[] = {
    {IR_BARRIER, EVERY_TYPE, barrier},
    {IR_AWAIT_GRID, EVERY_TYPE, await_grid},
    {0},
};
