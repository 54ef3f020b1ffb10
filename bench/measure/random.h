/* Random numbers as a function of a seed and an index, so that threads need share no state. */
#ifndef BENCH_MEASURE_RANDOM_H
#define BENCH_MEASURE_RANDOM_H

#include "cli/support/gemm_type.h"

typedef enum {
    SEED_A = 1,
    SEED_B,
    SEED_VECTOR,
    SEED_SAMPLES,
    SEED_PROBLEMS,
    SEED_C,
    SEED_X,
    SEED_Y
} random_seed;

uint64_t random_bits(random_seed seed, int64_t index);

/* Uniform in [-1, 1], or for integers over all of i8, on all cores. */
void fill_random(scalar type, void *values, int64_t bytes, random_seed seed);

/* Uniform in [-scale, scale]. */
void fill_scaled_random(scalar type, void *values, int64_t bytes, random_seed seed, double scale);

#endif
