/* Loops over all cores. */
#ifndef BENCH_MEASURE_PARALLEL_H
#define BENCH_MEASURE_PARALLEL_H

#include <stdint.h>

typedef void range_task(void *context, int64_t begin, int64_t end);

int core_count(void);

/* Runs `task` on disjoint ranges that cover [0, count), and waits. `item_cost` is roughly the
 * number of values that one item touches: a cheap loop is not worth a thread. */
void parallel_for(int64_t count, int64_t item_cost, range_task *task, void *context);

/* Runs `task` on [i, i + 1) for each i below `threads`, each on a thread of its own, and waits. */
void run_on_threads(int threads, range_task *task, void *context);

#endif
