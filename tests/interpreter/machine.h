/* A running cluster, which for most kernels is one block. Each of its subgroups runs on its own
 * until it blocks, and executes every instruction for all its lanes at once. */
#ifndef TESTS_INTERPRETER_MACHINE_H
#define TESTS_INTERPRETER_MACHINE_H

#include "tests/interpreter/address_space.h"
#include "tests/interpreter/mbarrier.h"
#include "tests/interpreter/ordering.h"
#include "tests/interpreter/program.h"
#include "tests/interpreter/shared_memory.h"

typedef struct thread_block thread_block;
typedef struct cluster cluster;

enum { BLOCK_BARRIERS = 16 };

typedef struct {
    const step *at; /* where the last subgroup arrived */
    int arrived;    /* in subgroups */
    action opened;
    epoch *released;
} barrier_state;

/* What a value that wgmma sums into or reads has been through. */
typedef struct {
    uint32_t group;  /* of the last wgmma on it, from 1 */
    uint32_t fences; /* how many had passed when another instruction last used it */
} wgmma_value;

struct subgroup {
    thread_block *block;
    unsigned char *registers;
    int padded_lanes;
    int index, agent;
    int first_thread;
    int threads; /* fewer than the lanes in a block's last subgroup */

    const step *current, *next;
    bool has_ended;
    int64_t loop_steps;
    int active_count;
    const step *resumes_at[MAX_LANES]; /* NULL while the lane is active */

    subgroup_clock clock;
    const barrier_state *waits_at;
    bool may_touch_device[MAX_LANES];

    buffer copies; /* those in flight, oldest first */
    uint32_t committed_groups[MAX_LANES];

    struct {
        buffer reads; /* of pending_read */
        uint32_t committed[MAX_LANES];
    } stores;

    struct {
        buffer reads;
        uint32_t committed, finished, fences;
        wgmma_value *values; /* by value id */
        uint64_t trace;      /* a hash of what it has done that its whole warpgroup must do */
        int registers;       /* for each thread; 0 until it is set */
    } warpgroup;
};

struct thread_block {
    const program *code;
    cluster *cluster;
    uint32_t index;
    int first_agent; /* its subgroups, then its mbarriers */
    subgroup *subgroups;
    int subgroup_count, running;
    shared_memory shared;

    barrier_state barriers[BLOCK_BARRIERS]; /* the whole block's, then the teams' */
    mbarrier mbarriers[MAX_MBARRIERS];
    int mbarrier_count;
    action *visits; /* for each agent, the last that the block must outlive */
};

struct cluster {
    const program *code;
    address_space *memory;
    const unsigned char *arguments;
    uint32_t grid_blocks;

    thread_block *blocks;
    subgroup *subgroups; /* of every block */
    int block_count, subgroup_count, agent_count;
    barrier_state barrier;
};

/* Gives a cluster whose first four fields are set everything else, and takes it away. */
void cluster_open(cluster *c);
void cluster_close(cluster *c);

/* Runs the clusters in order, one at a time. */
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

static inline action action_now(const subgroup *g, int lane)
{
    return (action){g->clock.now, step_number(g, g->current), (uint16_t)g->agent, (uint16_t)lane};
}

static inline bool is_unordered(const subgroup *g, int lane, const action *earlier)
{
    if (earlier->when <= g->clock.seen[earlier->agent])
        return false;
    return earlier->when == NEVER || earlier->agent != g->agent || earlier->lane != lane ||
           lane == SEVERAL_LANES;
}

/* Sets the message that the launch fails with. The arguments may include the old message. */
__attribute__((cold, format(printf, 4, 5))) step_outcome
report_fault(const subgroup *g, int lane, const char *kind, const char *format, ...);

typedef struct {
    char text[96];
} description;

/* Who it was, as `g` would put it. */
description describe_agent(const subgroup *g, const action *e);

/* For instructions that need every lane. Reports the first that is absent. */
bool require_all_lanes(const subgroup *g, const char *kind);
/* The same for those that also need exactly 32. */
bool require_whole_warp(const subgroup *g);

/* Reports where each subgroup is, when `stuck` and all the others that are left are blocked. */
void report_deadlock(const subgroup *stuck);

#endif
