/* Random numbers as a function of a seed and an index, so that threads need share no state. */
#ifndef BASE_REFERENCE_RANDOM_H
#define BASE_REFERENCE_RANDOM_H

#include "base/gemm_type.h"

typedef enum {
    SEED_A = 1,
    SEED_B,
    SEED_VECTOR,
    SEED_SAMPLES,
    SEED_PROBLEMS,
    SEED_C,
    SEED_X,
    SEED_Y,
    SEED_BIAS
} random_seed;

uint64_t random_bits(random_seed seed, int64_t index);

/* Makes each part of the elements from `begin` to before `end` uniform in [-scale, scale]. An
 * integer's is 128 times as large, so a scale of 1 covers i8. */
void fill_uniform(const gemm_type *type, void *data, int64_t begin, int64_t end, random_seed seed,
                  double scale);

/* The i-th of `count` rising places below `size`, which is no less than `count`: both ends, and one
 * at random in each stretch between. Even steps could all fall on the same part of a tile. */
int64_t spread_place(int64_t i, int64_t count, int64_t size);

#endif
