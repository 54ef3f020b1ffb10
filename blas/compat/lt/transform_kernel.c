/* A block makes a square tile of the result. Its threads lie along the axis in which a matrix is
 * contiguous, so terms that run across the result are summed first, and turned in shared memory. */
#include "blas/compat/lt/transform_kernel.h"

#include "base/numeric.h"
#include "blas/compat/failure.h"

#include <stdlib.h>
#include <string.h>

/* The padding keeps a column of the tile in different banks. */
enum { TILE = 32, LINES_AT_ONCE = 4, TRIPS = TILE / LINES_AT_ONCE, PADDED_TILE = TILE + 1 };

struct transform_kernel {
    transform_form form;
    anyblasKernel_t kernel;
    /* Where each parameter's value is in transform_arguments. */
    int parameter_count;
    struct {
        size_t offset;
        bool is_buffer;
    } parameters[ANYBLAS_MAX_PARAMETERS];
    transform_kernel *next;
};

typedef anyblasValue_t value;

typedef struct {
    anyblasBuilder_t b;
    transform_kernel *made;
    const transform_form *form;
    value extent[MATRIX_AXES];
    struct {
        value part[MOST_PARTS], ld, stride;
    } matrix[TRANSFORM_MATRICES];
    value scalar[TERMS][MOST_PARTS], is_read[TERMS];
    value empty_sum;
} generator;

typedef struct {
    value at[MATRIX_AXES], in_tile;
} element;

static value number(generator *g, int type, double x)
{
    return anyblasBuildConstant(g->b, (anyblasDataType_t)type, x);
}

static value convert(generator *g, int type, value x)
{
    return anyblasBuildConvert(g->b, (anyblasDataType_t)type, x);
}

static value apply(generator *g, anyblasOperator_t op, value x, value y)
{
    return anyblasBuildBinary(g->b, op, x, y);
}

static value with_index(generator *g, anyblasOperator_t op, value x, int y)
{
    return apply(g, op, x, number(g, ANYBLAS_R_32U, y));
}

static value with_sum(generator *g, anyblasOperator_t op, value x, double y)
{
    return apply(g, op, x, number(g, g->form->sum_type, y));
}

/* x * factor + y, of indices. */
static value scale_and_add(generator *g, value x, int factor, value y)
{
    return anyblasBuildMultiplyAdd(g->b, x, number(g, ANYBLAS_R_32U, factor), y);
}

/* Parameters */

static value declare(generator *g, anyblasParameterKind_t kind, int type, size_t offset)
{
    transform_kernel *k = g->made;
    k->parameters[k->parameter_count].offset = offset;
    k->parameters[k->parameter_count++].is_buffer = kind != ANYBLAS_PARAMETER_SCALAR;
    return anyblasBuildParameter(g->b, kind, (anyblasDataType_t)type);
}

#define DECLARE(g, kind, type, field) declare(g, kind, type, offsetof(transform_arguments, field))
#define DECLARE_INDEX(g, field) DECLARE(g, ANYBLAS_PARAMETER_SCALAR, ANYBLAS_R_32U, field)

static void declare_matrix(generator *g, int m)
{
    const anyblasParameterKind_t kind =
        m == RESULT ? ANYBLAS_PARAMETER_WRITABLE : ANYBLAS_PARAMETER_READ_ONLY;
    for (int p = 0; p < g->form->parts; p++)
        g->matrix[m].part[p] = DECLARE(g, kind, g->form->matrix[m].part_type, matrix[m].part[p]);
    g->matrix[m].ld = DECLARE_INDEX(g, matrix[m].ld);
    g->matrix[m].stride = DECLARE_INDEX(g, matrix[m].stride);
}

static void declare_scalar(generator *g, int term)
{
    const transform_form *f = g->form;
    value *scalar = g->scalar[term];
    if (f->scalars_on_device) {
        const value array =
            DECLARE(g, ANYBLAS_PARAMETER_READ_ONLY, f->scalar_type, scalar_address[term]);
        for (int p = 0; p < f->parts; p++)
            scalar[p] = anyblasBuildLoad(g->b, array, number(g, ANYBLAS_R_32U, p));
    } else {
        for (int p = 0; p < f->parts; p++)
            scalar[p] = DECLARE(g, ANYBLAS_PARAMETER_SCALAR, f->sum_type, scalar[term][p]);
    }
    const value has_real = with_sum(g, ANYBLAS_NOT_EQUAL, scalar[0], 0);
    g->is_read[term] =
        apply(g, ANYBLAS_OR, has_real, with_sum(g, ANYBLAS_NOT_EQUAL, scalar[f->parts - 1], 0));
}

static void declare_parameters(generator *g)
{
    for (int axis = 0; axis < MATRIX_AXES; axis++)
        g->extent[axis] = DECLARE_INDEX(g, extent[axis]);
    declare_matrix(g, RESULT);
    g->empty_sum = number(g, g->form->sum_type, 0);
    for (int term = 0; term < TERMS; term++) {
        if (!g->form->matrix[term].is_used)
            continue;
        declare_matrix(g, term);
        declare_scalar(g, term);
        /* A sum that starts from -0 keeps the sign of a zero that is only moved. */
        g->empty_sum = anyblasBuildSelect(g->b, g->is_read[term],
                                          number(g, g->form->sum_type, -0.0), g->empty_sum);
    }
}

/* Places */

static int contiguous_axis(const matrix_form *m)
{
    return digits_along(m, ROW_AXIS)->stride == 1 ? ROW_AXIS : COLUMN_AXIS;
}

static value add_digits(generator *g, int m, int axis, value rest, value offset)
{
    for (const order_digit *d = digits_along(&g->form->matrix[m], axis);; d++) {
        const value stride =
            d->stride == LEADING_DIMENSION ? g->matrix[m].ld : number(g, ANYBLAS_R_32U, d->stride);
        if (d->bits == ALL_THE_REST)
            return anyblasBuildMultiplyAdd(g->b, rest, stride, offset);
        const value digit = with_index(g, ANYBLAS_AND, rest, (1 << d->bits) - 1);
        offset = anyblasBuildMultiplyAdd(g->b, digit, stride, offset);
        rest = with_index(g, ANYBLAS_SHIFT_RIGHT, rest, d->bits);
    }
}

/* It is signed, as a batch's stride is. */
static value index_in(generator *g, int m, const element *e)
{
    value offset = number(g, ANYBLAS_R_32U, 0);
    for (int axis = 0; axis < MATRIX_AXES; axis++)
        offset = add_digits(g, m, axis, e->at[axis], offset);
    const value instance = anyblasBuildIndex(g->b, ANYBLAS_INDEX_BLOCK, BATCH_AXIS);
    const value first = apply(g, ANYBLAS_MULTIPLY, instance, g->matrix[m].stride);
    return convert(g, ANYBLAS_R_32I, scale_and_add(g, offset, g->form->matrix[m].step, first));
}

static value is_within(generator *g, const element *e, const value extent[MATRIX_AXES])
{
    const value has_row = apply(g, ANYBLAS_LESS, e->at[ROW_AXIS], extent[ROW_AXIS]);
    return apply(g, ANYBLAS_AND, has_row,
                 apply(g, ANYBLAS_LESS, e->at[COLUMN_AXIS], extent[COLUMN_AXIS]));
}

/* Opens a loop over the thread's elements that are within these extents. */
static element begin_elements(generator *g, int lanes_axis, const value extent[MATRIX_AXES])
{
    const value first = number(g, ANYBLAS_R_32U, 0);
    const value trip = anyblasBuildFor(g->b, first, number(g, ANYBLAS_R_32U, TRIPS));
    value local[MATRIX_AXES];
    local[lanes_axis] = anyblasBuildIndex(g->b, ANYBLAS_INDEX_THREAD, 0);
    local[!lanes_axis] =
        scale_and_add(g, trip, LINES_AT_ONCE, anyblasBuildIndex(g->b, ANYBLAS_INDEX_THREAD, 1));
    element e = {.in_tile = scale_and_add(g, local[ROW_AXIS], PADDED_TILE, local[COLUMN_AXIS])};
    for (int axis = 0; axis < MATRIX_AXES; axis++)
        e.at[axis] =
            scale_and_add(g, anyblasBuildIndex(g->b, ANYBLAS_INDEX_BLOCK, axis), TILE, local[axis]);
    anyblasBuildIf(g->b, is_within(g, &e, extent));
    return e;
}

static void end_elements(generator *g)
{
    anyblasBuildEnd(g->b);
    anyblasBuildEnd(g->b);
}

/* Arithmetic */

/* A real scalar is not multiplied out, which would make a NaN of 0 times an infinite part. */
static value scale_part(generator *g, const value *scalar, const value *x, int p)
{
    const value plain = apply(g, ANYBLAS_MULTIPLY, scalar[0], x[p]);
    if (g->form->parts == 1)
        return plain;
    const value cross = apply(g, ANYBLAS_MULTIPLY, scalar[1], x[!p]);
    const value whole = apply(g, p ? ANYBLAS_ADD : ANYBLAS_SUBTRACT, plain, cross);
    return anyblasBuildSelect(g->b, with_sum(g, ANYBLAS_EQUAL, scalar[1], 0), plain, whole);
}

static void add_term(generator *g, int term, const element *e, const value *sum)
{
    value x[MOST_PARTS] = {0};
    anyblasBuildIf(g->b, g->is_read[term]);
    const value index = index_in(g, term, e);
    for (int p = 0; p < g->form->parts; p++)
        x[p] =
            convert(g, g->form->sum_type, anyblasBuildLoad(g->b, g->matrix[term].part[p], index));
    if (g->form->matrix[term].is_conjugated)
        x[1] = anyblasBuildUnary(g->b, ANYBLAS_NEGATE, x[1]);
    for (int p = 0; p < g->form->parts; p++)
        anyblasBuildAssign(g->b, sum[p],
                           apply(g, ANYBLAS_ADD, sum[p], scale_part(g, g->scalar[term], x, p)));
    anyblasBuildEnd(g->b);
}

static bool runs_along(const generator *g, int term, int axis)
{
    return g->form->matrix[term].is_used && contiguous_axis(&g->form->matrix[term]) == axis;
}

/* Sums the terms that run along the axis, after what is in `tile`, if that is not NULL. */
static void sum_terms(generator *g, int axis, const element *e, const value *tile, value *sum)
{
    for (int p = 0; p < g->form->parts; p++)
        sum[p] = anyblasBuildVariable(g->b, tile ? anyblasBuildLoad(g->b, tile[p], e->in_tile)
                                                 : g->empty_sum);
    for (int term = 0; term < TERMS; term++)
        if (runs_along(g, term, axis))
            add_term(g, term, e, sum);
}

/* Converting to int32 rounds toward zero, as cuBLASLt does. It saturates, as storing an int8 does.
 */
static value as_stored(generator *g, value x)
{
    const int type = g->form->matrix[RESULT].part_type;
    if (type == ANYBLAS_R_8I)
        x = convert(g, ANYBLAS_R_32I, x);
    return convert(g, type == ANYBLAS_R_32I || type == ANYBLAS_R_64F ? type : ANYBLAS_R_32F, x);
}

static void sum_into_tile(generator *g, int axis, value *tile)
{
    value sum[MOST_PARTS] = {0};
    for (int p = 0; p < g->form->parts; p++)
        tile[p] =
            anyblasBuildSharedArray(g->b, (anyblasDataType_t)g->form->sum_type, TILE * PADDED_TILE);
    const element e = begin_elements(g, axis, g->extent);
    sum_terms(g, axis, &e, NULL, sum);
    for (int p = 0; p < g->form->parts; p++)
        anyblasBuildStore(g->b, tile[p], e.in_tile, sum[p]);
    end_elements(g);
    anyblasBuildBarrier(g->b);
}

static void clear_padding(generator *g, int lanes_axis)
{
    value padded[MATRIX_AXES];
    for (int axis = 0; axis < MATRIX_AXES; axis++)
        padded[axis] = apply(g, ANYBLAS_ADD, g->extent[axis], DECLARE_INDEX(g, padding[axis]));
    const element e = begin_elements(g, lanes_axis, padded);
    anyblasBuildIf(g->b, anyblasBuildUnary(g->b, ANYBLAS_NOT, is_within(g, &e, g->extent)));
    const value index = index_in(g, RESULT, &e);
    const value zero = as_stored(g, number(g, g->form->sum_type, 0));
    for (int p = 0; p < g->form->parts; p++)
        anyblasBuildStore(g->b, g->matrix[RESULT].part[p], index, zero);
    anyblasBuildEnd(g->b);
    end_elements(g);
}

static void generate(generator *g)
{
    const int axis = contiguous_axis(&g->form->matrix[RESULT]);
    const bool turns = runs_along(g, 0, !axis) || runs_along(g, 1, !axis);
    value tile[MOST_PARTS] = {0}, sum[MOST_PARTS] = {0};
    declare_parameters(g);
    if (g->form->clears_padding) {
        clear_padding(g, axis);
        return;
    }
    if (turns)
        sum_into_tile(g, !axis, tile);
    const element e = begin_elements(g, axis, g->extent);
    sum_terms(g, axis, &e, turns ? tile : NULL, sum);
    const value index = index_in(g, RESULT, &e);
    for (int p = 0; p < g->form->parts; p++)
        anyblasBuildStore(g->b, g->matrix[RESULT].part[p], index, as_stored(g, sum[p]));
    end_elements(g);
}

/* The list */

static anyblasStatus_t compile(anyblasHandle_t native, transform_kernel *k)
{
    generator g = {.made = k, .form = &k->form};
    anyblasStatus_t status = anyblasBuilderCreate(&g.b, "matrix_transform", TILE, LINES_AT_ONCE, 1);
    if (status != ANYBLAS_STATUS_SUCCESS)
        return status;
    generate(&g);
    status = anyblasKernelCreateFromBuilder(native, g.b, &k->kernel);
    (void)anyblasBuilderDestroy(g.b);
    return status;
}

static anyblasStatus_t add_kernel(anyblasHandle_t native, transform_kernel **end,
                                  const transform_form *form)
{
    transform_kernel *k = malloc(sizeof *k);
    if (!k)
        return explain(ANYBLAS_STATUS_ALLOC_FAILED, "out of host memory");
    *k = (transform_kernel){.form = *form};
    const anyblasStatus_t status = compile(native, k);
    if (status == ANYBLAS_STATUS_SUCCESS)
        *end = k;
    else
        free(k);
    return status;
}

static anyblasStatus_t launch(anyblasHandle_t native, const transform_kernel *k,
                              const transform_arguments *a)
{
    const void *values[ANYBLAS_MAX_PARAMETERS];
    for (int i = 0; i < k->parameter_count; i++) {
        values[i] = (const char *)a + k->parameters[i].offset;
        if (k->parameters[i].is_buffer)
            memcpy(&values[i], values[i], sizeof values[i]);
    }
    return anyblasKernelLaunch(native, k->kernel, CEIL_DIV(a->extent[ROW_AXIS], TILE),
                               CEIL_DIV(a->extent[COLUMN_AXIS], TILE), a->extent[BATCH_AXIS],
                               k->parameter_count, values);
}

anyblasStatus_t launch_transform(anyblasHandle_t native, transform_kernel **list,
                                 const transform_form *form, const transform_arguments *arguments)
{
    while (*list && memcmp(&(*list)->form, form, sizeof *form) != 0)
        list = &(*list)->next;
    const anyblasStatus_t status = *list ? ANYBLAS_STATUS_SUCCESS : add_kernel(native, list, form);
    return *list ? launch(native, *list, arguments) : status;
}

void destroy_transform_kernels(transform_kernel *list)
{
    while (list) {
        transform_kernel *next = list->next;
        (void)anyblasKernelDestroy(list->kernel);
        free(list);
        list = next;
    }
}
