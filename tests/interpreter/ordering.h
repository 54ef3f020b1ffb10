/* Which accesses happen before which, as vector clocks with an entry for each agent of a cluster. A
 * race is therefore found whatever order the subgroups ran in. The lanes of one subgroup are not
 * ordered among themselves, except by the same means.
 *
 * An agent is a subgroup, or an mbarrier, which stands for the TMA loads that signal it.
 *
 * A thing that threads meet at keeps an epoch for each agent. Arriving there is a release, and
 * getting past it is an acquire. */
#ifndef TESTS_INTERPRETER_ORDERING_H
#define TESTS_INTERPRETER_ORDERING_H

#include <stdint.h>

struct subgroup;
struct thread_block;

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

void clock_release(struct subgroup *g, epoch *meeting);
void clock_acquire(struct subgroup *g, const epoch *meeting);

/* Puts all that the block has done before all that it will do. */
void order_whole_block(struct thread_block *block);

#endif
