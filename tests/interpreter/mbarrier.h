/* Barriers in shared memory that count arrivals and bytes. Their state is kept here instead.
 *
 * Bytes are counted as soon as their copy starts. That hides no mistake, since whoever signals or
 * awaits an mbarrier must be ordered so that no other schedule would find it in another phase. */
#ifndef TESTS_INTERPRETER_MBARRIER_H
#define TESTS_INTERPRETER_MBARRIER_H

#include "tests/interpreter/ordering.h"
#include "tests/interpreter/program.h"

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

void mbarrier_close(mbarrier *m);

/* NULL if there is none. */
mbarrier *mbarrier_at(struct thread_block *block, uint32_t address);

/* Counts the bytes of a copy into `target`, and gives the action in which they land. */
bool mbarrier_deliver(subgroup *g, int lane, struct thread_block *target, uint32_t address,
                      int bytes, action *landing);

/* The same for an arrival that waits for a lane's copies. */
bool mbarrier_arrive_later(subgroup *g, int lane, uint32_t address, action *landing);

/* For the subgroup that ends its block: nothing may still be on its way there. */
bool require_visits_over(const subgroup *g);

#endif
