#include "tests/interpreter/ordering.h"
#include "base/numeric.h"

static void merge(const subgroup *g, epoch *into, const epoch *from)
{
    for (int i = 0, count = g->block->cluster->agent_count; i < count; i++)
        into[i] = MAX(into[i], from[i]);
}

void clock_release(subgroup *g, epoch *meeting)
{
    merge(g, meeting, g->clock.seen);
    meeting[g->agent] = g->clock.now++;
}

void clock_acquire(subgroup *g, const epoch *meeting)
{
    merge(g, g->clock.seen, meeting);
    epoch least = NEVER;
    for (int i = 0; i < g->block->subgroup_count; i++)
        least = MIN(least, g->clock.seen[g->block->first_agent + i]);
    g->clock.settled = least;
}

void order_whole_block(thread_block *block)
{
    for (int i = 0; i < block->subgroup_count; i++)
        clock_release(&block->subgroups[i], block->barriers[0].released);
    for (int i = 0; i < block->subgroup_count; i++)
        clock_acquire(&block->subgroups[i], block->barriers[0].released);
}
