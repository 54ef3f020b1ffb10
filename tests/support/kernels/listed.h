/* Picks an algorithm out of a selector's list, whatever the cost model prefers. */
#ifndef TESTS_SUPPORT_KERNELS_LISTED_H
#define TESTS_SUPPORT_KERNELS_LISTED_H

#include "tests/support/gemm/run.h"

typedef bool likeness(const anyblasAlgorithm_t *listed, const anyblasAlgorithm_t *wanted);

/* Replaces `wanted` by the best algorithm that is like it, if there is one. A NULL target stands
 * for `handle`'s device. */
bool find_listed(const char *target, const anyblasGemmProblem_t *problem, likeness *is_like,
                 anyblasAlgorithm_t *wanted);

/* Pins the best algorithm of a kind on `handle`. If there is none, it unpins and returns false. */
bool pin_kind(const gemm_case *c, anyblasKernelKind_t kind);

#endif
