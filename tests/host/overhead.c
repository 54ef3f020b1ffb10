/* Times small calls through the host library and straight to libblas.so.3. */
#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { CALLS = 2000, ROUNDS = 200 };

typedef void axpy_function(const int *, const double *, const double *, const int *, double *,
                           const int *);
typedef void gemv_function(const char *, const int *, const int *, const double *, const double *,
                           const int *, const double *, const int *, const double *, double *,
                           const int *);
typedef void gemm_function(const char *, const char *, const int *, const int *, const int *,
                           const double *, const double *, const int *, const double *, const int *,
                           const double *, double *, const int *);
typedef void cblas_gemm_function(int, int, int, int, int, int, double, const double *, int,
                                 const double *, int, double, double *, int);
typedef void (*any_function)(void);

axpy_function daxpy_;
gemv_function dgemv_;
gemm_function dgemm_;
cblas_gemm_function cblas_dgemm;

static const int n = 2, step = 1;
static const double one = 1, a[4] = {1, 2, 3, 4};
static double c[4];

static void call_axpy(any_function function)
{
    ((axpy_function *)function)(&n, &one, a, &step, c, &step);
}

static void call_gemv(any_function function)
{
    ((gemv_function *)function)("N", &n, &n, &one, a, &n, a, &step, &one, c, &step);
}

static void call_gemm(any_function function)
{
    ((gemm_function *)function)("N", "N", &n, &n, &n, &one, a, &n, a, &n, &one, c, &n);
}

static void call_cblas_gemm(any_function function)
{
    ((cblas_gemm_function *)function)(101, 111, 111, n, n, n, one, a, n, a, n, one, c, n);
}

static double nanoseconds_per_call(void (*call)(any_function), any_function function)
{
    struct timespec start;
    struct timespec stop;
    clock_gettime(CLOCK_MONOTONIC, &start);
    for (int i = 0; i < CALLS; i++)
        call(function);
    clock_gettime(CLOCK_MONOTONIC, &stop);
    return (1e9 * (double)(stop.tv_sec - start.tv_sec) + (double)(stop.tv_nsec - start.tv_nsec)) /
           CALLS;
}

/* Rounds are short and the quickest counts, so that a busy machine gives the same figure. */
static void compare(void *system, const char *name, any_function ours, void (*call)(any_function))
{
    void *address = system ? dlsym(system, name) : NULL;
    if (!address) {
        fprintf(stderr, "There is no libblas.so.3 with %s\n", name);
        exit(EXIT_FAILURE);
    }
    any_function theirs = NULL;
    memcpy(&theirs, &address, sizeof theirs);
    double direct = HUGE_VAL;
    double forwarded = HUGE_VAL;
    for (int round = 0; round < ROUNDS; round++) {
        direct = fmin(direct, nanoseconds_per_call(call, theirs));
        forwarded = fmin(forwarded, nanoseconds_per_call(call, ours));
    }
    printf("%-12s %6.1f ns direct, %6.1f ns more forwarded\n", name, direct, forwarded - direct);
}

int main(void)
{
    void *system = dlopen("libblas.so.3", RTLD_LAZY | RTLD_LOCAL);
    compare(system, "daxpy_", (any_function)daxpy_, call_axpy);
    compare(system, "dgemv_", (any_function)dgemv_, call_gemv);
    compare(system, "dgemm_", (any_function)dgemm_, call_gemm);
    compare(system, "cblas_dgemm", (any_function)cblas_dgemm, call_cblas_gemm);
    return EXIT_SUCCESS;
}
