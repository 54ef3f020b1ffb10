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

void get_group_sizes(const gemm_problem *p, int64_t sizes[GROUP_SIZES]);

/* Within these, a batch of pointer arrays is too small to deserve a launch and a tile of its own.
 */
typedef struct {
    int64_t k, products;
    double multiplies;
} group_limits;

/* They are 0 for a kind of product that is never listed. */
group_limits find_group_limits(anyblasHandle_t handle, const gemm_shape *shape);

/* A call may have thousands of groups, so the next three are inline. */

static inline bool is_worth_listing(const group_limits *most, const int64_t sizes[GROUP_SIZES],
                                    int64_t products)
{
    const int64_t k = sizes[SIDES], *ld = &sizes[SIDES + 1];
    return 0 < k && k <= most->k && 0 < products && products < most->products &&
           (ld[SIDE_A] | ld[SIDE_B] | ld[MATRIX_C]) <= MAX_LISTED_SIZE &&
           (double)sizes[SIDE_A] * (double)sizes[SIDE_B] * (double)(k * products) <
               most->multiplies;
}

/* False too if the group is empty, or over `most`. The kernel that gathers sizes judges likewise.
 */
static inline bool are_sound_sizes(const gemm_shape *shape, const int64_t sizes[GROUP_SIZES],
                                   int64_t most)
{
    const int64_t k = sizes[SIDES], *ld = &sizes[SIDES + 1];
    bool is_sound = 0 <= k && k <= most;
    for (int side = 0; side < SIDES; side++)
        is_sound &= 0 < sizes[side] && sizes[side] <= most;
    for (int which = 0; which <= MATRIX_SOURCE; which++) {
        const int side = which < SIDES ? which : SIDE_A;
        const int64_t run = which < SIDES && shape->layout[side].k_major ? k : sizes[side];
        is_sound &= run <= ld[which] && ld[which] <= (int64_t)UINT32_MAX;
    }
    return is_sound;
}

/* All but its scalars and its first tile. To return the row would take as long again. */
static inline void fill_row(listed_group *row, const int64_t sizes[GROUP_SIZES],
                            int64_t first_product, int64_t products)
{
    row->first_product = (uint32_t)first_product;
    row->products = (uint32_t)products;
    for (int side = 0; side < SIDES; side++)
        row->extent[side] = (uint32_t)sizes[side];
    row->k = (uint32_t)sizes[SIDES];
    for (int which = 0; which <= MATRIX_SOURCE; which++)
        row->ld[which] = (uint32_t)sizes[SIDES + 1 + which];
}

/* `first_product` is its place in the arrays. */
void append_group(buffer *rows, const gemm_problem *p, int64_t first_product);

/* All have the formats, operations and arrays of `like`. */
anyblasStatus_t add_listed_groups(anyblasHandle_t handle, task_list *tasks,
                                  const gemm_problem *like, const buffer *rows,
                                  anyblasAlgorithm_t *ran);

#endif
