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

#include "tests/interpreter/state.h"

void clock_release(subgroup *g, epoch *meeting);
void clock_acquire(subgroup *g, const epoch *meeting);

/* Puts all that the block has done before all that it will do. */
void order_whole_block(thread_block *block);

#endif
