/* Shared memory as TMA copies, wgmma and mbarriers use it. */
#include "tests/interpreter/shared_history.h"
#include "tests/interpreter/shared_memory.h"

unsigned char *shared_fill(subgroup *g, int lane, const thread_block *target, uint32_t address,
                           int bytes, action landing)
{
    unsigned char *to = record_write(g, lane, target, address, bytes, landing);
    const cell_range range = cells_at(&target->shared, address, bytes);
    for (uint32_t at = range.first; to && at < range.end; at++)
        target->shared.cells[at].fenced = 0;
    return to;
}

bool shared_reserve(subgroup *g, int lane, uint32_t address, int bytes)
{
    if (!shared_require_valid(g, lane, address, bytes))
        return false;
    const shared_memory *shared = &g->block->shared;
    const action *last = &shared->cells[cells_at(shared, address, bytes).first].write;
    const bool shares_cell = /* with the mbarrier beside it */
        last->when == NEVER && g->block->code->steps[last->step].in->opcode == IR_MBARRIER_INIT;
    return shares_cell || shared_begin_write(g, lane, address, bytes);
}

void shared_fence(subgroup *g)
{
    const shared_memory *shared = &g->block->shared;
    for (cell *c = shared->cells; c < shared->cells + shared->cell_count; c++) {
        if (c->fenced != NEVER || c->write.when == NEVER)
            continue;
        if (c->write.when <= g->clock.seen[c->write.agent])
            c->fencers |= 1U << g->index % 32;
        if (c->write.agent == g->agent && is_active(g, c->write.lane))
            c->fenced = g->clock.now;
    }
}

static bool may_read_asynchronously(const subgroup *g, int lane, uint32_t at)
{
    const cell *history = &g->block->shared.cells[at];
    action fence = history->write;
    if (is_unordered(g, lane, &history->write)) {
        report_race_with_write(g, lane, g->block, at, "reads");
        return false;
    }
    fence.when = history->fenced;
    if (history->fencers >> g->index % 32 & 1 || !is_unordered(g, lane, &fence))
        return true;
    const description who = describe_agent(g, &fence);
    report_fault(g, lane, "missing fence",
                 "it reads shared offset %u, which %s wrote at instruction %u, with no %s",
                 at << g->block->shared.cell_shift, who.text, fence.step,
                 fence.when == NEVER ? "async_fence since" : "barrier since its async_fence");
    return false;
}

const unsigned char *shared_begin_read(subgroup *g, buffer *reads, const pending_read *read)
{
    const shared_memory *shared = &g->block->shared;
    const int lane = read->start.lane;
    if (!shared_require_valid(g, lane, read->address, read->bytes))
        return NULL;
    const cell_range range = cells_at(shared, read->address, read->bytes);
    for (uint32_t at = range.first; at < range.end; at++) {
        if (!may_read_asynchronously(g, lane, at))
            return NULL;
        shared->cells[at].readers++;
    }
    buffer_append(reads, read, sizeof *read);
    if (!reads->failed)
        return shared->bytes + (read->address - SHARED_BASE);
    report_fault(g, lane, "out of host memory", "too many reads are in flight");
    return NULL;
}

static void finish_read(const subgroup *g, const pending_read *read)
{
    const shared_memory *shared = &g->block->shared;
    const cell_range range = cells_at(shared, read->address, read->bytes);
    action end = read->start;
    end.when = g->clock.now;
    for (uint32_t at = range.first; at < range.end; at++) {
        shared->cells[at].readers--;
        record_read(g, end, at);
    }
}

void shared_finish_reads(subgroup *g, buffer *reads, int lane, uint32_t last_group)
{
    pending_read *all = (void *)reads->data;
    size_t kept = 0;
    for (size_t i = 0; i < reads->size / sizeof *all; i++) {
        if (all[i].start.lane == lane && all[i].group <= last_group)
            finish_read(g, &all[i]);
        else
            all[kept++] = all[i];
    }
    reads->size = kept * sizeof *all;
}

bool require_no_reads(const subgroup *g, const buffer *reads)
{
    if (reads->size == 0)
        return true;
    const pending_read *read = (const void *)reads->data;
    report_fault(g, read->start.lane, "early exit",
                 "it ends while instruction %u (%s) is still reading shared memory",
                 read->start.step,
                 ir_opcode_rules[g->block->code->steps[read->start.step].in->opcode].name);
    return false;
}
