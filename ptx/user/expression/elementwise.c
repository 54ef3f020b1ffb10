#include "ptx/user/expression/elementwise.h"

#include "ptx/user/expression/groups.h"

/* Groups that are a block's width apart. */
static void compute_groups(ir_builder *b, const tensor_expression *e, ir_value first, int count,
                           int width)
{
    group_list list = {e, count, width, .in_vectors = true};
    if (!open_groups(b, &list))
        return;
    for (int group = 0; group < count; group++) {
        element_group *g = &list.group[group];
        g->inside = ir_bool(true);
        g->index = ir_add(b, first, ir_u32((int64_t)group * width * ELEMENTWISE_THREADS));
        for (int i = 0; i < width; i++) {
            if (i > 0 && groups_keep_to_a_row(e->shape, width)) {
                memcpy(g->at[i], g->at[0], sizeof g->at[0]);
                g->at[i][0] = ir_add(b, g->at[0][0], ir_u32(i));
            } else {
                find_coordinates(b, e->shape, 0, ir_add(b, g->index, ir_u32(i)), g->at[i]);
            }
        }
    }
    compute_in_groups(b, &list, 0, count, e->result);
    for (int group = 0; group < count; group++)
        store_group(b, &list, group, ir_bool(true));
    close_groups(&list);
}

/* With many inputs, fewer groups at a time keep the loads within the registers. */
static void compute_whole_block(ir_builder *b, const tensor_expression *e, ir_value start)
{
    const int width = widest_group(e->shape);
    const int groups = e->shape->inputs > 4 ? 1 : 2;
    const ir_value first = ir_fma(b, ir_thread_index(b), ir_u32(width), start);
    const ir_range pass = ir_for(b, ir_u32(0), ir_u32(ELEMENTWISE_BLOCK_ELEMENTS),
                                 ir_u32((int64_t)groups * width * ELEMENTWISE_THREADS));
    compute_groups(b, e, ir_add(b, first, pass.index), groups, width);
    ir_end_for(b, pass);
}

static void compute_one_by_one(ir_builder *b, const tensor_expression *e, ir_value start,
                               ir_value elements)
{
    const ir_value end = ir_min(b, ir_add(b, start, ir_u32(ELEMENTWISE_BLOCK_ELEMENTS)), elements);
    const ir_range element =
        ir_for(b, ir_add(b, start, ir_thread_index(b)), end, ir_u32(ELEMENTWISE_THREADS));
    compute_groups(b, e, element.index, 1, 1);
    ir_end_for(b, element);
}

void generate_elementwise(ir_builder *b, const tensor_expression *e)
{
    const ir_value block = find_own_block(b);
    const ir_value start = ir_mul(b, block, ir_u32(ELEMENTWISE_BLOCK_ELEMENTS));
    const ir_value elements = size_in_kernel(b, e->shape, IR_U32, count_from_axis(e->shape, 0));
    const ir_value whole_blocks = ir_div(b, elements, ir_u32(ELEMENTWISE_BLOCK_ELEMENTS));
    const bool may_be_whole = !ir_is_constant(whole_blocks) || whole_blocks.bits > 0;
    if (may_be_whole) {
        const ir_value is_aligned = is_aligned_run(b);
        ir_if(b, ir_and(b, is_aligned, ir_lt(b, block, whole_blocks)));
        compute_whole_block(b, e, start);
        ir_else(b);
    }
    compute_one_by_one(b, e, start, elements);
    if (may_be_whole)
        ir_end_if(b);
}
