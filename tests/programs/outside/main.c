/* A user's program, in C that is also C++. With an argument it multiplies on the default device. */
#include <anyblas/anyblas.h>

#include <stdio.h>
#include <stdlib.h>

/* The library uses these names inside. They must not clash. */
int ir_add;
int buffer_free;

static void check(anyblasStatus_t status)
{
    if (status == ANYBLAS_STATUS_SUCCESS)
        return;
    fprintf(stderr, "%s\n", anyblasGetLastError());
    exit(EXIT_FAILURE);
}

static void classify(void)
{
    static anyblasGemmProblem_t problem;
    problem.m = problem.n = 64;
    problem.k = 8192;
    anyblasSelector_t selector = NULL;
    anyblasFamily_t family = ANYBLAS_FAMILY_STANDARD;
    check(anyblasSelectorCreate(&selector, "sm_80"));
    check(anyblasSelectorClassify(selector, &problem, &family));
    check(anyblasSelectorDestroy(selector));
    puts(anyblasGetFamilyName(family));
}

static void multiply(void)
{
    float abc[12] = {1, 2, 3, 4, 5, 6, 7, 8};
    const float one = 1;
    const float zero = 0;
    anyblasHandle_t handle = NULL;
    void *memory = NULL;
    check(anyblasCreate(&handle));
    check(anyblasMalloc(handle, &memory, sizeof abc));
    check(anyblasUpload(handle, memory, abc, sizeof abc));
    float *a = (float *)memory;
    check(anyblasSgemm(handle, ANYBLAS_OP_N, ANYBLAS_OP_N, 2, 2, 2, &one, a, 2, a + 4, 2, &zero,
                       a + 8, 2));
    check(anyblasDownload(handle, abc, memory, sizeof abc));
    check(anyblasFree(handle, memory));
    check(anyblasDestroy(handle));
    printf("%g %g %g %g\n", abc[8], abc[9], abc[10], abc[11]);
}

int main(int argc, char **argv)
{
    (void)argv;
    if (argc > 1)
        multiply();
    else
        classify();
    return EXIT_SUCCESS;
}
