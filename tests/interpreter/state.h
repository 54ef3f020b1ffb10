/* The state of a running cluster, which for most kernels is one block. */
#ifndef TESTS_INTERPRETER_STATE_H
#define TESTS_INTERPRETER_STATE_H

#include "tests/interpreter/address_space.h"
#include "tests/interpreter/step.h"

typedef struct thread_block thread_block;
typedef struct cluster cluster;

/* Counts a subgroup's releases, or an mbarrier's phases. Nothing happens in epoch 0. */
typedef uint32_t epoch;

#define NEVER UINT32_MAX

enum { SEVERAL_LANES = UINT16_MAX };

typedef struct {
    epoch when;
    uint32_t step;
    uint16_t agent, lane;
} action;

typedef struct {
    epoch now;
    epoch *seen;   /* for each agent, its last epoch that is wholly in this subgroup's past */
    epoch settled; /* the least of those of the block's subgroups */
} subgroup_clock;

enum { MAX_MBARRIERS = 64 };

typedef struct {
    uint32_t address;
    int agent;
    action made;
    int arrivals; /* that each phase needs */
    uint32_t phase;
    int missing_arrivals, missing_bytes;
    epoch *arriving, *released; /* by this phase, and by the last */
} mbarrier;

/* Not 0, so that an address made without `shared_base` goes wrong. */
enum { SHARED_BASE = 1024 };

typedef struct {
    unsigned char *bytes;
    uint32_t size;
    int cell_shift; /* history is kept for cells as small as the kernel's narrowest access */
    uint32_t cell_count;
    struct cell *cells;
    action *reads; /* the last of each cell, by each subgroup in turn, and then by another block */
} shared_memory;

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

/* NULL if there is none. */
static inline mbarrier *mbarrier_at(thread_block *block, uint32_t address)
{
    for (int i = 0; i < block->mbarrier_count; i++)
        if (block->mbarriers[i].address == address)
            return &block->mbarriers[i];
    return NULL;
}

#endif
