/* A transformer's gated MLP in two launches, checked against the host:
 *
 *     hidden = silu(gate weights * tokens) * (up weights * tokens)
 *     result = down weights * hidden + tokens
 */
#include "examples/check.h"

#include <anyblas/anyblas.h>

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { TOKENS = 24, WIDTH = 64, HIDDEN = 160 };

/* A row of a C array is a column to BLAS, so weights that are stored by output take op T. */
static float gate_and_up[2 * HIDDEN][WIDTH], down[WIDTH][HIDDEN];
static float tokens[TOKENS][WIDTH], result[TOKENS][WIDTH];

/* The m x n product of weights and inputs of length k. */
static anyblasGemmDescriptor_t linear(int m, int k, const void *weights, const void *in, void *out)
{
    static const float one = 1;
    return (anyblasGemmDescriptor_t){.transa = ANYBLAS_OP_T,
                                     .m = m,
                                     .n = TOKENS,
                                     .k = k,
                                     .batchCount = 1,
                                     .alpha = &one,
                                     .A = weights,
                                     .B = in,
                                     .C = out,
                                     .lda = k,
                                     .ldb = k,
                                     .ldc = m,
                                     .Atype = ANYBLAS_R_32F,
                                     .Btype = ANYBLAS_R_32F,
                                     .Ctype = ANYBLAS_R_32F,
                                     .computeType = ANYBLAS_COMPUTE_32F};
}

static void run_on_device(anyblasHandle_t handle)
{
    void *first = NULL, *second = NULL, *in = NULL, *hidden = NULL, *out = NULL;
    check(anyblasMallocFrom(handle, &first, gate_and_up, sizeof gate_and_up));
    check(anyblasMallocFrom(handle, &second, down, sizeof down));
    check(anyblasMallocFrom(handle, &in, tokens, sizeof tokens));
    check(anyblasMalloc(handle, &hidden, sizeof(float[TOKENS][HIDDEN])));
    check(anyblasMalloc(handle, &out, sizeof result));

    /* A formula that names `gate` and `up` takes weights for twice m outputs. */
    anyblasGemmDescriptor_t widen = linear(HIDDEN, WIDTH, first, in, hidden);
    widen.epilogue = "silu(gate) * up";
    check(anyblasGemmFused(handle, &widen));

    const anyblasOperand_t residual = {
        .name = "residual", .type = ANYBLAS_R_32F, .broadcast = ANYBLAS_PER_ELEMENT, .address = in};
    anyblasGemmDescriptor_t narrow = linear(WIDTH, HIDDEN, second, hidden, out);
    narrow.epilogue = "x + residual";
    narrow.operands = &residual;
    narrow.operandCount = 1;
    check(anyblasGemmFused(handle, &narrow));

    check(anyblasDownload(handle, result, out, sizeof result));
    void *const all[] = {first, second, in, hidden, out};
    for (size_t i = 0; i < sizeof all / sizeof *all; i++)
        check(anyblasFree(handle, all[i]));
}

/* A value in double, and how far the device's may be from it. */
typedef struct {
    double value, error;
} estimate;

/* A sum of k products in float errs by less than k * FLT_EPSILON times the sum of their sizes. */
static estimate dot(const float *weights, const estimate *inputs, int k)
{
    estimate sum = {0, 0};
    for (int i = 0; i < k; i++) {
        const double rounding = k * (double)FLT_EPSILON * (fabs(inputs[i].value) + inputs[i].error);
        sum.value += weights[i] * inputs[i].value;
        sum.error += fabsf(weights[i]) * (inputs[i].error + rounding);
    }
    return sum;
}

/* silu has a slope under 1.1. With the product, it errs by under 2^-20 (1 + |gate|) itself. */
static estimate gated(estimate gate, estimate up)
{
    const double silu = gate.value / (1 + exp(-gate.value));
    const double error = 1.1 * gate.error + 0x1p-20 * (1 + fabs(gate.value));
    return (estimate){silu * up.value, error * (fabs(up.value) + up.error) + fabs(silu) * up.error};
}

static int count_right_outputs(int token)
{
    estimate in[WIDTH], hidden[HIDDEN];
    for (int i = 0; i < WIDTH; i++)
        in[i] = (estimate){tokens[token][i], 0};
    for (int i = 0; i < HIDDEN; i++)
        hidden[i] = gated(dot(gate_and_up[i], in, WIDTH), dot(gate_and_up[HIDDEN + i], in, WIDTH));
    int right = 0;
    for (int i = 0; i < WIDTH; i++) {
        const estimate x = dot(down[i], hidden, HIDDEN);
        const double expected = x.value + in[i].value;
        right += fabs(result[token][i] - expected) <= x.error + FLT_EPSILON * fabs(expected);
    }
    return right;
}

/* Values that look random, up to `scale` in size. */
static void fill(float *values, int count, float scale)
{
    static int drawn;
    for (int i = 0; i < count; i++, drawn++)
        values[i] = scale * (float)sin((double)drawn * drawn);
}

int main(void)
{
    for (int i = 0; i < TOKENS; i++)
        fill(tokens[i], WIDTH, 1);
    for (int i = 0; i < 2 * HIDDEN; i++)
        fill(gate_and_up[i], WIDTH, 0.25F);
    for (int i = 0; i < WIDTH; i++)
        fill(down[i], HIDDEN, 0.125F);

    anyblasHandle_t handle = NULL;
    check(anyblasCreate(&handle));
    run_on_device(handle);
    check(anyblasDestroy(handle));

    int right = 0;
    for (int token = 0; token < TOKENS; token++)
        right += count_right_outputs(token);
    printf("%d of %d outputs agree with the host's\n", right, TOKENS * WIDTH);
    return right == TOKENS * WIDTH ? EXIT_SUCCESS : EXIT_FAILURE;
}
