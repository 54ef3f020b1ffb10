#include "blas/compat/lt/transform_problem.h"

#include "base/numeric.h"
#include "blas/compat/failure.h"

#include <math.h>
#include <string.h>

typedef struct {
    int code, part_type, parts, part_bytes;
} element_type;

/* NULL if we do not serve it. */
static const element_type *find_type(int code)
{
    static const element_type types[] = {
        {ANYBLAS_R_8I, ANYBLAS_R_8I, 1, 1},     {ANYBLAS_R_32I, ANYBLAS_R_32I, 1, 4},
        {ANYBLAS_R_16F, ANYBLAS_R_16F, 1, 2},   {COMPLEX_16F, ANYBLAS_R_16F, 2, 2},
        {ANYBLAS_R_16BF, ANYBLAS_R_16BF, 1, 2}, {COMPLEX_16BF, ANYBLAS_R_16BF, 2, 2},
        {ANYBLAS_R_32F, ANYBLAS_R_32F, 1, 4},   {ANYBLAS_C_32F, ANYBLAS_R_32F, 2, 4},
        {ANYBLAS_R_64F, ANYBLAS_R_64F, 1, 8},   {ANYBLAS_C_64F, ANYBLAS_R_64F, 2, 8},
    };
    for (const element_type *t = types; t < types + COUNT_OF(types); t++)
        if (t->code == code)
            return t;
    return NULL;
}

static anyblasStatus_t invalid(const char *why)
{
    return explain(ANYBLAS_STATUS_INVALID_VALUE, why);
}

/* What we serve */

static bool serves_layout(const lt_layout *l, const element_type *scale)
{
    if (kind_of_object(l) != LT_LAYOUT)
        return false;
    const element_type *t = find_type(l->type);
    const bool is_integer = l->type == ANYBLAS_R_8I || l->type == ANYBLAS_R_32I;
    return t && t->parts == scale->parts && (is_integer || scale->code != ANYBLAS_R_32I) &&
           (unsigned)l->order < ORDERS && l->batch_mode == BATCH_STRIDED &&
           (!l->plane || t->parts > 1) && l->rows <= INT32_MAX && l->columns <= INT32_MAX;
}

static bool serves(const transform_call *call)
{
    const lt_transform *t = call->transform;
    if (kind_of_object(t) != LT_TRANSFORM)
        return false;
    const element_type *scale = find_type(t->scale_type);
    bool fits =
        scale && scale->code != ANYBLAS_R_8I && (unsigned)t->pointer_mode <= SCALARS_ON_DEVICE;
    for (int m = 0; m < TRANSFORM_MATRICES && fits; m++)
        fits = (m != RESULT && !call->address[m]) || serves_layout(call->layout[m], scale);
    return fits;
}

/* Scalars */

static float widen_half(int type, const char *address)
{
    enum { F16_BITS = 10, BF16_BITS = 7 };
    uint16_t half;
    memcpy(&half, address, sizeof half);
    const int bits = type == ANYBLAS_R_16F ? F16_BITS : BF16_BITS, last = INT16_MAX >> bits;
    const int exponent = half >> bits & last, fraction = half & ((1 << bits) - 1);
    const float size = exponent == last ? (fraction ? NAN : INFINITY)
                                        : ldexpf((float)(fraction + (exponent ? 1 << bits : 0)),
                                                 MAX(exponent, 1) - last / 2 - bits);
    return half > INT16_MAX ? -size : size;
}

/* Returns whether it is other than 0. */
static bool read_scalar(const element_type *t, const char *address, sum_number *parts)
{
    bool is_nonzero = false;
    for (sum_number *x = parts; x < parts + t->parts; x++, address += t->part_bytes) {
        if (t->part_bytes == 2)
            x->f32 = widen_half(t->part_type, address);
        else
            memcpy(x, address, (size_t)t->part_bytes);
        is_nonzero |= t->part_type == ANYBLAS_R_64F   ? x->f64 != 0
                      : t->part_type == ANYBLAS_R_32I ? x->i32 != 0
                                                      : x->f32 != 0;
    }
    return is_nonzero;
}

/* Matrices */

/* That of a single line of tiles may be anything. */
static bool has_room(const lt_layout *l)
{
    const bool by_rows = l->order == ORDER_ROW;
    const int *tile = orders[by_rows ? ORDER_COLUMN : l->order].tile;
    const int64_t rows = by_rows ? l->columns : l->rows, columns = by_rows ? l->rows : l->columns;
    return columns <= tile[COLUMN_AXIS] ||
           l->ld >= ROUND_UP(rows, tile[ROW_AXIS]) * tile[COLUMN_AXIS];
}

static anyblasStatus_t check_layout(const lt_layout *l, int operation, const lt_layout *result)
{
    if ((unsigned)operation > ANYBLAS_OP_C)
        return invalid("a transpose is no cublasOperation_t");
    if (l->rows < 0 || l->columns < 0 || l->batch < 0 || l->ld < 0 || !has_room(l))
        return invalid("a size is negative, or a leading dimension is too short for its order");
    const bool is_plain = operation == ANYBLAS_OP_N;
    if ((is_plain ? l->rows : l->columns) != result->rows ||
        (is_plain ? l->columns : l->rows) != result->columns || l->batch != result->batch)
        return invalid("op(A), op(B) and C differ in their sizes or batch counts");
    return ANYBLAS_STATUS_SUCCESS;
}

/* cuBLASLt counts a planar batch's stride in whole elements here, though not in a product. */
static void take_matrix(const transform_call *call, int m, int operation, transform_problem *p)
{
    const lt_layout *l = call->layout[m];
    const element_type *t = find_type(l->type);
    const char *address = call->address[m];
    const bool by_rows = l->order == ORDER_ROW;
    p->form.matrix[m] = (matrix_form){.is_used = true,
                                      .part_type = t->part_type,
                                      .step = l->plane ? 1 : t->parts,
                                      .order = by_rows ? ORDER_COLUMN : l->order,
                                      .is_transposed = by_rows != (operation != ANYBLAS_OP_N),
                                      .is_conjugated = operation == ANYBLAS_OP_C && t->parts > 1};
    p->ld[m] = l->ld;
    p->stride[m] = l->batch > 1 ? (int64_t)((uint64_t)l->stride * (unsigned)t->parts) : 0;
    p->bytes[m] = t->part_bytes;
    p->arguments.matrix[m].part[0] = address;
    p->arguments.matrix[m].part[1] = address + (l->plane ? l->plane : t->part_bytes);
    p->arguments.matrix[m].ld = (uint32_t)p->ld[m];
    p->arguments.matrix[m].stride = (uint32_t)p->stride[m];
}

/* Only then is each element read by the thread that overwrites it. */
static bool lies_as_result(const transform_problem *p, int term)
{
    const matrix_form *x = &p->form.matrix[term], *c = &p->form.matrix[RESULT];
    return x->order == c->order && x->is_transposed == c->is_transposed && x->step == c->step &&
           p->ld[term] == p->ld[RESULT] && p->stride[term] == p->stride[RESULT] &&
           p->bytes[term] == p->bytes[RESULT] &&
           p->arguments.matrix[term].part[1] == p->arguments.matrix[RESULT].part[1];
}

static anyblasStatus_t take_term(const transform_call *call, int term, transform_problem *p)
{
    const lt_transform *t = call->transform;
    const void *scalar = call->scalar[term];
    const bool is_nonzero =
        scalar && !p->form.scalars_on_device &&
        read_scalar(find_type(t->scale_type), scalar, p->arguments.scalar[term]);
    if (!call->address[term])
        return is_nonzero && call->layout[term] && !is_empty(p)
                   ? invalid("A or B is null, but has a layout and a scalar other than 0")
                   : ANYBLAS_STATUS_SUCCESS;
    if (!scalar)
        return invalid("A or B is given, but its scalar is null");
    const anyblasStatus_t status =
        check_layout(call->layout[term], t->trans[term], call->layout[RESULT]);
    if (status != ANYBLAS_STATUS_SUCCESS || is_empty(p) ||
        !(is_nonzero || p->form.scalars_on_device))
        return status;
    p->arguments.scalar_address[term] = scalar;
    take_matrix(call, term, t->trans[term], p);
    return call->address[term] != call->address[RESULT] || lies_as_result(p, term)
               ? ANYBLAS_STATUS_SUCCESS
               : invalid("in place, op(A) or op(B) must lie in memory as C does");
}

static anyblasStatus_t take_result(const transform_call *call, transform_problem *p)
{
    const lt_layout *c = call->layout[RESULT];
    const anyblasStatus_t status = check_layout(c, ANYBLAS_OP_N, c);
    p->arguments.extent[ROW_AXIS] = (uint32_t)c->rows;
    p->arguments.extent[COLUMN_AXIS] = (uint32_t)c->columns;
    p->arguments.extent[BATCH_AXIS] = (uint32_t)c->batch;
    if (status != ANYBLAS_STATUS_SUCCESS || is_empty(p))
        return status;
    if (!call->address[RESULT] || (c->batch > 1 && c->stride == 0))
        return invalid("C is null, or is a batch with no stride");
    take_matrix(call, RESULT, ANYBLAS_OP_N, p);
    for (int axis = 0; axis < MATRIX_AXES; axis++) {
        const int tile = orders[p->form.matrix[RESULT].order].tile[axis];
        p->arguments.padding[axis] = -p->arguments.extent[axis] % (uint32_t)tile;
    }
    return ANYBLAS_STATUS_SUCCESS;
}

anyblasStatus_t describe_transform(const transform_call *call, transform_problem *p)
{
    bool has_objects = call->transform && call->layout[RESULT];
    for (int term = 0; term < TERMS; term++)
        has_objects &= call->layout[term] || !call->address[term];
    if (!has_objects)
        return invalid("the descriptor, or the layout of a matrix that is given, is null");
    if (!serves(call))
        return ANYBLAS_STATUS_NOT_SUPPORTED;
    const element_type *scale = find_type(call->transform->scale_type);
    *p = (transform_problem){
        .form = {.sum_type = scale->part_bytes == 2 ? ANYBLAS_R_32F : scale->part_type,
                 .parts = scale->parts,
                 .scalar_type = scale->part_type,
                 .scalars_on_device = call->transform->pointer_mode == SCALARS_ON_DEVICE}};
    anyblasStatus_t status = take_result(call, p);
    for (int term = 0; term < TERMS && status == ANYBLAS_STATUS_SUCCESS; term++)
        status = take_term(call, term, p);
    return status;
}
