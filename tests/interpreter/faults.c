#include "tests/interpreter/faults.h"
#include "base/error.h"
#include "tests/interpreter/lanes.h"
#include "tests/interpreter/tensor_core.h"

#include <stdarg.h>
#include <stdio.h>

step_outcome report_fault(const subgroup *g, int lane, const char *kind, const char *format, ...)
{
    char details[768];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(details, sizeof details, format, arguments);
    va_end(arguments);

    const ir_instruction *in = g->current->in;
    const bool has_type = in->type != IR_VOID;
    error_set("kernel %s, block %u, thread %d, instruction %u (%s%s%s): %s: %s",
              g->block->code->kernel.signature.name, g->block->index,
              g->first_thread + (lane == SEVERAL_LANES ? 0 : lane), step_number(g, g->current),
              ir_opcode_rules[in->opcode].name, has_type ? " " : "",
              has_type ? ir_type_name(in->type) : "", kind, details);
    return STEP_FAULTED;
}

description describe_agent(const subgroup *g, const action *e)
{
    const cluster *c = g->block->cluster;
    const thread_block *block = &c->blocks[e->agent / (c->agent_count / c->block_count)];
    const int index = e->agent - block->first_agent, first = index * c->code->lanes;
    char of_block[24] = "";
    description d;
    if (block != g->block)
        snprintf(of_block, sizeof of_block, " of block %u", block->index);
    if (index >= block->subgroup_count)
        snprintf(d.text, sizeof d.text, "a load in phase %u of the mbarrier at offset %u%s",
                 e->when - 1, block->mbarriers[index - block->subgroup_count].address - SHARED_BASE,
                 of_block);
    else if (e->lane == SEVERAL_LANES)
        snprintf(d.text, sizeof d.text, "several of threads %d to %d%s", first,
                 first + block->subgroups[index].threads - 1, of_block);
    else
        snprintf(d.text, sizeof d.text, "thread %d%s", first + e->lane, of_block);
    return d;
}

bool require_all_lanes(const subgroup *g, const char *kind)
{
    if (g->active_count == g->threads)
        return true;
    int absent = 0;
    while (is_active(g, absent))
        absent++;
    report_fault(g, absent, kind, "it is not there with the rest of its subgroup");
    return false;
}

bool require_whole_warp(const subgroup *g)
{
    if (g->threads == WARP_LANES)
        return require_all_lanes(g, "divergent warp");
    report_fault(g, 0, "partial warp", "its subgroup has %d threads", g->threads);
    return false;
}

bool require_uniform(const subgroup *g, const step *s, int operand, uint64_t *value)
{
    const int bytes = lane_bytes(operand_type(g, s, operand));
    *value = get_lane(operand_lanes(g, s, operand), 0, bytes);
    for (int lane = 1; lane < g->threads; lane++) {
        if (get_lane(operand_lanes(g, s, operand), lane, bytes) != *value) {
            report_fault(g, lane, "divergent warp", "operand %d differs from lane 0's", operand);
            return false;
        }
    }
    return true;
}

static void describe_mbarrier(buffer *text, const subgroup *g)
{
    int lane = 0;
    while (!is_active(g, lane))
        lane++;
    const mbarrier *m = mbarrier_at(g->block, word_of(g, g->next, 0, lane));
    buffer_printf(text, " on offset %u, whose phase %u lacks %d arrivals and %d bytes",
                  m->address - SHARED_BASE, m->phase, m->missing_arrivals, m->missing_bytes);
}

/* Describes neighbouring subgroups that are all at the same step. */
static void describe_run(buffer *text, const subgroup *first, const subgroup *last)
{
    buffer_printf(text, "%s", text->size > 0 ? "; " : "");
    if (first->index == 0 && first->block->cluster->block_count > 1)
        buffer_printf(text, "in block %u, ", first->block->index);
    buffer_printf(text, "threads %d to %d ", first->first_thread,
                  last->first_thread + last->threads - 1);
    if (first->has_ended) {
        buffer_printf(text, "have ended");
        return;
    }
    const ir_opcode opcode = first->next->in->opcode;
    buffer_printf(text, "wait at instruction %u (%s)", step_number(first, first->next),
                  ir_opcode_rules[opcode].name);
    if (opcode == IR_MBARRIER_WAIT)
        describe_mbarrier(text, first);
}

void report_deadlock(const subgroup *stuck)
{
    const subgroup *first = stuck->block->cluster->subgroups;
    const subgroup *end = first + stuck->block->cluster->subgroup_count;
    buffer text = {0};
    for (const subgroup *g = first; g < end; g++) {
        if (g + 1 == end || g[1].block != g->block || g[1].next != g->next) {
            describe_run(&text, first, g);
            first = g + 1;
        }
    }
    report_fault(stuck, 0, "deadlock", "%s", text.data ? text.data : "");
    buffer_free(&text);
}
