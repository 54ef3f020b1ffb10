/* Ifs and loops. A lane that skips ahead is parked until its subgroup gets there. When no lane is
 * left active, the subgroup jumps to the nearest step at which one is parked. */
#include "tests/interpreter/operations.h"

#include <inttypes.h>

static const step *partner_of(const subgroup *g, const step *s)
{
    return &g->block->code->steps[s->partner];
}

static void resume_lanes(subgroup *g, const step *at)
{
    for (int lane = 0; lane < g->threads; lane++) {
        if (g->resumes_at[lane] == at) {
            g->resumes_at[lane] = NULL;
            g->active_count++;
        }
    }
}

static void jump_to_parked_lanes(subgroup *g)
{
    g->next = g->resumes_at[0];
    for (int lane = 1; lane < g->threads; lane++)
        if (g->resumes_at[lane] < g->next)
            g->next = g->resumes_at[lane];
    resume_lanes(g, g->next);
}

/* Parks the active lanes whose condition is `value`, or all of them if there are no conditions. */
static step_outcome park(subgroup *g, const uint32_t *conditions, bool value, const step *until)
{
    for (int lane = 0; lane < g->threads; lane++) {
        if (is_active(g, lane) && (!conditions || conditions[lane] == value)) {
            g->resumes_at[lane] = until;
            g->active_count--;
        }
    }
    if (g->active_count == 0)
        jump_to_parked_lanes(g);
    return STEP_DONE;
}

static step_outcome begin_if(subgroup *g, const step *s)
{
    const step *closer = partner_of(g, s);
    return park(g, operand_lanes(g, s, 0), false, closer + (closer->in->opcode == IR_ELSE));
}

static step_outcome begin_else(subgroup *g, const step *s)
{
    return park(g, NULL, true, partner_of(g, s));
}

static step_outcome end_if(subgroup *g, const step *s)
{
    if (g->active_count < g->threads)
        resume_lanes(g, s);
    return STEP_DONE;
}

/* Each trip is charged its whole body, so that a long loop runs away no slower than a short one. */
static step_outcome begin_trip(subgroup *g, const step *s)
{
    const int64_t limit = g->block->code->max_loop_steps;
    g->loop_steps += partner_of(g, s) - s;
    if (g->loop_steps <= limit)
        return STEP_DONE;
    int lane = 0;
    while (!is_active(g, lane))
        lane++;
    return report_fault(g, lane, "runaway loop", "still looping after %" PRId64 " instructions",
                        limit);
}

static step_outcome break_if(subgroup *g, const step *s)
{
    const step *loop_end = partner_of(g, partner_of(g, s));
    return park(g, operand_lanes(g, s, 0), true, loop_end + 1);
}

static step_outcome end_trip(subgroup *g, const step *s)
{
    g->next = partner_of(g, s);
    return STEP_DONE;
}

const operation_row control_operations[] = {
    {IR_IF, EVERY_TYPE, begin_if},
    {IR_ELSE, EVERY_TYPE, begin_else},
    {IR_END_IF, EVERY_TYPE, end_if},
    {IR_LOOP, EVERY_TYPE, begin_trip},
    {IR_BREAK_IF, EVERY_TYPE, break_if},
    {IR_END_LOOP, EVERY_TYPE, end_trip},
    {0},
};
