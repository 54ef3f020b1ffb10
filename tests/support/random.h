/* Seeded random numbers, the same on every machine. */
#ifndef TESTS_SUPPORT_RANDOM_H
#define TESTS_SUPPORT_RANDOM_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint64_t state;
} random_source;

/* Whether ANYBLAS_TEST_FULL=1 asks for every combination in place of a sample. */
bool testing_in_full(void);

/* ANYBLAS_TEST_SEED, or 0. It moves every random shape, sample and matrix. */
uint64_t test_seed(void);

/* Different `stream`s give unrelated numbers. */
random_source random_start(uint64_t stream);

/* From `low` to `high`, both included. */
int random_between(random_source *source, int low, int high);

/* In [-1, 1), with all 24 bits in use. */
float random_float(random_source *source);

#endif
