/* The scratch memory of a formula's sums and maxima. A piece's blocks each leave partial results
 * there, and other launches fold them into the totals. */
#ifndef DISPATCH_PLAN_TOTALS_H
#define DISPATCH_PLAN_TOTALS_H

#include "dispatch/plan/plan.h"

/* Of one reduction, in one piece: `kept` values for each slot, and `slots` for each product. Groups
 * along n share one run of slots. */
typedef struct {
    int64_t kept, slots, products;
    int slot_rows; /* of the side that is reduced */
} partial_results;

partial_results count_partial_results(const gemm_plan *plan, const formula_operand *operand,
                                      const gemm_piece *size);

/* Offsets in the scratch. */
typedef struct {
    int64_t partials;
    int64_t by_group; /* groups along n: the partial results, once each has one slot */
    int64_t running;  /* the pieces' totals so far; 0 where the operand itself holds them */
} totals_place;

/* Returns the bytes that all take. */
int64_t place_totals(const gemm_problem *problem, const gemm_plan *plan,
                     totals_place places[FORMULA_OPERANDS]);

/* What is left of the workspace for the rest of the plan. */
int64_t workspace_beside_totals(int64_t workspace_bytes);

/* Cuts the plan's piece until they fit, and adds them to its scratch. */
anyblasStatus_t plan_totals(const gemm_problem *problem, const device_caps *caps, gemm_plan *plan);

#endif
