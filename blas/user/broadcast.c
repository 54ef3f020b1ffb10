#include "blas/user/broadcast.h"

#include "base/error.h"
#include "base/numeric.h"
#include "blas/user/views.h"
#include "ptx/user/expression/elementwise.h"

#include <inttypes.h>

/* The axes of all the inputs together, counted from the last. */
typedef struct {
    const tensor_expression *e;
    tensor_view views[TENSORS];
    int rank;
    tensor_size extent[ANYBLAS_MAX_RANK];
    int reduced;
    bool is_indexed[ANYBLAS_MAX_RANK]; /* the formula has its coordinate, so it is not merged */
    int place[ANYBLAS_MAX_RANK];       /* among the kernel's axes */
} axes;

static anyblasStatus_t join_extents(axes *a, int axis)
{
    const tensor_view *first = NULL;
    a->extent[axis] = fixed_size(1);
    for (const tensor_view *v = a->views; v < a->views + a->e->shape->inputs; v++) {
        const tensor_size extent = extent_of_view(v, axis);
        if (is_always(extent, 1))
            continue;
        if (first && !are_same_size(extent, a->extent[axis]))
            return FAIL(ANYBLAS_STATUS_INVALID_VALUE,
                        "the shapes of %s %s and %s %s do not fit, along axis %d",
                        first->tensor->name, text_of_shape(first->tensor).text, v->tensor->name,
                        text_of_shape(v->tensor).text, -1 - axis);
        first = first ? first : v;
        a->extent[axis] = extent;
    }
    return ANYBLAS_STATUS_SUCCESS;
}

static bool names_axis(const tensor_expression *e, int step)
{
    const step_kind kind = step_at(e->recipe, step)->kind;
    return e->facts[step].is_needed && STEP_COORDINATE <= kind && kind <= STEP_REDUCE;
}

static int axis_of_step(const axes *a, int step)
{
    const int axis = (int)step_at(a->e->recipe, step)->number;
    return axis < 0 ? -1 - axis : a->rank - 1 - axis;
}

static anyblasStatus_t take_named_axis(axes *a, int step)
{
    const recipe_step *s = step_at(a->e->recipe, step);
    const int axis = axis_of_step(a, step);
    if (axis < 0 || axis >= a->rank)
        return FAIL(ANYBLAS_STATUS_INVALID_VALUE, "it names axis %g, but the inputs have %d axes",
                    s->number, a->rank);
    if (a->extent[axis].factor > INT32_MAX)
        return FAIL(ANYBLAS_STATUS_NOT_SUPPORTED, "it names axis %g, which is longer than 2^31 - 1",
                    s->number);
    if (s->kind == STEP_REDUCE && a->reduced != NO_AXIS && a->reduced != axis)
        return FAIL(ANYBLAS_STATUS_NOT_SUPPORTED,
                    "all of a formula's reductions must be along one axis");
    a->reduced = s->kind == STEP_REDUCE ? axis : a->reduced;
    a->is_indexed[axis] |= s->kind == STEP_COORDINATE;
    return ANYBLAS_STATUS_SUCCESS;
}

/* Once it is known which inputs span rows, and where each axis goes. */
static void study_steps(const axes *a)
{
    const tensor_expression *e = a->e;
    for (int step = 1; step <= e->result; step++) {
        const recipe_step *s = step_at(e->recipe, step);
        step_facts *facts = &e->facts[step];
        if (names_axis(e, step)) {
            facts->axis = a->place[axis_of_step(a, step)];
            facts->extent = a->extent[axis_of_step(a, step)];
        }
        const int input = s->kind == STEP_GATHER   ? s->operand[0]
                          : s->kind == STEP_SCALAR ? step
                                                   : 0;
        facts->varies = input ? e->shape->tensor[input - 1].spans_rows
                              : s->kind == STEP_COORDINATE && facts->axis == 0;
        facts->pass = 0;
        const int *sources = NULL;
        for (int i = count_sources(s, &sources); i-- > 0;) {
            facts->varies |= e->facts[sources[i]].varies;
            facts->pass = MAX(facts->pass, e->facts[sources[i]].pass);
        }
        facts->pass += s->kind == STEP_REDUCE && facts->varies;
        facts->varies &= s->kind != STEP_REDUCE;
    }
}

static bool is_tensor(const broadcast *shape, int i)
{
    return i < shape->inputs || i == RESULT_TENSOR;
}

/* Whether every tensor carries on along it from the kernel's last axis. */
static bool can_merge(const axes *a, int axis)
{
    const broadcast *shape = a->e->shape;
    const int last = shape->rank - 1;
    bool carries_on = last >= (int)shape->reduces && !a->is_indexed[axis];
    for (int earlier = 0; earlier < axis; earlier++)
        carries_on &= !(a->is_indexed[earlier] && a->place[earlier] == last);
    for (int i = 0; i < TENSORS && carries_on; i++)
        carries_on =
            !is_tensor(shape, i) ||
            are_same_size(stride_of_view(&a->views[i], axis),
                          multiply_sizes(shape->tensor[i].stride[last], shape->extent[last]));
    return carries_on;
}

static void add_axis(axes *a, int axis)
{
    broadcast *shape = a->e->shape;
    if (can_merge(a, axis)) {
        shape->extent[shape->rank - 1] =
            multiply_sizes(shape->extent[shape->rank - 1], a->extent[axis]);
    } else {
        for (int i = 0; i < TENSORS; i++)
            if (is_tensor(shape, i))
                shape->tensor[i].stride[shape->rank] = stride_of_view(&a->views[i], axis);
        shape->extent[shape->rank++] = a->extent[axis];
    }
    a->place[axis] = shape->rank - 1;
}

/* A result that does not vary along it keeps the axis, with a length of 1. */
static void add_reduced_axis(axes *a, anyblasTensor_t *result)
{
    const tensor_expression *e = a->e;
    e->shape->reduces = true;
    for (int i = 0; i < e->shape->inputs; i++)
        e->shape->tensor[i].spans_rows = !is_always(extent_of_view(&a->views[i], a->reduced), 1);
    a->place[a->reduced] = 0;
    study_steps(a);
    if (!e->facts[e->result].varies)
        result->shape[a->rank - 1 - a->reduced] = 1;
    add_axis(a, a->reduced);
}

static void describe_input(const tensor_expression *e, const tensor_view *v, int input)
{
    broadcast *shape = e->shape;
    tensor_layout *t = &shape->tensor[input];
    const tensor_view whole = {.tensor = v->tensor};
    t->element = step_at(e->recipe, 1 + input)->element;
    t->is_table = v->is_table;
    t->entries = v->is_table ? extent_of_view(&whole, v->tensor->rank - 1) : fixed_size(1);
    t->entry_stride = v->is_table ? stride_of_view(&whole, v->tensor->rank - 1) : fixed_size(0);
    for (int i = 0; i < 2 * v->tensor->rank; i++) {
        const tensor_size size =
            size_of_number((i % 2 ? v->tensor->strides : v->tensor->shape)[i / 2]);
        if (size.powers)
            shape->lengths =
                MAX(shape->lengths, (int)(number_of_size(size) - ANYBLAS_LENGTH(0)) + 1);
    }
}

static anyblasStatus_t find_axes(axes *a, anyblasTensor_t *result)
{
    const tensor_expression *e = a->e;
    for (int i = 0; i < e->shape->inputs; i++) {
        describe_input(e, &a->views[i], i);
        result->rank = a->rank = MAX(a->rank, rank_of_view(&a->views[i]));
    }
    double elements = 1;
    for (int axis = 0; axis < a->rank; axis++) {
        TRY(join_extents(a, axis));
        result->shape[a->rank - 1 - axis] = number_of_size(a->extent[axis]);
        elements *= (double)MAX(a->extent[axis].factor, 1);
        a->place[axis] = NO_AXIS;
    }
    if (elements > 0x1p56)
        return FAIL(ANYBLAS_STATUS_NOT_SUPPORTED,
                    "the inputs, of shape %s together, have over %" PRId64 " elements",
                    text_of_shape(result).text, MAX_ELEMENTWISE_ELEMENTS);
    for (int step = 1; step <= e->result; step++)
        if (names_axis(e, step))
            TRY(take_named_axis(a, step));
    return ANYBLAS_STATUS_SUCCESS;
}

anyblasStatus_t broadcast_inputs(const anyblasTensor_t *inputs, tensor_expression *e,
                                 anyblasTensor_t *result)
{
    broadcast *shape = e->shape;
    axes a = {e, .views[RESULT_TENSOR] = {.tensor = result}, .reduced = NO_AXIS};
    TRY(view_inputs(inputs, e, a.views));
    TRY(find_axes(&a, result));
    shape->tensor[RESULT_TENSOR].entries = shape->extent[0] = fixed_size(1);
    if (a.reduced != NO_AXIS)
        add_reduced_axis(&a, result);
    for (int axis = 0; axis < a.rank; axis++)
        if (axis != a.reduced && !is_always(a.extent[axis], 1))
            add_axis(&a, axis);
    shape->rank = MAX(shape->rank, 1);
    for (int i = 0; i < shape->inputs && !shape->reduces; i++)
        shape->tensor[i].spans_rows = shape->tensor[i].stride[0].factor != 0;
    study_steps(&a);
    return ANYBLAS_STATUS_SUCCESS;
}
