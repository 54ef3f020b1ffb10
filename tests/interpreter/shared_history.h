/* What shared memory remembers, for the files that implement it. */
#ifndef TESTS_INTERPRETER_SHARED_HISTORY_H
#define TESTS_INTERPRETER_SHARED_HISTORY_H

#include "base/numeric.h"
#include "tests/interpreter/faults.h"

typedef struct cell {
    action write;      /* at NEVER while a copy is in flight, and under an mbarrier */
    epoch latest_read; /* by any subgroup, which saves most writes a look at each one's */
    epoch fenced;      /* when the writer's async_fence followed; 0 if none is needed */
    uint32_t fencers;  /* a bit for each subgroup that made an async_fence once it saw the write */
    uint32_t readers;  /* TMA stores and wgmmas that are reading it */
} cell;

/* The cells from `first` up to `end`. */
typedef struct {
    uint32_t first, end;
} cell_range;

static inline cell_range cells_at(const shared_memory *shared, uint32_t address, int bytes)
{
    const uint32_t offset = address - SHARED_BASE, last = offset + (uint32_t)bytes - 1;
    return (cell_range){offset >> shared->cell_shift, (last >> shared->cell_shift) + 1};
}

static inline action *reads_by(const shared_memory *shared, int subgroup_index)
{
    return shared->reads + (size_t)subgroup_index * shared->cell_count;
}

static inline void record_read(const subgroup *g, action read, uint32_t at)
{
    const shared_memory *shared = &g->block->shared;
    action *last = &reads_by(shared, g->index)[at];
    shared->cells[at].latest_read = MAX(shared->cells[at].latest_read, read.when);
    const bool has_company = last->when > g->clock.seen[g->agent] && last->lane != read.lane;
    *last = (action){read.when, read.step, read.agent, has_company ? SEVERAL_LANES : read.lane};
}

/* Checks that `g` may write the bytes of `target`, and records `write` as having done so. */
unsigned char *record_write(subgroup *g, int lane, const thread_block *target, uint32_t address,
                            int bytes, action write);

/* Each is about cell `at` of `target`. */
void report_race_with_write(const subgroup *g, int lane, const thread_block *target, uint32_t at,
                            const char *deed);
void report_race_with_read(const subgroup *g, int lane, const thread_block *target, uint32_t at,
                           const action *read);
void report_race_with_reader(const subgroup *g, int lane, const thread_block *target, uint32_t at);

#endif
