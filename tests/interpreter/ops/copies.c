/* Asynchronous copies. Each lands as late as it may: at the wait that needs it. */
#include "tests/interpreter/operations.h"

enum { GUARD, DESTINATION, SOURCE }; /* the operands */
enum { MAX_COPY_BYTES = 16 };

typedef struct {
    unsigned char data[MAX_COPY_BYTES];
    uint32_t address;
    int bytes;
    int lane;
    uint32_t group; /* how many its lane had committed before it */
} pending_copy;

static bool start_lane_copy(subgroup *g, const step *s, int lane, int bytes)
{
    const uint32_t *guards = operand_lanes(g, s, GUARD);
    const uint32_t *destinations = operand_lanes(g, s, DESTINATION);
    const uint64_t *sources = operand_lanes(g, s, SOURCE);
    pending_copy copy = {.address = destinations[lane] + (uint32_t)s->in->offset,
                         .bytes = bytes,
                         .lane = lane,
                         .group = g->committed_groups[lane]};
    const device_address source = sources[lane] + (uint64_t)s->in->source_offset;
    if (!require_alignment(g, lane, source, bytes)) /* a GPU does, even if it reads nothing */
        return false;
    if (guards[lane]) {
        const unsigned char *from = device_access(g, lane, source, bytes);
        if (!from)
            return false;
        memcpy(copy.data, from, (size_t)bytes);
    }
    buffer_append(&g->copies, &copy, sizeof copy);
    if (g->copies.failed)
        report_fault(g, lane, "out of host memory", "too many copies are in flight");
    return !g->copies.failed && shared_begin_write(g, lane, copy.address, bytes);
}

static step_outcome copy_async(subgroup *g, const step *s)
{
    const int bytes = s->in->width * ir_type_bytes(s->in->type);
    for (int lane = 0; lane < g->threads; lane++)
        if (is_active(g, lane) && !start_lane_copy(g, s, lane, bytes))
            return STEP_FAULTED;
    return STEP_DONE;
}

static step_outcome copy_commit(subgroup *g, const step *s)
{
    (void)s;
    for (int lane = 0; lane < g->threads; lane++)
        g->committed_groups[lane] += is_active(g, lane);
    return STEP_DONE;
}

/* A copy that is not yet committed has age 0, and one in the newest group has age 1. */
static void land_copies(subgroup *g, uint32_t least_age)
{
    pending_copy *copies = (void *)g->copies.data;
    size_t kept = 0;
    for (size_t i = 0; i < g->copies.size / sizeof *copies; i++) {
        const pending_copy *copy = &copies[i];
        if (is_active(g, copy->lane) && g->committed_groups[copy->lane] - copy->group >= least_age)
            shared_finish_write(g, copy->address, copy->data, copy->bytes,
                                action_now(g, copy->lane));
        else
            copies[kept++] = *copy;
    }
    g->copies.size = kept * sizeof *copies;
}

static step_outcome copy_wait(subgroup *g, const step *s)
{
    land_copies(g, (uint32_t)s->in->offset + 1);
    return STEP_DONE;
}

/* Only those who wait for an mbarrier may use the bytes that landed before it. */
static step_outcome copy_arrive(subgroup *g, const step *s)
{
    action landing[MAX_LANES];
    if (!require_whole_warp(g))
        return STEP_FAULTED;
    for (int lane = 0; lane < g->threads; lane++)
        if (!mbarrier_arrive_later(g, lane, word_of(g, s, 0, lane), &landing[lane]))
            return STEP_FAULTED;
    const pending_copy *copies = (const void *)g->copies.data;
    for (size_t i = 0; i < g->copies.size / sizeof *copies; i++)
        shared_finish_write(g, copies[i].address, copies[i].data, copies[i].bytes,
                            landing[copies[i].lane]);
    g->copies.size = 0;
    return STEP_DONE;
}

void land_all_copies(subgroup *g)
{
    land_copies(g, 0);
}

const operation_row copy_operations[] = {
    {IR_COPY_ASYNC, EVERY_TYPE, copy_async},
    {IR_COPY_COMMIT, EVERY_TYPE, copy_commit},
    {IR_COPY_WAIT, EVERY_TYPE, copy_wait},
    {IR_COPY_ARRIVE, EVERY_TYPE, copy_arrive},
    {0},
};
