/* Barriers in shared memory that count arrivals and bytes. Their state is kept here instead.
 *
 * Bytes are counted as soon as their copy starts. That hides no mistake, since whoever signals or
 * awaits an mbarrier must be ordered so that no other schedule would find it in another phase. */
#ifndef TESTS_INTERPRETER_MBARRIER_H
#define TESTS_INTERPRETER_MBARRIER_H

#include "tests/interpreter/state.h"

void mbarrier_close(mbarrier *m);

/* Counts the bytes of a copy into `target`, and gives the action in which they land. */
bool mbarrier_deliver(subgroup *g, int lane, thread_block *target, uint32_t address, int bytes,
                      action *landing);

/* The same for an arrival that waits for a lane's copies. */
bool mbarrier_arrive_later(subgroup *g, int lane, uint32_t address, action *landing);

/* For the subgroup that ends its block: nothing may still be on its way there. */
bool require_visits_over(const subgroup *g);

#endif
