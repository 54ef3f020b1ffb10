#include "error.h"
#include "machine.h"
#include "tensor_core.h"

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
              g->block->code->kernel.signature.name, g->block->index, g->first_thread + lane,
              step_number(g, g->current), ir_opcode_rules[in->opcode].name, has_type ? " " : "",
              has_type ? ir_type_name(in->type) : "", kind, details);
    return STEP_FAULTED;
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

/* Describes neighbouring subgroups that are all at the same step. */
static void describe_run(buffer *text, const subgroup *first, const subgroup *last)
{
    buffer_printf(text, "%sthreads %d to %d ", text->size > 0 ? "; " : "", first->first_thread,
                  last->first_thread + last->threads - 1);
    const uint32_t at = step_number(first, first->next);
    if (at == first->block->code->kernel.instruction_count)
        buffer_printf(text, "have ended");
    else
        buffer_printf(text, "wait at instruction %u (%s)", at,
                      ir_opcode_rules[first->next->in->opcode].name);
}

void report_deadlock(const subgroup *stuck)
{
    const subgroup *first = stuck->block->subgroups;
    const subgroup *end = first + stuck->block->subgroup_count;
    buffer text = {0};
    for (const subgroup *g = first; g < end; g++) {
        if (g + 1 == end || g[1].next != g->next) {
            describe_run(&text, first, g);
            first = g + 1;
        }
    }
    report_fault(stuck, 0, "deadlock", "%s", text.data ? text.data : "");
    buffer_free(&text);
}
