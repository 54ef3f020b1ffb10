/* A sum's error grows as the root of the number of terms that one thread adds in a row. Where that
 * would be too many, even with slices and splits, a plan cuts k into pieces. A formula or a group
 * needs the whole sum, so its kernel sums in runs instead. */
#ifndef DISPATCH_PLAN_LONG_SUMS_H
#define DISPATCH_PLAN_LONG_SUMS_H

#include "dispatch/plan/plan.h"

/* The most of k that a block should take into one sum: all, or whole steps. */
int64_t find_run_k(const gemm_shape *shape, const kernel_spec *kernel);

bool needs_runs(const gemm_shape *shape);

/* The most of k that one block may take. */
int64_t accurate_k(const gemm_shape *shape, const kernel_spec *kernel);

/* Pieces that meet in C are each scaled by alpha, and rounded at the size of beta * C. So wherever
 * the workspace has room, this makes them meet in partial tiles. */
void keep_pieces_out_of_c(const gemm_problem *problem, const device_caps *caps, gemm_plan *plan);

#endif
