#include "tests/process/scenario.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SKIPPED = 77 };

void insist(bool holds, const char *condition, int line)
{
    if (holds)
        return;
    (void)fprintf(stderr, "line %d: not true: %s (last error: %s)\n", line, condition,
                  anyblasGetLastError());
    _exit(EXIT_FAILURE);
}

bool is_refusal(anyblasStatus_t got, anyblasStatus_t status, const char *word)
{
    return got == status && strstr(anyblasGetLastError(), word);
}

product prepare_product(int n)
{
    product p = {.n = n};
    if (is_refusal(anyblasCreate(&p.handle), ANYBLAS_STATUS_NOT_INITIALIZED, "no usable")) {
        (void)fprintf(stderr, "skipped: %s\n", anyblasGetLastError());
        _exit(SKIPPED);
    }
    const size_t count = (size_t)n * (size_t)n;
    float *ones = malloc(count * sizeof *ones);
    INSIST(ones);
    for (size_t i = 0; ones && i < count; i++)
        ones[i] = 1;
    SUCCEEDS(anyblasMallocFrom(p.handle, (void **)&p.ones, ones, count * sizeof *ones));
    SUCCEEDS(anyblasMallocZeroed(p.handle, (void **)&p.c, count * sizeof *ones));
    free(ones);
    return p;
}

anyblasStatus_t queue_product(const product *p)
{
    const int n = p->n;
    return anyblasSgemm(p->handle, ANYBLAS_OP_N, ANYBLAS_OP_N, n, n, n, &(float){1}, p->ones, n,
                        p->ones, n, &(float){0}, p->c, n);
}

void check_product(const product *p)
{
    float last = 0;
    SUCCEEDS(
        anyblasDownload(p->handle, &last, p->c + (size_t)p->n * (size_t)p->n - 1, sizeof last));
    INSIST(last == (float)p->n);
}

anyblasStatus_t multiply(const product *p)
{
    const anyblasStatus_t status = queue_product(p);
    if (status == ANYBLAS_STATUS_SUCCESS)
        check_product(p);
    return status;
}

anyblasStatus_t run_new_expression(const product *p, int number)
{
    const anyblasTensor_t x = {.name = "x", .type = ANYBLAS_R_32F, .rank = 1, .shape = {p->n}};
    char formula[32];
    (void)snprintf(formula, sizeof formula, "exp(x) + %d", number);
    anyblasExpression_t expression = NULL;
    anyblasStatus_t status = anyblasExpressionCreate(p->handle, formula, 1, &x, &expression);
    if (status == ANYBLAS_STATUS_SUCCESS)
        status = anyblasExpressionRun(p->handle, expression, 1, (const void *[]){p->ones}, p->c);
    (void)anyblasExpressionDestroy(expression);
    return status;
}

int main(int count, char **arguments)
{
#define LIST_SCENARIO(name) {#name, name},
    static const struct {
        const char *name;
        void (*play)(void);
    } scenarios[] = {SCENARIOS(LIST_SCENARIO)};
    unsetenv("ANYBLAS_CACHE_DIR");
    unsetenv("XDG_CACHE_HOME");
    unsetenv("HOME");
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
    setenv("CUDA_CACHE_DISABLE", "1", 1);
    for (size_t i = 0; count == 2 && i < sizeof scenarios / sizeof *scenarios; i++) {
        if (strcmp(arguments[1], scenarios[i].name) == 0) {
            scenarios[i].play();
            return EXIT_SUCCESS;
        }
    }
    (void)fprintf(stderr, "name a scenario from scenario.h\n");
    return EXIT_FAILURE;
}
