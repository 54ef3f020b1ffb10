#include "dispatch/launch/group_table.h"

int64_t count_listed_blocks(const bound_piece *p)
{
    const int64_t typical = count_tiles(&p->plan->kernel, &p->size);
    const int64_t tiles =
        p->problem->groups.rows ? p->arguments.whole_tiles : MAX(typical, p->plan->wave);
    return MIN(tiles, p->dev->caps.max_blocks);
}

static void bind_table(bound_piece *p)
{
    p->arguments.groups = p->scratch;
    p->arguments.batch = (uint32_t)p->problem->groups.count;
}

/* Meanwhile `whole_tiles` counts the tiles so far. */
static anyblasStatus_t bind_written_rows(bound_piece *p, step_launch *launch)
{
    const gemm_groups *groups = &p->problem->groups;
    const int64_t first = (int64_t)launch->turn * ROWS_PER_WRITE;
    const int64_t count = MIN(ROWS_PER_WRITE, groups->count + 1 - first);
    *launch->rows = (table_rows){p->scratch + (uint64_t)first * sizeof(listed_group),
                                 .bytes = (uint64_t)count * sizeof(listed_group)};
    for (int64_t i = 0; i < count; i++) {
        listed_group *row = &launch->rows->rows[i];
        if (first + i < groups->count)
            *row = groups->rows[first + i];
        row->first_tile = p->arguments.whole_tiles;
        const gemm_piece group = {
            {row->extent[SIDE_A], row->extent[SIDE_B]}, row->k, row->products, WHOLE_C};
        p->arguments.whole_tiles += (uint32_t)count_tiles(&p->plan->kernel, &group);
    }
    bind_table(p);
    launch->arguments = launch->rows;
    launch->grid = (step_grid){.blocks = 1};
    launch->repeats = first + count <= groups->count;
    return ANYBLAS_STATUS_SUCCESS;
}

static anyblasStatus_t bind_gathered_rows(bound_piece *p, step_launch *launch)
{
    const anyblasGroupSizes_t *s = p->problem->groups.sizes;
    for (int i = 0; i < GROUP_SIZES; i++) {
        p->arguments.size_lists[i] = (uintptr_t)size_list_of(s, i)->address;
        p->arguments.wide_lists |= (uint32_t)(size_list_of(s, i)->type == ANYBLAS_R_64I) << i;
    }
    p->arguments.listed_scalars =
        (uint32_t)((s->listsAlpha && p->problem->scalar[ALPHA].address) << ALPHA |
                   (s->listsBeta && p->problem->scalar[BETA].address) << BETA);
    bind_table(p);
    launch->grid = (step_grid){.blocks = 1};
    return ANYBLAS_STATUS_SUCCESS;
}

plan_step group_table_step(const gemm_problem *problem, const gemm_plan *plan)
{
    if (problem->groups.rows)
        return (plan_step){{.kind = KERNEL_WRITE_GROUPS}, bind_written_rows};
    plan_step step = {{.kind = KERNEL_GATHER_GROUPS}, bind_gathered_rows};
    for (int side = 0; side < SIDES; side++)
        step.spec.side[side] = (side_spec){.block = plan->kernel.side[side].block,
                                           .k_major = plan->kernel.side[side].k_major};
    return step;
}
