/* Compares results with long double references, which share no code with the library. */
#ifndef TESTS_SUPPORT_ROUTINES_JUDGE_H
#define TESTS_SUPPORT_ROUTINES_JUDGE_H

#include "tests/support/routines/case.h"

#include <math.h>

/* Neither part of a product is larger than the product of its factors' sizes. */
static inline long double size_of(number x)
{
    return fabsl(creall(x)) + fabsl(cimagl(x));
}

/* The first element that the call was given. */
number scalar_of(const routine_run *run, role which);

/* r u / (1 - r u): the most that r roundings, in the type that the routine sums in, change a value
 * by, as a share of it. */
long double relative_error(const routine_run *run, int64_t roundings);

/* The most that each part of a sum may err by, in any order, if each term meets so many roundings
 * in real arithmetic. `magnitude` is the sum of the terms' sizes. */
long double sum_bound(const routine_run *run, int64_t roundings, long double magnitude);

typedef struct {
    number value;
    long double bound;
} estimate;

/* `value` must be within the bound, or be what a number that is rounds to in the array's type. */
void judge_value(const routine_run *run, role which, cell at, number value, estimate expected,
                 routine_outcome *got);

/* The same for what the call left in the cell. */
void judge_cell(const routine_run *run, role which, cell at, estimate expected,
                routine_outcome *got);

/* Each takes some of the operations, for a case that is not empty. */
void judge_map(const routine_run *run, routine_outcome *got);
void judge_norm(const routine_run *run, routine_outcome *got);
void judge_product(const routine_run *run, routine_outcome *got);

/* iamax and iamin, empty or not. */
void judge_place(const routine_run *run, routine_outcome *got);

#endif
