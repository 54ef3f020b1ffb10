/* Operations that wait for other threads. */
#include "tests/interpreter/operations.h"
#include "tests/interpreter/tensor_core.h"

static void open_barrier(cluster *c, barrier_state *b)
{
    for (subgroup *g = c->subgroups; g < c->subgroups + c->subgroup_count; g++) {
        if (g->waits_at == b) {
            clock_acquire(g, b->released);
            g->waits_at = NULL;
            g->next = g->current + 1;
        }
    }
    b->arrived = 0;
}

/* The last subgroup to arrive moves the others past it. */
static step_outcome meet(subgroup *g, const step *s, barrier_state *b, int subgroups)
{
    const action arrival = action_now(g, SEVERAL_LANES);
    clock_release(g, b->released);
    g->waits_at = b;
    b->at = s;
    if (++b->arrived < subgroups)
        return STEP_BLOCKED;
    b->opened = arrival;
    open_barrier(g->block->cluster, b);
    return STEP_DONE;
}

static step_outcome barrier(subgroup *g, const step *s)
{
    barrier_state *b = &g->block->barriers[0];
    if (g->waits_at)
        return STEP_BLOCKED;
    if (!require_all_lanes(g, "divergent barrier"))
        return STEP_FAULTED;
    if (b->arrived > 0 && b->at != s)
        return report_fault(g, 0, "divergent barrier", "others wait at instruction %u",
                            step_number(g, b->at));
    return meet(g, s, b, g->block->subgroup_count);
}

static step_outcome team_barrier(subgroup *g, const step *s)
{
    const int threads = s->in->offset;
    uint64_t number = 0;
    if (g->waits_at)
        return STEP_BLOCKED;
    if (!require_whole_warp(g) || !require_uniform(g, s, 0, &number))
        return STEP_FAULTED;
    if (number < 1 || number >= BLOCK_BARRIERS || threads < 1 || threads % WARP_LANES != 0)
        return report_fault(g, 0, "bad barrier", "number %u, for %d threads", (unsigned)number,
                            threads);
    barrier_state *b = &g->block->barriers[number];
    if (b->arrived > 0 && b->at->in->offset != threads)
        return report_fault(g, 0, "divergent barrier", "others wait for %d threads",
                            b->at->in->offset);
    if (is_unordered(g, 0, &b->opened))
        return report_fault(g, 0, "race", "another team may still be at barrier %u",
                            (unsigned)number);
    return meet(g, s, b, threads / WARP_LANES);
}

static int count_running(const cluster *c)
{
    int running = 0;
    for (int rank = 0; rank < c->block_count; rank++)
        running += c->blocks[rank].running;
    return running;
}

static step_outcome cluster_barrier(subgroup *g, const step *s)
{
    cluster *c = g->block->cluster;
    if (g->waits_at)
        return STEP_BLOCKED;
    if (!require_all_lanes(g, "divergent barrier"))
        return STEP_FAULTED;
    return meet(g, s, &c->barrier, count_running(c));
}

void leave_cluster(subgroup *g)
{
    cluster *c = g->block->cluster;
    clock_release(g, c->barrier.released);
    if (c->barrier.arrived == count_running(c))
        open_barrier(c, &c->barrier);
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
    {IR_TEAM_BARRIER, EVERY_TYPE, team_barrier},
    {IR_CLUSTER_BARRIER, EVERY_TYPE, cluster_barrier},
    {IR_AWAIT_GRID, EVERY_TYPE, await_grid},
    {0},
};
