/* Compiles a + b - c to one kernel, runs it, changes a and b, and runs it again. */
#include "examples/check.h"

#include <anyblas/anyblas.h>
#include <anyblas/expressions.h>

#include <stdio.h>

enum { N = 4 };

static void print(anyblasHandle_t handle, const char *title, const void *vector)
{
    float values[N];
    check(anyblasDownload(handle, values, vector, sizeof values));
    printf("%s:", title);
    for (int i = 0; i < N; i++)
        printf(" %g", values[i]);
    putchar('\n');
}

int main(void)
{
    anyblasHandle_t handle = NULL;
    check(anyblasCreate(&handle));

    /* a has no axes, so it is added to every element. */
    const anyblasTensor_t tensors[] = {
        {.name = "a", .type = ANYBLAS_R_32F},
        {.name = "b", .type = ANYBLAS_R_32F, .rank = 1, .shape = {N}},
        {.name = "c", .type = ANYBLAS_R_32F, .rank = 1, .shape = {N}},
    };
    anyblasExpression_t expression = NULL;
    size_t result_bytes = 0;
    check(anyblasExpressionCreate(handle, "a + b - c", 3, tensors, &expression));
    check(anyblasExpressionGetResult(expression, NULL, &result_bytes));

    void *a = NULL, *b = NULL, *c = NULL, *result = NULL;
    check(anyblasMallocFrom(handle, &a, &(float){100}, sizeof(float)));
    check(anyblasMallocFrom(handle, &b, (float[N]){10, 20, 30, 40}, sizeof(float[N])));
    check(anyblasMallocFrom(handle, &c, (float[N]){1, 2, 3, 4}, sizeof(float[N])));
    check(anyblasMalloc(handle, &result, result_bytes));
    const void *inputs[] = {a, b, c};

    check(anyblasExpressionRun(handle, expression, 3, inputs, result));
    print(handle, "a + b - c", result);

    check(anyblasUpload(handle, a, &(float){0.5F}, sizeof(float)));
    check(anyblasUpload(handle, b, (float[N]){8, 6, 4, 2}, sizeof(float[N])));
    check(anyblasExpressionRun(handle, expression, 3, inputs, result));
    print(handle, "with a new a and b", result);

    check(anyblasExpressionDestroy(expression));
    check(anyblasFree(handle, a));
    check(anyblasFree(handle, b));
    check(anyblasFree(handle, c));
    check(anyblasFree(handle, result));
    check(anyblasDestroy(handle));
    return 0;
}
