/* Multiplies two matrices on the best device, checks the product and times it. */
#include "examples/check.h"

#include <anyblas/anyblas.h>

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 512 };

/* Column-major, as in every BLAS: row i of column j is at [i + j * N]. */
static float a[N * N], b[N * N], c[N * N];

static float *copy_to_device(anyblasHandle_t handle, const float *matrix)
{
    void *copy = NULL;
    check(anyblasMalloc(handle, &copy, sizeof a));
    check(anyblasUpload(handle, copy, matrix, sizeof a));
    return copy;
}

/* Queues C = A * B. */
static void multiply(anyblasHandle_t handle, const float *A, const float *B, float *C)
{
    const float alpha = 1;
    const float beta = 0;
    check(
        anyblasSgemm(handle, ANYBLAS_OP_N, ANYBLAS_OP_N, N, N, N, &alpha, A, N, B, N, &beta, C, N));
}

static double milliseconds_per_call(anyblasHandle_t handle, int calls, const float *A,
                                    const float *B, float *C)
{
    anyblasEvent_t start = NULL;
    anyblasEvent_t stop = NULL;
    check(anyblasEventCreate(handle, &start));
    check(anyblasEventCreate(handle, &stop));
    check(anyblasEventRecord(handle, start));
    for (int i = 0; i < calls; i++)
        multiply(handle, A, B, C);
    check(anyblasEventRecord(handle, stop));
    float milliseconds = 0;
    check(anyblasEventElapsedTime(handle, &milliseconds, start, stop));
    check(anyblasEventDestroy(handle, start));
    check(anyblasEventDestroy(handle, stop));
    return (double)milliseconds / calls;
}

/* A sum of N products in float errs by less than N * FLT_EPSILON times the sum of their sizes. */
static bool entry_is_right(int i, int j)
{
    double sum = 0;
    double size = 0;
    for (int l = 0; l < N; l++) {
        const double product = (double)a[i + l * N] * b[l + j * N];
        sum += product;
        size += fabs(product);
    }
    return fabs(c[i + j * N] - sum) <= N * FLT_EPSILON * size;
}

int main(void)
{
    for (int i = 0; i < N * N; i++) {
        a[i] = sinf((float)i);
        b[i] = cosf((float)i);
    }

    anyblasHandle_t handle = NULL;
    anyblasDeviceInfo_t device;
    check(anyblasCreate(&handle));
    check(anyblasGetDevice(handle, &device));
    printf("device: %s, %s\n", device.id, device.name);

    float *A = copy_to_device(handle, a);
    float *B = copy_to_device(handle, b);
    float *C = copy_to_device(handle, c);
    multiply(handle, A, B, C); /* the first call also compiles the kernel */
    check(anyblasDownload(handle, c, C, sizeof c));

    int wrong = 0;
    for (int i = 0; i < N * N; i++)
        wrong += !entry_is_right(i / N, i % N);
    printf("SGEMM %dx%dx%d: %d of %d entries agree with float64\n", N, N, N, N * N - wrong, N * N);

    const int calls = device.kind == ANYBLAS_DEVICE_CPU ? 1 : 100;
    const double milliseconds = milliseconds_per_call(handle, calls, A, B, C);
    printf("time: %.3f ms a call, %.1f GFLOP/s\n", milliseconds, 2e-6 * N * N * N / milliseconds);

    check(anyblasFree(handle, A));
    check(anyblasFree(handle, B));
    check(anyblasFree(handle, C));
    check(anyblasDestroy(handle));
    return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
