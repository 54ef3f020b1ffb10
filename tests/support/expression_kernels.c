#include "tests/support/expression_kernels.h"

#include "base/error.h"
#include "base/numeric.h"
#include "tests/interpreter/interpreter.h"

#include <anyblas/expressions.h>
#include <stdio.h>

static const char *const formulas[] = {
    "e = exp(x - max(x)); e / sum(e)",
    "d = x - mean(x); d * rsqrt(mean(d * d) + 1e-5) * w + b",
    "min(where(x == max(x, axis=0), i64(index(0)), length(0)), axis=0)",
    "w[i64(x)] + b",
};

static const anyblasDataType_t types[] = {ANYBLAS_R_32F, ANYBLAS_R_16BF, ANYBLAS_R_16F};
static const int64_t row_lengths[] = {24, 1024, 32768, 50257, ANYBLAS_LENGTH(1)};

static struct {
    const backend *real;
    kernel_visitor *visit;
    void *context;
    char name[200];
} watch;

static anyblasStatus_t visit_and_load(device *dev, const ir_kernel *program, buffer *binary,
                                      device_kernel **kernel)
{
    watch.visit(watch.context, watch.name, program);
    return watch.real->load(dev, program, binary, kernel);
}

static anyblasStatus_t make_expression(anyblasHandle_t handle, int index)
{
    const char *formula = formulas[index % COUNT_OF(formulas)];
    const int64_t length = row_lengths[index % COUNT_OF(row_lengths)];
    const anyblasDataType_t type = types[index % COUNT_OF(types)];
    const anyblasTensor_t inputs[] = {{"x", type, 2, .shape = {ANYBLAS_LENGTH(0), length}},
                                      {"w", type, 1, .shape = {length}},
                                      {"b", type, 1, .shape = {length}}};
    (void)snprintf(watch.name, sizeof watch.name, "expression %s, in type %d, on rows of %d",
                   formula, type, (int)MAX(length, -1));
    anyblasExpression_t e = NULL;
    TRY(anyblasExpressionCreate(handle, formula, COUNT_OF(inputs), inputs, &e));
    return anyblasExpressionDestroy(e);
}

anyblasStatus_t visit_expression_kernels(const char *target, int first, int period,
                                         kernel_visitor *visit, void *context)
{
    static backend watching;
    anyblasHandle_t handle = NULL;
    TRY(interpreter_create_handle(&(interpreter_options){.target = target}, &handle));
    device *dev = interpreter_device(handle);
    watching = *(watch.real = dev->backend);
    watching.load = visit_and_load;
    dev->backend = &watching;
    watch.visit = visit, watch.context = context;
    /* The counts of formulas, lengths and types have no common factor. */
    for (int i = first; i < COUNT_OF(formulas) * COUNT_OF(row_lengths) * COUNT_OF(types);
         i += period)
        TRY(make_expression(handle, i));
    return anyblasDestroy(handle);
}
