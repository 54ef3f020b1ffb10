/* Device and host time per call. Each function times the sides whose result is right, in turns,
 * and marks them as failed if it cannot. */
#ifndef BENCH_TIMING_H
#define BENCH_TIMING_H

#include "workload.h"

typedef struct {
    int repeats;      /* samples per side, up to MAX_REPEATS; the median counts */
    double sample_us; /* a sample holds enough calls to take about this long */
    double cutoff_us; /* if not 0, a call that proves slower than this is sampled only once */
} timing_plan;

extern const timing_plan careful_timing; /* for figures to report */
extern const timing_plan quick_timing;   /* for ranking many algorithms */

/* A sample is one replay of a CUDA graph of calls or, on Vulkan, a batch of calls. */
void time_on_device(workload *work, const timing_plan *plan, outcome sides[SIDE_COUNT]);

/* Needs the device times, to keep the queue from filling. */
void time_on_host(workload *work, outcome sides[SIDE_COUNT]);

#endif
