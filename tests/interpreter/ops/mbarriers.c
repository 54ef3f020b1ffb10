#include "tests/interpreter/operations.h"
#include "tests/support/memory.h"

#include <stdlib.h>

enum { GUARD, ADDRESS, RANK }; /* the operands of expect and arrive */
enum { MBARRIER_BYTES = 8, MAX_COUNT = (1 << 20) - 1 };

void mbarrier_close(mbarrier *m)
{
    free(m->arriving);
    free(m->released);
}

static step_outcome init_in_lane(subgroup *g, const step *s, int lane)
{
    thread_block *block = g->block;
    const uint32_t address = word_of(g, s, 0, lane);
    const int arrivals = s->in->offset;
    if (arrivals < 1 || arrivals > MAX_COUNT)
        return report_fault(g, lane, "bad mbarrier", "it cannot count %d arrivals", arrivals);
    if (mbarrier_at(block, address))
        return report_fault(g, lane, "bad mbarrier", "there is one at offset %u already",
                            address - SHARED_BASE);
    if (block->mbarrier_count == MAX_MBARRIERS)
        return report_fault(g, lane, "bad mbarrier", "the interpreter allows %d", MAX_MBARRIERS);
    if (!shared_reserve(g, lane, address, MBARRIER_BYTES))
        return STEP_FAULTED;
    const int slot = block->mbarrier_count++;
    block->mbarriers[slot] = (mbarrier){
        .address = address,
        .agent = block->first_agent + block->subgroup_count + slot,
        .made = action_now(g, lane),
        .arrivals = arrivals,
        .missing_arrivals = arrivals,
        .arriving = host_array(block->cluster->agent_count, sizeof(epoch)),
        .released = host_array(block->cluster->agent_count, sizeof(epoch)),
    };
    return STEP_DONE;
}

/* These two give NULL after reporting a fault. */

static mbarrier *find(const subgroup *g, int lane, thread_block *target, uint32_t address)
{
    mbarrier *m = mbarrier_at(target, address);
    if (target->running == 0)
        report_fault(g, lane, "early exit", "block %u has ended", target->index);
    else if (!m)
        report_fault(g, lane, "bad mbarrier", "block %u has none at offset %u", target->index,
                     address - SHARED_BASE);
    else if (is_unordered(g, lane, &m->made))
        report_fault(g, lane, "race",
                     "block %u made the mbarrier at offset %u, with no barrier since",
                     target->index, address - SHARED_BASE);
    else
        return m;
    return NULL;
}

static mbarrier *find_to_signal(const subgroup *g, int lane, thread_block *target, uint32_t address)
{
    mbarrier *m = find(g, lane, target, address);
    if (!m || g->clock.seen[m->agent] == m->phase)
        return m;
    report_fault(
        g, lane, "race",
        "it signals the mbarrier at offset %u of block %u, whose phase %u may not have ended",
        address - SHARED_BASE, target->index, m->phase - 1);
    return NULL;
}

static step_outcome count_down(subgroup *g, int lane, mbarrier *m, int arrivals, int bytes)
{
    m->missing_arrivals -= arrivals;
    m->missing_bytes -= bytes;
    if (m->missing_arrivals < 0 || abs(m->missing_bytes) > MAX_COUNT)
        return report_fault(g, lane, "bad mbarrier", "phase %u would lack %d arrivals and %d bytes",
                            m->phase, m->missing_arrivals, m->missing_bytes);
    clock_release(g, m->arriving);
    if (m->missing_arrivals == 0 && m->missing_bytes == 0) {
        m->arriving[m->agent] = ++m->phase;
        m->missing_arrivals = m->arrivals;
        memcpy(m->released, m->arriving, (size_t)g->block->cluster->agent_count * sizeof(epoch));
    }
    return STEP_DONE;
}

bool mbarrier_deliver(subgroup *g, int lane, thread_block *target, uint32_t address, int bytes,
                      action *landing)
{
    mbarrier *m = find_to_signal(g, lane, target, address);
    if (!m)
        return false;
    *landing = (action){m->phase + 1, step_number(g, g->current), (uint16_t)m->agent, 0};
    target->visits[m->agent] = *landing;
    return count_down(g, lane, m, 0, bytes) == STEP_DONE;
}

static step_outcome expect_in_lane(subgroup *g, const step *s, int lane)
{
    if (!word_of(g, s, GUARD, lane))
        return STEP_DONE;
    mbarrier *m = find_to_signal(g, lane, g->block, word_of(g, s, ADDRESS, lane));
    return m ? count_down(g, lane, m, 1, -s->in->offset) : STEP_FAULTED;
}

static step_outcome local_arrive_in_lane(subgroup *g, const step *s, int lane)
{
    if (!word_of(g, s, GUARD, lane))
        return STEP_DONE;
    mbarrier *m = find_to_signal(g, lane, g->block, word_of(g, s, ADDRESS, lane));
    return m ? count_down(g, lane, m, 1, 0) : STEP_FAULTED;
}

bool mbarrier_arrive_later(subgroup *g, int lane, uint32_t address, action *landing)
{
    return mbarrier_deliver(g, lane, g->block, address, 0, landing) &&
           count_down(g, lane, mbarrier_at(g->block, address), 1, 0) == STEP_DONE;
}

/* An arrival, or bytes that count as copied. */
static step_outcome signal_in_lane(subgroup *g, const step *s, int lane)
{
    const cluster *c = g->block->cluster;
    const uint32_t rank = word_of(g, s, RANK, lane);
    if (!word_of(g, s, GUARD, lane))
        return STEP_DONE;
    if (rank >= (uint32_t)c->block_count)
        return report_fault(g, lane, "out of bounds", "rank %u in a cluster of %d", rank,
                            c->block_count);
    thread_block *target = &c->blocks[rank];
    mbarrier *m = find_to_signal(g, lane, target, word_of(g, s, ADDRESS, lane));
    if (target != g->block)
        target->visits[g->agent] = action_now(g, lane);
    const bool arrives = s->in->opcode == IR_MBARRIER_ARRIVE;
    return m ? count_down(g, lane, m, arrives, s->in->offset) : STEP_FAULTED;
}

static step_outcome wait_in_lane(subgroup *g, const step *s, int lane)
{
    const uint32_t address = word_of(g, s, 0, lane), parity = word_of(g, s, 1, lane);
    const mbarrier *m = find(g, lane, g->block, address);
    if (!m)
        return STEP_FAULTED;
    if (parity > 1)
        return report_fault(g, lane, "bad mbarrier", "%u is not a parity", parity);
    if (m->phase % 2 == parity)
        return STEP_BLOCKED;
    const epoch known = g->clock.seen[m->agent];
    if (known + 1 < m->phase)
        return report_fault(g, lane, "race",
                            "the mbarrier at offset %u may be in any phase from %u to %u",
                            address - SHARED_BASE, known, m->phase);
    if (known < m->phase)
        clock_acquire(g, m->released);
    return STEP_DONE;
}

static bool is_known_to(const thread_block *block, const action *e)
{
    for (int i = 0; i < block->subgroup_count; i++)
        if (e->when <= block->subgroups[i].clock.seen[e->agent])
            return true;
    return false;
}

bool require_visits_over(const subgroup *g)
{
    const thread_block *block = g->block;
    for (const action *e = block->visits; e < block->visits + block->cluster->agent_count; e++) {
        if (!is_known_to(block, e)) {
            const description who = describe_agent(g, e);
            report_fault(g, 0, "early exit",
                         "the block ends, and has not waited for %s at instruction %u", who.text,
                         e->step);
            return false;
        }
    }
    return true;
}

IN_EACH_LANE(mbarrier_init, init_in_lane)
IN_EACH_LANE(mbarrier_expect, expect_in_lane)
IN_EACH_LANE(mbarrier_signal, signal_in_lane)
IN_EACH_LANE(local_arrive, local_arrive_in_lane)
IN_EACH_LANE(mbarrier_wait, wait_in_lane)

const operation_row mbarrier_operations[] = {
    {IR_MBARRIER_INIT, EVERY_TYPE, mbarrier_init},
    {IR_MBARRIER_EXPECT, EVERY_TYPE, mbarrier_expect},
    {IR_MBARRIER_ARRIVE, EVERY_TYPE, mbarrier_signal},
    {IR_MBARRIER_COMPLETE, EVERY_TYPE, mbarrier_signal},
    {IR_LOCAL_ARRIVE, EVERY_TYPE, local_arrive},
    {IR_MBARRIER_WAIT, EVERY_TYPE, mbarrier_wait},
    {0},
};
