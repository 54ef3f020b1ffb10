/* Listed groups: products with sizes of their own, which share a launch by way of a table. */
#ifndef BLAS_GEMM_LISTED_H
#define BLAS_GEMM_LISTED_H

#include "blas/gemm/checks.h"
#include "dispatch/launch/call.h"

/* Checks the lists, and makes the call's own sizes fit to stand for the groups'. */
anyblasStatus_t take_group_sizes(gemm_call *call, const anyblasGroupSizes_t *sizes);

static inline bool lists_scalar(const gemm_problem *p, int which)
{
    return p->groups.sizes &&
           (which == ALPHA ? p->groups.sizes->listsAlpha : p->groups.sizes->listsBeta);
}

/* Whether the host must see them: to check their memory, or to keep launches within limits. */
bool must_read_sizes(const device *dev);

/* Appends a listed_group for each that has work. It waits for the stream. */
anyblasStatus_t read_group_sizes(anyblasHandle_t handle, const gemm_call *call, buffer *rows);

/* Whether a checked batch of pointer arrays is too small to deserve a launch and a tile of its own.
 */
bool is_worth_listing(anyblasHandle_t handle, const gemm_problem *p);

/* Gives a checked problem other sizes. False if it is then empty, or they are unsound or over
 * `most`: the kernel that gathers sizes judges likewise. */
bool resize_group(gemm_problem *p, const int64_t sizes[GROUP_SIZES], int64_t most);

/* `first_product` is its place in the arrays. */
void append_group(buffer *rows, const gemm_problem *p, int64_t first_product);

/* All have the formats, operations and arrays of `like`. */
anyblasStatus_t add_listed_groups(anyblasHandle_t handle, task_list *tasks,
                                  const gemm_problem *like, const buffer *rows,
                                  anyblasAlgorithm_t *ran);

#endif
