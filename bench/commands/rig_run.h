/* How a run on a device starts, stops and counts what went wrong. */
#ifndef BENCH_COMMANDS_RIG_RUN_H
#define BENCH_COMMANDS_RIG_RUN_H

#include "bench/measure/workload.h"

/* Opens a rig for `run`, and returns its answer; or says why it cannot, and returns false. */
bool run_with_rig(const rig_options *options, bool json, bool (*run)(rig *r, const void *context),
                  const void *context);

/* False, with a message, if one of the `failed` results lost the device. */
bool can_go_on(rig *r, int failed);

typedef struct {
    int wrong, failed;
} trouble_count;

/* Also explains it. */
void count_trouble(trouble_count *count, const char *subject, const char *who,
                   const outcome *result);

/* Ends a table, or a JSON document and its last array. Returns whether there were none. */
bool end_with_troubles(trouble_count count, bool json);

#endif
