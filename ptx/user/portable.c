#include "ptx/user/portable.h"

#include "base/error.h"
#include "base/numeric.h"
#include "ptx/user/operators.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    ir_builder builder;
    const recipe *recipe;
    const int *block;
    ir_value *values; /* of each step; for an array, its address */
} lowering;

static ir_value grid_size(ir_builder *b, int axis)
{
    return ir_argument(b, IR_U32,
                       offsetof(portable_arguments, grid) + (size_t)axis * sizeof(uint32_t));
}

static ir_value parameter(ir_builder *b, ir_type type, int number)
{
    return ir_argument(b, type,
                       offsetof(portable_arguments, values) + (size_t)number * sizeof(uint64_t));
}

static ir_value thread_index(lowering *l, int axis)
{
    ir_value index = ir_thread_index(&l->builder);
    for (int lower = 0; lower < axis; lower++)
        index = ir_div(&l->builder, index, ir_u32(l->block[lower]));
    return ir_rem(&l->builder, index, ir_u32(l->block[axis]));
}

static ir_value block_index(ir_builder *b, int axis)
{
    const ir_value first = ir_argument(b, IR_U32, offsetof(portable_arguments, first_block));
    ir_value index = ir_add(b, first, ir_block_index(b));
    for (int lower = 0; lower < axis; lower++)
        index = ir_div(b, index, grid_size(b, lower));
    return axis == GRID_AXES - 1 ? index : ir_rem(b, index, grid_size(b, axis));
}

static ir_value find_index(lowering *l, anyblasIndex_t index, int axis)
{
    ir_builder *b = &l->builder;
    if (index == ANYBLAS_INDEX_BLOCK_COUNT)
        return grid_size(b, axis);
    if (index == ANYBLAS_INDEX_THREAD)
        return thread_index(l, axis);
    const ir_value block = block_index(b, axis);
    return index == ANYBLAS_INDEX_BLOCK
               ? block
               : ir_fma(b, block, ir_u32(l->block[axis]), thread_index(l, axis));
}

static ir_value lower_input(lowering *l, int step)
{
    ir_builder *b = &l->builder;
    const recipe_step *s = step_at(l->recipe, step);
    if (s->kind == STEP_CONSTANT)
        return compute_step(b, l->recipe, step, l->values);
    if (s->kind == STEP_INDEX)
        return find_index(l, (anyblasIndex_t)(s->detail / GRID_AXES), s->detail % GRID_AXES);
    if (s->kind == STEP_SHARED)
        return ir_add(b, ir_shared_base(b), ir_u32(s->detail));
    return parameter(b, s->kind == STEP_SCALAR ? carrier_of(s->type) : IR_U64, s->detail);
}

static ir_value find_element(ir_builder *b, ir_value base, ir_value index, bool may_be_negative,
                             int bytes)
{
    if (base.type != IR_U64)
        return ir_fma(b, index, ir_u32(bytes), base);
    /* The wide product is unsigned, so a signed index counts from 2^31 elements earlier. */
    if (may_be_negative) {
        index = ir_xor(b, index, ir_u32(INT32_MIN));
        base = ir_add(b, base, ir_u64((int64_t)INT32_MIN * bytes));
    }
    return ir_fma_wide(b, index, ir_u32(bytes), base);
}

static ir_value lower_access(lowering *l, const recipe_step *s)
{
    ir_builder *b = &l->builder;
    const format element = step_at(l->recipe, s->operand[0])->element;
    const ir_value base = l->values[s->operand[0]], index = l->values[s->operand[1]];
    const bool may_be_negative = step_at(l->recipe, s->operand[1])->type == TYPE_I32;
    const ir_address at =
        ir_at(find_element(b, base, index, may_be_negative, formats[element].bytes), 0);
    ir_value x = l->values[s->operand[2]];
    if (s->kind == STEP_LOAD)
        load_elements(b, ir_bool(true), at, element, 1, &x);
    else
        store_elements(b, ir_bool(true), at, element, 1, &x);
    return x;
}

/* A step that changes nothing may hand a variable back, and must then keep its present value. */
static ir_value lower_arithmetic(lowering *l, int step)
{
    const ir_value x = compute_step(&l->builder, l->recipe, step, l->values);
    const int first = step_at(l->recipe, step)->operand[0];
    const step_kind kind = step_at(l->recipe, first)->kind;
    const bool may_change =
        (kind == STEP_VARIABLE || kind == STEP_FOR) && x.id == l->values[first].id;
    return may_change ? ir_variable(&l->builder, x) : x;
}

static ir_value open_loop(ir_builder *b, recipe_type type, ir_value first, ir_value end)
{
    const ir_value index = ir_variable(b, first);
    ir_loop(b);
    ir_break_if(b, ir_not(b, is_less(b, type, index, end)));
    return index;
}

static void close_block(lowering *l, int opener)
{
    if (step_at(l->recipe, opener)->kind == STEP_FOR) {
        ir_increase(&l->builder, l->values[opener], ir_u32(1));
        ir_end_loop(&l->builder);
    } else {
        ir_end_if(&l->builder);
    }
}

static ir_value lower_step(lowering *l, int step)
{
    ir_builder *b = &l->builder;
    const recipe_step *s = step_at(l->recipe, step);
    const ir_value x = l->values[s->operand[0]], y = l->values[s->operand[1]];
    switch (s->kind) {
    case STEP_LOAD:
    case STEP_STORE:
        return lower_access(l, s);
    case STEP_VARIABLE:
        return ir_variable(b, x);
    case STEP_FOR:
        return open_loop(b, s->type, x, y);
    case STEP_ASSIGN:
        ir_assign(b, x, y);
        break;
    case STEP_BARRIER:
        ir_barrier(b);
        break;
    case STEP_IF:
        ir_if(b, x);
        break;
    case STEP_ELSE:
        ir_else(b);
        break;
    case STEP_BREAK_IF:
        ir_break_if(b, x);
        break;
    case STEP_END:
        close_block(l, s->operand[0]);
        break;
    default:
        return lower_arithmetic(l, step);
    }
    return (ir_value){0};
}

/* Once a thread's trips are spent, the driver lets each loop make only one. So a last loop is asked
 * for two, in a way that no compiler sees through: the flag's address is even. */
static void watch_loops(ir_builder *b, ir_value flag)
{
    const ir_value zero = ir_and(b, ir_resize(b, IR_U32, flag), ir_u32(1));
    const ir_value wanted = ir_add(b, zero, ir_u32(2));
    const ir_value trips = open_loop(b, TYPE_U32, ir_u32(0), wanted);
    ir_increase(b, trips, ir_u32(1));
    ir_end_loop(b);
    ir_store(b, ir_ne(b, trips, wanted), ir_at(flag, 0), ir_u32(1));
}

anyblasStatus_t generate_portable(const recipe *r, const char *label, const int block[GRID_AXES],
                                  bool watches_loops, const ir_limits *limits, ir_kernel *kernel)
{
    const int steps = count_steps(r);
    lowering l = {
        .recipe = r, .block = block, .values = calloc((size_t)steps + 1, sizeof(ir_value))};
    if (!l.values)
        return FAIL_OUT_OF_MEMORY();
    ir_signature signature = {.threads = block[0] * block[1] * block[2],
                              .shared_bytes = r->shared_bytes,
                              .argument_bytes =
                                  (int)offsetof(portable_arguments, values) +
                                  (r->parameters + watches_loops) * (int)sizeof(uint64_t)};
    (void)snprintf(signature.name, sizeof signature.name, "user_%.58s", label);
    for (char *c = signature.name; *c; c++)
        if (*c & 0x80 || !isalnum((unsigned char)*c))
            *c = '_';
    ir_begin(&l.builder, &signature, limits);
    /* Inputs come first, since one that was asked for in a branch outlasts it. */
    for (int step = 1; step <= steps; step++)
        if (step_at(r, step)->kind <= STEP_SHARED)
            l.values[step] = lower_input(&l, step);
    for (int step = 1; step <= steps; step++)
        if (step_at(r, step)->kind > STEP_SHARED)
            l.values[step] = lower_step(&l, step);
    if (watches_loops)
        watch_loops(&l.builder, parameter(&l.builder, IR_U64, r->parameters));
    free(l.values);
    return ir_finish(&l.builder, kernel);
}
