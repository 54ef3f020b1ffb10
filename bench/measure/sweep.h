/* Finds the best of a shape's algorithms: each is checked and timed briefly, and then the first
 * choice, its nearest rivals and cuBLAS are timed with care, in turns. */
#ifndef BENCH_MEASURE_SWEEP_H
#define BENCH_MEASURE_SWEEP_H

#include "bench/measure/workload.h"

typedef struct {
    anyblasAlgorithm_t algorithm;
    outcome brief;
    double final_us; /* 0 unless it was timed in the final */
    bool wholly_checked;
} candidate;

/* Its most careful time; 0 if it has none. */
static inline double candidate_us(const candidate *c)
{
    return c->final_us > 0 ? c->final_us : c->brief.device_us;
}

typedef struct {
    candidate *at; /* the first choice, then the rest */
    int count;
} candidate_list;

/* `sides` gets the first choice's and cuBLAS's outcomes in the final. Both stop early if the device
 * is lost. The second times nothing, and checks all of C for every algorithm. */
void sweep_algorithms(workload *work, candidate_list list, outcome sides[SIDE_COUNT]);
void check_algorithms(workload *work, candidate_list list, outcome sides[SIDE_COUNT]);

/* The fastest in the final, or NULL if none was timed. All of its C was checked. */
const candidate *winner_of(candidate_list list);

#endif
