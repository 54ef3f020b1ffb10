#include "blas/user/broadcast.h"

#include "base/error.h"
#include "blas/runtime/handle.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

typedef struct {
    char text[22 * ANYBLAS_MAX_RANK + 3];
} shape_text;

static shape_text text_of(const anyblasTensor_t *t)
{
    shape_text s = {"("};
    size_t used = 1;
    for (int i = 0; i < t->rank; i++)
        used += (size_t)snprintf(s.text + used, sizeof s.text - used, "%s%" PRId64, i ? ", " : "",
                                 t->shape[i]);
    s.text[used] = ')';
    return s;
}

/* Axes are counted from the last, and a tensor has size 1 along those that it lacks. */
static int64_t extent_of(const anyblasTensor_t *t, int axis)
{
    return axis < t->rank ? t->shape[t->rank - 1 - axis] : 1;
}

static bool is_dense(const anyblasTensor_t *t)
{
    for (int i = 0; i < t->rank; i++)
        if (t->strides[i] != 0)
            return false;
    return true;
}

static int64_t stride_of(const anyblasTensor_t *t, int axis)
{
    if (extent_of(t, axis) == 1)
        return 0;
    if (!is_dense(t))
        return t->strides[t->rank - 1 - axis];
    int64_t stride = 1;
    while (axis-- > 0)
        stride *= extent_of(t, axis);
    return stride;
}

static anyblasStatus_t check_layout(const anyblasTensor_t *t)
{
    if (t->rank < 0 || t->rank > ANYBLAS_MAX_RANK || !all_zero(t->reserved, COUNT_OF(t->reserved)))
        return FAIL(ANYBLAS_STATUS_INVALID_VALUE,
                    "%s must have a rank from 0 to %d, and reserved words of 0", t->name,
                    ANYBLAS_MAX_RANK);
    double elements = 1, span = 0;
    for (int i = 0; i < t->rank; i++) {
        if (t->shape[i] < 0)
            return FAIL(ANYBLAS_STATUS_INVALID_VALUE, "%s has the shape %s, with a negative size",
                        t->name, text_of(t).text);
        elements *= (double)MAX(t->shape[i], 1);
        span += (double)t->shape[i] * fabs((double)t->strides[i]);
    }
    if (elements > 0x1p56 || span > 0x1p56)
        return FAIL(ANYBLAS_STATUS_INVALID_VALUE, "%s, of shape %s, is too large to address",
                    t->name, text_of(t).text);
    return ANYBLAS_STATUS_SUCCESS;
}

static anyblasStatus_t join_extents(const anyblasTensor_t *inputs, int count, int axis,
                                    int64_t *extent)
{
    const anyblasTensor_t *first = NULL;
    for (const anyblasTensor_t *t = inputs; t < inputs + count; t++) {
        if (extent_of(t, axis) == 1)
            continue;
        if (first && extent_of(t, axis) != extent_of(first, axis))
            return FAIL(ANYBLAS_STATUS_INVALID_VALUE,
                        "the shapes of %s %s and %s %s do not fit: %" PRId64 " meets %" PRId64,
                        first->name, text_of(first).text, t->name, text_of(t).text,
                        extent_of(first, axis), extent_of(t, axis));
        first = first ? first : t;
    }
    *extent = first ? extent_of(first, axis) : 1;
    return ANYBLAS_STATUS_SUCCESS;
}

/* An axis along which every input carries on from the one before is merged with that. */
static void add_axis(const anyblasTensor_t *inputs, int count, int axis, int64_t extent,
                     broadcast *shape)
{
    const int last = shape->rank - 1;
    bool carries_on = last >= 0;
    for (int i = 0; i < count && carries_on; i++)
        carries_on = stride_of(&inputs[i], axis) == shape->stride[i][last] * shape->extent[last];
    if (carries_on) {
        shape->extent[last] *= extent;
        return;
    }
    for (int i = 0; i < count; i++)
        shape->stride[i][shape->rank] = stride_of(&inputs[i], axis);
    shape->extent[shape->rank++] = extent;
}

anyblasStatus_t broadcast_inputs(const anyblasTensor_t *inputs, int count, anyblasTensor_t *result,
                                 broadcast *shape)
{
    for (int i = 0; i < count; i++) {
        TRY(check_layout(&inputs[i]));
        result->rank = MAX(result->rank, inputs[i].rank);
    }
    double elements = 1;
    for (int axis = 0; axis < result->rank; axis++) {
        TRY(join_extents(inputs, count, axis, &result->shape[result->rank - 1 - axis]));
        elements *= (double)extent_of(result, axis);
    }
    if (elements > (double)MAX_ELEMENTWISE_ELEMENTS)
        return FAIL(ANYBLAS_STATUS_NOT_SUPPORTED,
                    "the result, of shape %s, has over %" PRId64 " elements", text_of(result).text,
                    MAX_ELEMENTWISE_ELEMENTS);
    *shape = (broadcast){.extent = {1}, .elements = (int64_t)elements};
    for (int axis = 0; axis < result->rank && elements > 0; axis++)
        if (extent_of(result, axis) > 1)
            add_axis(inputs, count, axis, extent_of(result, axis), shape);
    shape->rank = MAX(shape->rank, 1);
    return ANYBLAS_STATUS_SUCCESS;
}
