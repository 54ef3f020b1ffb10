/* Device and host time per call. Those whose result is right are timed, in turns, and are marked as
 * failed if they cannot be. */
#ifndef BENCH_MEASURE_TIMING_H
#define BENCH_MEASURE_TIMING_H

#include "bench/measure/workload.h"

typedef struct {
    int repeats;      /* samples of each, up to MAX_REPEATS; the median counts */
    double sample_us; /* a sample holds enough calls to take about this long */
} timing_plan;

extern const timing_plan careful_timing; /* for figures to report */
extern const timing_plan quick_timing;   /* for ranking many algorithms */

typedef struct {
    side who;
    const anyblasAlgorithm_t *algorithm; /* anyblas's from then on; NULL for the selector's */
    outcome *result;
} entrant;

/* The calls that are timed. Each takes the set of operands after the last one's. */
typedef struct {
    const rig *rig;
    bool (*call)(void *context, const entrant *e, int set);
    void *context;
    int sets, next_set;
} call_source;

/* A sample is one replay of a CUDA graph of calls or, on Vulkan, a batch of calls. A device time
 * that a result already has is taken as an estimate, which saves a trial run and its graph. */
void time_calls(call_source *source, const timing_plan *plan, const entrant *entrants, int count);

/* Needs the device times, to keep the queue from filling. The algorithm stays as it is pinned. */
void time_queueing(call_source *source, const entrant sides[SIDE_COUNT]);

/* For work that is done when its call returns, as the CPU's is. The host's clock gives what the
 * results hold as their device times. */
void time_by_clock(call_source *source, const timing_plan *plan, const entrant *entrants,
                   int count);

/* The rest time a workload's products. */

void time_on_device(workload *work, const timing_plan *plan, const entrant *entrants, int count);
void time_on_host(workload *work, const entrant sides[SIDE_COUNT]);

/* Poisons the part, and runs anyblas once on the first set. The time includes the launch, but not
 * loading a kernel. */
bool time_one_call(workload *work, const excerpt *part, double *device_us);

#endif
