/* A running block. Each of its subgroups runs on its own until it blocks, and executes every
 * instruction for all its lanes at once. */
#ifndef INTERPRETER_MACHINE_H
#define INTERPRETER_MACHINE_H

#include "address_space.h"
#include "ordering.h"
#include "program.h"
#include "shared_memory.h"

typedef struct thread_block thread_block;

struct subgroup {
    thread_block *block;
    unsigned char *registers;
    int padded_lanes;
    int index;
    int first_thread;
    int threads; /* fewer than the lanes in a block's last subgroup */

    const step *current, *next;
    int64_t loop_steps;
    int active_count;
    const step *resumes_at[MAX_LANES]; /* NULL while the lane is active */

    subgroup_clock clock;
    bool is_at_barrier;
    bool may_touch_device[MAX_LANES];

    buffer copies; /* those in flight, oldest first */
    uint32_t committed_groups[MAX_LANES];
};

struct thread_block {
    const program *code;
    address_space *memory;
    const unsigned char *arguments;
    uint32_t index, grid_blocks;
    subgroup *subgroups;
    int subgroup_count;
    shared_memory shared;

    struct {
        const step *at;
        int arrived;
        epoch *released; /* for each subgroup */
    } barrier;
};

/* Runs the blocks in order, one at a time. */
anyblasStatus_t run_grid(const program *code, address_space *memory, uint32_t blocks,
                         const void *arguments);

static inline bool is_active(const subgroup *g, int lane)
{
    return !g->resumes_at[lane];
}

static inline uint32_t step_number(const subgroup *g, const step *s)
{
    return (uint32_t)(s - g->block->code->steps);
}

/* Sets the message that the launch fails with. The arguments may include the old message. */
__attribute__((cold, format(printf, 4, 5))) step_outcome
report_fault(const subgroup *g, int lane, const char *kind, const char *format, ...);

/* For instructions that need every lane. Reports the first that is absent. */
bool require_all_lanes(const subgroup *g, const char *kind);
/* The same for those that also need exactly 32. */
bool require_whole_warp(const subgroup *g);

/* Reports where each subgroup is, when `stuck` and all the others that are left are blocked. */
void report_deadlock(const subgroup *stuck);

#endif
