#include "blas/user/views.h"

#include "base/error.h"
#include "base/numeric.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static bool is_length(int64_t number)
{
    return ANYBLAS_LENGTH(0) <= number && number < ANYBLAS_LENGTH(ANYBLAS_MAX_LENGTHS);
}

tensor_size size_of_number(int64_t number)
{
    return is_length(number) ? given_length((int)(number - ANYBLAS_LENGTH(0))) : fixed_size(number);
}

int64_t number_of_size(tensor_size size)
{
    return size.powers ? ANYBLAS_LENGTH(__builtin_ctzll(size.powers) / CHAR_BIT) : size.factor;
}

shape_text text_of_shape(const anyblasTensor_t *t)
{
    shape_text s = {"("};
    size_t used = 1;
    for (int i = 0; i < t->rank; i++) {
        const bool is_given = is_length(t->shape[i]);
        used += (size_t)snprintf(s.text + used, sizeof s.text - used, "%s%s%" PRId64, i ? ", " : "",
                                 is_given ? "length " : "",
                                 t->shape[i] - (is_given ? ANYBLAS_LENGTH(0) : 0));
    }
    s.text[used] = ')';
    return s;
}

static bool is_dense(const anyblasTensor_t *t)
{
    for (int i = 0; i < t->rank; i++)
        if (t->strides[i] != 0)
            return false;
    return true;
}

tensor_size extent_of_view(const tensor_view *v, int axis)
{
    const bool has_axis = v->shift <= axis && axis < rank_of_view(v);
    return size_of_number(has_axis ? v->tensor->shape[v->tensor->rank - 1 - axis + v->shift] : 1);
}

tensor_size stride_of_view(const tensor_view *v, int axis)
{
    if (is_always(extent_of_view(v, axis), 1))
        return fixed_size(0);
    if (!is_dense(v->tensor))
        return size_of_number(v->tensor->strides[v->tensor->rank - 1 - axis + v->shift]);
    tensor_size stride = fixed_size(1);
    while (axis-- > 0)
        stride = multiply_sizes(stride, extent_of_view(v, axis));
    return stride;
}

/* Lengths count as 1 here. A run checks what they come to. */
static anyblasStatus_t check_layout(const anyblasTensor_t *t)
{
    if (t->rank < 0 || t->rank > ANYBLAS_MAX_RANK || !all_zero(t->reserved, COUNT_OF(t->reserved)))
        return FAIL(ANYBLAS_STATUS_INVALID_VALUE,
                    "%s must have a rank from 0 to %d, and reserved words of 0", t->name,
                    ANYBLAS_MAX_RANK);
    double elements = 1, span = 0;
    for (int i = 0; i < t->rank; i++) {
        const int64_t extent = size_of_number(t->shape[i]).factor;
        if (extent < 0)
            return FAIL(ANYBLAS_STATUS_INVALID_VALUE, "%s has the shape %s, with a negative size",
                        t->name, text_of_shape(t).text);
        elements *= (double)MAX(extent, 1);
        span += (double)MAX(extent, 1) * fabs((double)size_of_number(t->strides[i]).factor);
    }
    if (elements > 0x1p56 || span > 0x1p56)
        return FAIL(ANYBLAS_STATUS_INVALID_VALUE, "%s, of shape %s, is too large to address",
                    t->name, text_of_shape(t).text);
    return ANYBLAS_STATUS_SUCCESS;
}

/* A step's `shifts` have a bit for each shift that it is used with. As in NumPy, a subscript's axes
 * come before the rest of its table's. */
static anyblasStatus_t trace_uses(const tensor_expression *e, tensor_view *views, unsigned *shifts)
{
    unsigned table_shifts[ANYBLAS_MAX_INPUTS] = {0};
    shifts[e->result] = 1;
    for (int step = e->result; step > 0; step--) {
        const recipe_step *s = step_at(e->recipe, step);
        unsigned passed = shifts[step];
        e->facts[step].is_needed = passed != 0;
        if (s->kind == STEP_REDUCE && passed > 1)
            return FAIL(ANYBLAS_STATUS_NOT_SUPPORTED,
                        "only a table of one axis takes a reduction in its subscript");
        if (s->kind == STEP_GATHER && passed) {
            const anyblasTensor_t *table = views[s->operand[0] - 1].tensor;
            if (table->rank == 0)
                return FAIL(ANYBLAS_STATUS_INVALID_VALUE, "%s takes a subscript, but has no axis",
                            table->name);
            table_shifts[s->operand[0] - 1] |= passed;
            passed <<= table->rank - 1;
        }
        if (passed >= 2U << ANYBLAS_MAX_RANK)
            return FAIL(ANYBLAS_STATUS_INVALID_VALUE, "the subscripts make over 8 axes");
        const int *sources = NULL;
        for (int i = count_sources(s, &sources); i-- > 0;)
            shifts[sources[i]] |= passed;
    }
    for (int i = 0; i < e->shape->inputs; i++) {
        tensor_view *v = &views[i];
        const unsigned used = shifts[i + 1] | table_shifts[i];
        v->is_table = table_shifts[i] != 0;
        if ((v->is_table && shifts[i + 1]) ||
            (v->tensor->rank > v->is_table && (used & (used - 1))))
            return FAIL(ANYBLAS_STATUS_INVALID_VALUE,
                        "the uses of %s put it on different axes; pass it twice, by two names",
                        v->tensor->name);
        v->shift = used ? __builtin_ctz(used) : 0;
        if (rank_of_view(v) > ANYBLAS_MAX_RANK)
            return FAIL(ANYBLAS_STATUS_INVALID_VALUE, "the subscripts make over 8 axes");
    }
    return ANYBLAS_STATUS_SUCCESS;
}

anyblasStatus_t view_inputs(const anyblasTensor_t *inputs, const tensor_expression *e,
                            tensor_view *views)
{
    for (int i = 0; i < e->shape->inputs; i++) {
        TRY(check_layout(&inputs[i]));
        views[i] = (tensor_view){.tensor = &inputs[i]};
    }
    unsigned *shifts = calloc((size_t)count_steps(e->recipe) + 1, sizeof *shifts);
    const anyblasStatus_t status = shifts ? trace_uses(e, views, shifts) : FAIL_OUT_OF_MEMORY();
    free(shifts);
    return status;
}
