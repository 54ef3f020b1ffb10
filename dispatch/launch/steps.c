#include "dispatch/launch/steps.h"

#include "base/error.h"
#include "dispatch/launch/folds.h"
#include "dispatch/launch/group_table.h"
#include "dispatch/launch/triangle_piece.h"
#include "dispatch/plan/kernel.h"
#include "dispatch/plan/pieces.h"

/* For a kernel that only moves the plan's workspace. */
static step_grid moving_grid(const bound_piece *p, int64_t blocks)
{
    return (step_grid){blocks,
                       (double)p->plan->workspace_bytes / (1e3 * p->dev->caps.memory_gb_per_s)};
}

/* Whether the piece before has left this one's part of the side in the workspace. */
static bool is_still_repacked(const bound_piece *p, int side)
{
    const gemm_shape *shape = &p->problem->shape;
    const gemm_piece *piece = &p->plan->piece;
    const bool stays = side == SIDE_B || piece->extent[SIDE_A] == shape->extent[SIDE_A];
    const bool is_first_use =
        p->start.extent[SIDE_A] == 0 && (side == SIDE_B || p->start.extent[SIDE_B] == 0);
    return stays && !is_first_use && piece->k == shape->k;
}

static anyblasStatus_t bind_repack(bound_piece *p, step_launch *launch)
{
    int64_t blocks[SIDES] = {0};
    for (int side = 0; side < SIDES; side++) {
        const repack_plan *to = &p->plan->repack[side];
        const bool k_major = p->problem->shape.layout[side].k_major;
        p->arguments.copy[side] = (copy_arguments){p->scratch + (uint64_t)to->offset,
                                                   (uint32_t)to->ld, (uint32_t)to->stride, k_major,
                                                   p->plan->kernel.side[side].k_major != k_major};
        if (to->is_needed && !is_still_repacked(p, side))
            blocks[side] = count_repack_blocks(&p->problem->shape, side, &p->size);
    }
    p->arguments.a_blocks = (uint32_t)blocks[SIDE_A];
    launch->grid = moving_grid(p, blocks[SIDE_A] + blocks[SIDE_B]);
    return ANYBLAS_STATUS_SUCCESS;
}

static void read_copies(bound_piece *p)
{
    for (int side = 0; side < SIDES; side++) {
        const copy_arguments *copy = &p->arguments.copy[side];
        if (p->plan->repack[side].is_needed) {
            p->arguments.matrix[side] = (matrix_arguments){copy->address, copy->ld, copy->stride};
            p->arguments.common.flags &= ~((uint32_t)A_IS_ARRAY << side);
        }
    }
}

static anyblasStatus_t encode_tma_maps(bound_piece *p)
{
    tma_layout maps[TMA_MAPS] = {0};
    kind_of(&p->plan->kernel)->bind(&p->plan->kernel, &p->arguments, maps);
    memset(p->arguments.map, 0, sizeof p->arguments.map);
    for (int i = 0; i < TMA_MAPS; i++)
        if (maps[i].address)
            TRY(p->dev->backend->encode_tma_map(p->dev, &maps[i], p->arguments.map[i]));
    return ANYBLAS_STATUS_SUCCESS;
}

static void bind_splits(bound_piece *p, int splits)
{
    uint32_t *flags = &p->arguments.common.flags;
    *flags = *flags % ONE_SPLIT + (uint32_t)splits * ONE_SPLIT;
}

static anyblasStatus_t bind_multiply(bound_piece *p, step_launch *launch)
{
    const gemm_plan *plan = p->plan;
    read_copies(p);
    if (plan->kernel.part != WHOLE_C)
        bind_triangle(p);
    if (plan->kernel.traits.reductions)
        bind_partial_results(p);
    const bool is_listed = plan->kernel.grouping == ANYBLAS_GROUPS_LISTED;
    const int64_t tiles = is_listed ? count_listed_blocks(p) : count_tiles(&plan->kernel, &p->size);
    const int64_t split_tiles = MIN(plan->split_tiles, tiles);
    const int splits = split_tiles > 0 ? usable_splits(&plan->kernel, p->size.k, plan->splits) : 0;
    bind_splits(p, splits);
    /* After a plan that repacks, the next kernel is likely to do so too, in small blocks. */
    p->arguments.common.flags |= plan->repack_bytes == 0 ? ADMITS_EARLY : 0U;
    p->arguments.whole_tiles = (uint32_t)(tiles - split_tiles);
    p->arguments.partials = p->scratch + (uint64_t)plan->repack_bytes;

    const device_caps *caps = &p->dev->caps;
    const kind_row *kind = kind_of(&plan->kernel);
    const int64_t work = tiles - split_tiles + split_tiles * splits;
    /* Blocks that share a unit take one item each. Were they persistent, one unit's could all have
     * a tile more than another's. */
    const int64_t most =
        plan->resident_blocks > 1 ? caps->max_blocks / MAX(1, plan->kernel.cluster) : plan->wave;
    launch->grid.blocks = kind->has_producer ? MIN(work, most) * plan->kernel.cluster : work;
    launch->grid.microseconds =
        caps->max_launch_us > 0
            ? rough_microseconds(caps, plan, tiles,
                                 plan->kernel.grouping ? typical_product(&p->problem->shape).k
                                                       : p->size.k)
            : 0;
    return kind->bind && tiles > 0 ? encode_tma_maps(p) : ANYBLAS_STATUS_SUCCESS;
}

static anyblasStatus_t bind_reduction(bound_piece *p, step_launch *launch)
{
    const gemm_plan *plan = p->plan;
    /* A short last piece may have had fewer splits than those before it. */
    if (plan->adds_to_partials)
        bind_splits(p, plan->splits);
    for (int side = 0; side < SIDES; side++)
        p->arguments.tile[side] = (uint32_t)plan->kernel.side[side].block;
    const int64_t split_tiles = MIN(plan->split_tiles, count_tiles(&plan->kernel, &p->size));
    const bool is_due = !plan->adds_to_partials || ends_k(p);
    launch->grid = moving_grid(p, is_due ? count_reduce_blocks(plan, split_tiles) : 0);
    return ANYBLAS_STATUS_SUCCESS;
}

int list_steps(const gemm_problem *problem, const gemm_plan *plan, plan_step steps[MAX_PLAN_STEPS])
{
    const gemm_shape *shape = &problem->shape;
    int count = 0;
    if (shape->grouping == ANYBLAS_GROUPS_LISTED)
        steps[count++] = group_table_step(problem, plan);
    if (plan->repack_bytes > 0)
        steps[count++] = (plan_step){specify_repack(shape), bind_repack};
    steps[count++] = (plan_step){plan->kernel, bind_multiply};
    if (plan->split_tiles > 0)
        steps[count++] = (plan_step){specify_reduction(shape, plan), bind_reduction};
    if (shape->traits.reductions)
        steps[count++] =
            (plan_step){{KERNEL_TOTALS, .output = real_format(shape->output)}, bind_fold};
    return count;
}
