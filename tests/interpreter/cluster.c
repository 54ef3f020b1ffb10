#include "tests/interpreter/cluster.h"
#include "base/numeric.h"
#include "tests/interpreter/mbarrier.h"
#include "tests/interpreter/shared_memory.h"
#include "tests/support/memory.h"

#include <stdlib.h>

static epoch *new_clock(const cluster *c)
{
    return host_array(c->agent_count, sizeof(epoch));
}

static void open_subgroup(thread_block *block, int index)
{
    const program *code = block->code;
    const uint32_t values = code->uses_warpgroups ? code->kernel.value_count : 0;
    block->subgroups[index] = (subgroup){
        .block = block,
        .registers = host_array(code->register_bytes, 1),
        .padded_lanes = code->padded_lanes,
        .index = index,
        .agent = block->first_agent + index,
        .first_thread = index * code->lanes,
        .threads = MIN(code->lanes, code->kernel.signature.threads - index * code->lanes),
        .clock = {.now = 1, .seen = new_clock(block->cluster)},
        .warpgroup.values = host_array(values, sizeof(wgmma_value)),
    };
}

static void close_subgroup(subgroup *g)
{
    free(g->registers);
    free(g->clock.seen);
    free(g->warpgroup.values);
    buffer_free(&g->copies);
    buffer_free(&g->stores.reads);
    buffer_free(&g->warpgroup.reads);
}

static void open_block(cluster *c, int rank)
{
    thread_block *block = &c->blocks[rank];
    block->code = c->code;
    block->cluster = c;
    block->first_agent = rank * (c->agent_count / c->block_count);
    block->subgroup_count = c->subgroup_count / c->block_count;
    block->subgroups = c->subgroups + rank * block->subgroup_count;
    block->visits = host_array(c->agent_count, sizeof *block->visits);
    shared_open(&block->shared, &c->code->kernel, block->subgroup_count);
    for (int i = 0; i < BLOCK_BARRIERS; i++)
        block->barriers[i].released = new_clock(c);
    for (int i = 0; i < block->subgroup_count; i++)
        open_subgroup(block, i);
}

static void close_block(thread_block *block)
{
    for (int i = 0; i < block->subgroup_count; i++)
        close_subgroup(&block->subgroups[i]);
    for (int i = 0; i < BLOCK_BARRIERS; i++)
        free(block->barriers[i].released);
    for (int i = 0; i < block->mbarrier_count; i++)
        mbarrier_close(&block->mbarriers[i]);
    shared_close(&block->shared);
    free(block->visits);
}

void cluster_open(cluster *c)
{
    const ir_signature *signature = &c->code->kernel.signature;
    const int subgroups = CEIL_DIV(signature->threads, c->code->lanes);
    c->block_count = MAX(signature->cluster_blocks, 1);
    c->subgroup_count = c->block_count * subgroups;
    c->agent_count = c->block_count * (subgroups + (c->code->uses_warpgroups ? MAX_MBARRIERS : 0));
    c->blocks = host_array(c->block_count, sizeof *c->blocks);
    c->subgroups = host_array(c->subgroup_count, sizeof *c->subgroups);
    c->barrier = (barrier_state){.released = new_clock(c)};
    for (int rank = 0; rank < c->block_count; rank++)
        open_block(c, rank);
}

void cluster_close(cluster *c)
{
    for (int rank = 0; rank < c->block_count; rank++)
        close_block(&c->blocks[rank]);
    free(c->barrier.released);
    free(c->subgroups);
    free(c->blocks);
}
