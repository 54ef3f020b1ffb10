#include "machine.h"
#include "numeric.h"

void clock_release(subgroup *g, epoch *meeting)
{
    for (int i = 0; i < g->block->subgroup_count; i++)
        meeting[i] = MAX(meeting[i], g->clock.seen[i]);
    meeting[g->index] = g->clock.now++;
}

void clock_acquire(subgroup *g, const epoch *meeting)
{
    epoch least = UINT32_MAX;
    for (int i = 0; i < g->block->subgroup_count; i++) {
        g->clock.seen[i] = MAX(g->clock.seen[i], meeting[i]);
        least = MIN(least, g->clock.seen[i]);
    }
    g->clock.settled = least;
}

void order_whole_block(thread_block *block)
{
    for (int i = 0; i < block->subgroup_count; i++)
        clock_release(&block->subgroups[i], block->barrier.released);
    for (int i = 0; i < block->subgroup_count; i++)
        clock_acquire(&block->subgroups[i], block->barrier.released);
}
