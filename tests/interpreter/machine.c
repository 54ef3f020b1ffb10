#include "tests/interpreter/machine.h"

#include "tests/interpreter/cluster.h"
#include "tests/interpreter/operations.h"

static const step *end_of(const program *code)
{
    return code->steps + code->kernel.instruction_count;
}

static void start_subgroup(subgroup *g)
{
    const program *code = g->block->code;
    memset(g->registers, POISON, code->register_bytes);
    const constant_register *constants = (const void *)code->constants.data;
    for (size_t i = 0; i < code->constants.size / sizeof *constants; i++)
        broadcast(g, g->registers + constants[i].place, constants[i].lane_bytes, constants[i].bits);

    g->next = code->steps;
    g->has_ended = false;
    g->loop_steps = 0;
    g->active_count = g->threads;
    for (int lane = 0; lane < g->threads; lane++)
        g->may_touch_device[lane] = !code->awaits_grid;
}

static void start_block(thread_block *block, uint32_t index)
{
    block->index = index;
    block->running = block->subgroup_count;
    order_whole_block(block); /* so the accesses of the block before race with nothing */
    shared_poison(&block->shared);
    for (int i = 0; i < block->subgroup_count; i++)
        start_subgroup(&block->subgroups[i]);
}

static bool end_subgroup(subgroup *g)
{
    land_all_copies(g);
    g->has_ended = true;
    g->block->running--;
    if (!g->block->code->uses_warpgroups)
        return true;
    leave_cluster(g);
    if (!require_no_reads(g, &g->stores.reads) || !require_no_reads(g, &g->warpgroup.reads))
        return false;
    return g->block->running > 0 || (require_visits_over(g) && require_warpgroups_agreed(g->block));
}

/* Runs until the subgroup ends, blocks or faults. */
static step_outcome take_turn(subgroup *g, bool *moved)
{
    for (const step *end = end_of(g->block->code); g->next != end; *moved = true) {
        const step *s = g->current = g->next++;
        const step_outcome outcome = s->run(g, s);
        if (outcome != STEP_DONE) {
            g->next = s;
            return outcome;
        }
    }
    *moved = true;
    return end_subgroup(g) ? STEP_DONE : STEP_FAULTED;
}

static bool run_subgroups(cluster *c)
{
    for (;;) {
        bool moved = false;
        const subgroup *blocked = NULL;
        for (subgroup *g = c->subgroups; g < c->subgroups + c->subgroup_count; g++) {
            const step_outcome outcome = g->has_ended ? STEP_DONE : take_turn(g, &moved);
            if (outcome == STEP_FAULTED)
                return false;
            if (outcome == STEP_BLOCKED && !blocked)
                blocked = g;
        }
        if (!blocked)
            return true;
        if (!moved) {
            report_deadlock(blocked);
            return false;
        }
    }
}

static bool run_cluster(cluster *c, uint32_t first_block)
{
    /* Such kernels have much state and few blocks, so it is not worth reusing. */
    if (first_block > 0 && c->code->uses_warpgroups) {
        cluster_close(c);
        cluster_open(c);
    }
    for (int rank = 0; rank < c->block_count; rank++)
        start_block(&c->blocks[rank], first_block + (uint32_t)rank);
    return run_subgroups(c);
}

anyblasStatus_t run_grid(const program *code, address_space *memory, uint32_t blocks,
                         const void *arguments)
{
    cluster c = {.code = code, .memory = memory, .arguments = arguments, .grid_blocks = blocks};
    cluster_open(&c);
    uint32_t done = 0;
    while (done < blocks && run_cluster(&c, done))
        done += (uint32_t)c.block_count;
    cluster_close(&c);
    return done == blocks ? ANYBLAS_STATUS_SUCCESS : ANYBLAS_STATUS_EXECUTION_FAILED;
}
