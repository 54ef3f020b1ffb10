#include "ptx/user/elementwise.h"

#include "base/error.h"
#include "base/numeric.h"
#include "ptx/user/operators.h"

#include <stdlib.h>

enum { THREAD_ELEMENTS = ELEMENTWISE_BLOCK_ELEMENTS / ELEMENTWISE_THREADS };

/* A group is so many results in a row, which a thread stores at once. */
static int group_width(const elementwise *e)
{
    int width = chunk_sums(e->output);
    for (int input = 0; input < e->recipe->parameters; input++)
        width = MIN(width, chunk_sums(step_at(e->recipe, 1 + input)->element));
    return width;
}

static bool lies_as_result(const broadcast *shape, int input)
{
    int64_t dense = 1;
    for (int axis = 0; axis < shape->rank; dense *= shape->extent[axis++])
        if (shape->stride[input][axis] != dense)
            return false;
    return true;
}

static bool groups_keep_to_a_row(const elementwise *e)
{
    return e->shape->rank == 1 || e->shape->extent[0] % group_width(e) == 0;
}

bool reads_vectors(const elementwise *e, int input)
{
    const int64_t *stride = e->shape->stride[input];
    bool has_aligned_rows = groups_keep_to_a_row(e) && stride[0] == 1;
    for (int axis = 1; axis < e->shape->rank; axis++)
        has_aligned_rows &= stride[axis] % group_width(e) == 0;
    return has_aligned_rows || lies_as_result(e->shape, input);
}

static ir_value step_on(ir_builder *b, ir_value address, ir_value count, int64_t bytes)
{
    if (0 <= bytes && bytes <= UINT32_MAX)
        return bytes ? ir_fma_wide(b, count, ir_u32(bytes), address) : address;
    return ir_fma(b, ir_resize(b, IR_U64, count), ir_u64(bytes), address);
}

/* Of the input's element for the result's element `index`. */
static ir_value find_element(ir_builder *b, const elementwise *e, int input, ir_value index)
{
    const broadcast *shape = e->shape;
    const int64_t bytes = formats[step_at(e->recipe, 1 + input)->element].bytes;
    ir_value address = ir_argument(
        b, IR_U64, offsetof(elementwise_arguments, inputs) + (size_t)input * sizeof(uint64_t));
    if (lies_as_result(shape, input))
        return step_on(b, address, index, bytes);
    for (int axis = 0; axis < shape->rank; axis++) {
        const ir_value extent = ir_u32(shape->extent[axis]);
        const bool is_last = axis == shape->rank - 1;
        if (shape->stride[input][axis] != 0)
            address = step_on(b, address, is_last ? index : ir_rem(b, index, extent),
                              shape->stride[input][axis] * bytes);
        index = is_last ? index : ir_div(b, index, extent);
    }
    return address;
}

static void load_group(ir_builder *b, const elementwise *e, int input, ir_value index, int width,
                       ir_value *values)
{
    const format f = step_at(e->recipe, 1 + input)->element;
    const int64_t stride = e->shape->stride[input][0];
    const ir_value first = find_element(b, e, input, index);
    const int at_once = reads_vectors(e, input) ? width : 1;
    load_elements(b, ir_bool(true), ir_at(first, 0), f, at_once, values);
    for (int i = at_once; i < width; i++) {
        if (groups_keep_to_a_row(e) && stride == 0) {
            values[i] = values[0];
            continue;
        }
        const ir_value address = groups_keep_to_a_row(e)
                                     ? ir_add(b, first, ir_u64(i * stride * formats[f].bytes))
                                     : find_element(b, e, input, ir_add(b, index, ir_u32(i)));
        load_elements(b, ir_bool(true), ir_at(address, 0), f, 1, &values[i]);
    }
}

/* Groups that are a block's width apart. All the loads come first, since the compiler cannot move
 * one past a store. `values` is room for the recipe's. */
static void compute_groups(ir_builder *b, const elementwise *e, ir_value first, int groups,
                           int width, ir_value *values)
{
    const recipe *r = e->recipe;
    ir_value loaded[ANYBLAS_MAX_INPUTS][THREAD_ELEMENTS], index[THREAD_ELEMENTS],
        results[THREAD_ELEMENTS];
    for (int at = 0; at < groups * width; at += width) {
        index[at] = ir_add(b, first, ir_u32((int64_t)at * ELEMENTWISE_THREADS));
        for (int input = 0; input < r->parameters; input++)
            load_group(b, e, input, index[at], width, &loaded[input][at]);
    }
    for (int at = 0; at < groups * width; at++) {
        for (int step = 1; step <= count_steps(r); step++)
            values[step] =
                step <= r->parameters ? loaded[step - 1][at] : compute_step(b, r, step, values);
        results[at] = values[e->result];
    }
    const ir_value base = ir_argument(b, IR_U64, offsetof(elementwise_arguments, result));
    for (int at = 0; at < groups * width; at += width)
        store_elements(b, ir_bool(true),
                       ir_at(step_on(b, base, index[at], formats[e->output].bytes), 0), e->output,
                       width, &results[at]);
}

/* With many inputs, fewer groups at a time keep the loads within the registers. */
static void compute_whole_block(ir_builder *b, const elementwise *e, ir_value start,
                                ir_value *values)
{
    const int width = group_width(e);
    const int groups = e->recipe->parameters > 4 ? 1 : 2;
    const ir_value first = ir_fma(b, ir_thread_index(b), ir_u32(width), start);
    const ir_range pass = ir_for(b, ir_u32(0), ir_u32(ELEMENTWISE_BLOCK_ELEMENTS),
                                 ir_u32((int64_t)groups * width * ELEMENTWISE_THREADS));
    compute_groups(b, e, ir_add(b, first, pass.index), groups, width, values);
    ir_end_for(b, pass);
}

static void compute_one_by_one(ir_builder *b, const elementwise *e, ir_value start,
                               ir_value *values)
{
    const ir_value end =
        ir_min(b, ir_add(b, start, ir_u32(ELEMENTWISE_BLOCK_ELEMENTS)), ir_u32(e->shape->elements));
    const ir_range element =
        ir_for(b, ir_add(b, start, ir_thread_index(b)), end, ir_u32(ELEMENTWISE_THREADS));
    compute_groups(b, e, element.index, 1, 1, values);
    ir_end_for(b, element);
}

anyblasStatus_t generate_elementwise(const elementwise *e, const ir_limits *limits,
                                     ir_kernel *kernel)
{
    ir_value *values = calloc((size_t)count_steps(e->recipe) + 1, sizeof *values);
    if (!values)
        return FAIL_OUT_OF_MEMORY();
    const ir_signature signature = {.name = "anyblas_expression",
                                    .threads = ELEMENTWISE_THREADS,
                                    .spends_registers = true,
                                    .argument_bytes =
                                        (int)offsetof(elementwise_arguments, inputs) +
                                        e->recipe->parameters * (int)sizeof(uint64_t)};
    ir_builder builder;
    ir_builder *b = &builder;
    ir_begin(b, &signature, limits);
    const ir_value first_block =
        ir_argument(b, IR_U32, offsetof(elementwise_arguments, first_block));
    const ir_value block = ir_add(b, first_block, ir_block_index(b));
    const ir_value start = ir_mul(b, block, ir_u32(ELEMENTWISE_BLOCK_ELEMENTS));
    const int64_t whole_blocks = e->shape->elements / ELEMENTWISE_BLOCK_ELEMENTS;
    if (whole_blocks > 0) {
        const ir_value is_aligned = ir_ne(
            b, ir_argument(b, IR_U32, offsetof(elementwise_arguments, is_aligned)), ir_u32(0));
        ir_if(b, ir_and(b, is_aligned, ir_lt(b, block, ir_u32(whole_blocks))));
        compute_whole_block(b, e, start, values);
        ir_else(b);
    }
    compute_one_by_one(b, e, start, values);
    if (whole_blocks > 0)
        ir_end_if(b);
    free(values);
    return ir_finish(b, kernel);
}
