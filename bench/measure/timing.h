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

/* A sample is one replay of a CUDA graph of calls or, on Vulkan, a batch of calls. A device time
 * that a result already has is taken as an estimate, which saves a trial run and its graph. */
void time_on_device(workload *work, const timing_plan *plan, const entrant *entrants, int count);

/* The same for any calls. */
typedef struct {
    const rig *rig;
    int sets;
    /* Queues so many calls, each on the set after the last one's. */
    bool (*queue)(void *context, const entrant *e, int calls);
    void *context;
} call_source;

void time_calls(const call_source *source, const timing_plan *plan, const entrant *entrants,
                int count);

/* Runs anyblas once on the first set. The time includes the launch, but not loading a kernel. */
bool time_one_call(workload *work, double *device_us);

/* Needs the device times, to keep the queue from filling. */
void time_on_host(workload *work, outcome sides[SIDE_COUNT]);

/* Work that is done when its call returns, as the CPU's is. */
typedef struct {
    int sets;
    bool (*run)(void *context, int set);
    void *context;
} blocking_call;

/* The host's clock gives what the result holds as its device time. */
void time_by_clock(const blocking_call *call, const timing_plan *plan, outcome *result);

#endif
