/* Few rows of choices, in which every value of each factor meets every value of each other one. */
#ifndef TESTS_SUPPORT_ROUTINES_PAIRWISE_H
#define TESTS_SUPPORT_ROUTINES_PAIRWISE_H

#include "tests/support/random.h"

enum { MAX_FACTORS = 20, MAX_VALUES = 10 };

typedef struct {
    int of[MAX_FACTORS];
} choices;

typedef struct {
    choices values; /* how many each factor has; 0 counts as 1 */
    bool met[MAX_FACTORS][MAX_VALUES][MAX_FACTORS][MAX_VALUES];
} pairwise;

/* `p` starts zeroed but for its values. Returns false once all pairs have met. */
bool pairwise_next(pairwise *p, random_source *source, choices *row);

#endif
