/* An algorithm that tuning chose, and the other shapes that may borrow it. */
#ifndef DISPATCH_TUNE_CHOICE_H
#define DISPATCH_TUNE_CHOICE_H

#include "dispatch/cache/plans.h"

typedef struct {
    gemm_shape key;
    anyblasAlgorithm_t algorithm;
    gemm_plan plan;
    /* What a tuning file says of it. A time of 0 is unknown. */
    anyblasGemmProblem_t problem;
    int64_t nanoseconds, untuned_nanoseconds;
    /* Where it was loaded from; zeros if it was measured. */
    uint64_t file;
    int line;
} tuned_choice;

gemm_shape tuning_key_of(const gemm_shape *shape);

/* Sets the key, the algorithm and the plan, or says why the algorithm cannot run the shape. */
anyblasStatus_t plan_tuned_choice(const gemm_shape *shape, const device_caps *caps,
                                  const anyblasAlgorithm_t *algorithm, tuned_choice *choice);

/* The choice most like the key, of those that differ only in their finish and a little in n. NULL
 * if there is none. */
const tuned_choice *find_lender(const tuned_choice *choices, int count, const gemm_shape *key);

/* Plans the lender's algorithm for the key, and says whether it should serve. */
bool borrow_choice(const tuned_choice *lender, const gemm_shape *key, plan_cache *untuned,
                   const device_caps *caps, tuned_choice *borrowed);

#endif
