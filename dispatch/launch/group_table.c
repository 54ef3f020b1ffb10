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

/* Fills in as many of the table's rows as it may in this turn, and returns their bytes. Meanwhile
 * `whole_tiles` counts the tiles so far. */
static size_t take_rows(bound_piece *p, step_launch *launch, int most, listed_group *rows,
                        device_address *to)
{
    const gemm_groups *groups = &p->problem->groups;
    const side_spec *side = p->plan->kernel.side;
    const int64_t first = (int64_t)launch->turn * most,
                  count = MIN(most, groups->count + 1 - first);
    for (int64_t i = 0; i < count; i++) {
        listed_group *row = &rows[i];
        *row = first + i < groups->count ? groups->rows[first + i] : (listed_group){0};
        row->first_tile = p->arguments.whole_tiles;
        p->arguments.whole_tiles += CEIL_DIV(row->extent[SIDE_A], (uint32_t)side[SIDE_A].block) *
                                    CEIL_DIV(row->extent[SIDE_B], (uint32_t)side[SIDE_B].block) *
                                    row->products;
    }
    bind_table(p);
    launch->repeats = first + count <= groups->count;
    *to = p->scratch + (uint64_t)first * sizeof *rows;
    return (size_t)count * sizeof *rows;
}

/* One copy takes what would be the arguments of many launches. */
static anyblasStatus_t upload_rows(bound_piece *p, step_launch *launch)
{
    listed_group rows[QUICK_UPLOAD_BYTES / sizeof(listed_group)];
    device_address to = 0;
    copy_layout layout = one_run(take_rows(p, launch, COUNT_OF(rows), rows, &to));
    layout.may_return_early = true;
    return p->dev->backend->upload_runs(p->dev, p->stream, to, rows, &layout);
}

static anyblasStatus_t bind_written_rows(bound_piece *p, step_launch *launch)
{
    /* A graph would read the host's memory each time that it ran. */
    if (p->dev->backend->has_quick_uploads && !is_capturing(p->dev, p->stream))
        return upload_rows(p, launch);
    table_rows *table = launch->rows;
    *table = (table_rows){0};
    table->bytes = take_rows(p, launch, ROWS_PER_WRITE, table->rows, &table->to);
    launch->arguments = table;
    launch->grid = (step_grid){.blocks = 1};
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
