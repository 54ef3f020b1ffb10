/* A network of two layers that computes XOR, on any back end. A layer is an SGEMM, and then one
 * fused kernel for its bias and its activation. */
#include "examples/check.h"

#include <anyblas/anyblas.h>
#include <anyblas/expressions.h>

#include <stdio.h>

enum { BATCH = 4, INPUTS = 2, HIDDEN = 2, OUTPUTS = 1 };

typedef struct {
    int inputs, outputs;
    void *weights, *bias; /* the weights have a column for each input */
    void *values;         /* a column of outputs for each sample */
    anyblasExpression_t activation;
} layer;

static layer create_layer(anyblasHandle_t handle, int inputs, int outputs, const float *weights,
                          const float *bias, const char *activation)
{
    layer l = {.inputs = inputs, .outputs = outputs};
    const size_t column_bytes = (size_t)outputs * sizeof(float);
    check(anyblasMallocFrom(handle, &l.weights, weights, (size_t)inputs * column_bytes));
    check(anyblasMallocFrom(handle, &l.bias, bias, column_bytes));
    check(anyblasMalloc(handle, &l.values, BATCH * column_bytes));

    /* A column is the last axis, so the bias is broadcast over the batch. */
    const anyblasTensor_t tensors[] = {
        {.name = "z", .type = ANYBLAS_R_32F, .rank = 2, .shape = {BATCH, outputs}},
        {.name = "bias", .type = ANYBLAS_R_32F, .rank = 1, .shape = {outputs}},
    };
    check(anyblasExpressionCreate(handle, activation, 2, tensors, &l.activation));
    return l;
}

/* Queues values = activation(weights * x + bias). */
static void forward(anyblasHandle_t handle, const layer *l, const float *x)
{
    const float one = 1, zero = 0;
    check(anyblasSgemm(handle, ANYBLAS_OP_N, ANYBLAS_OP_N, l->outputs, BATCH, l->inputs, &one,
                       l->weights, l->outputs, x, l->inputs, &zero, l->values, l->outputs));
    const void *inputs[] = {l->values, l->bias};
    check(anyblasExpressionRun(handle, l->activation, 2, inputs, l->values));
}

static void destroy_layer(anyblasHandle_t handle, const layer *l)
{
    check(anyblasExpressionDestroy(l->activation));
    check(anyblasFree(handle, l->weights));
    check(anyblasFree(handle, l->bias));
    check(anyblasFree(handle, l->values));
}

int main(void)
{
    anyblasHandle_t handle = NULL;
    check(anyblasCreate(&handle));

    /* One hidden unit counts the inputs that are set, and the other fires when both are. */
    const layer hidden = create_layer(handle, INPUTS, HIDDEN, (float[]){1, 1, 1, 1},
                                      (float[]){0, -1}, "max(z + bias, 0)");
    const layer output = create_layer(handle, HIDDEN, OUTPUTS, (float[]){8, -16}, (float[]){-4},
                                      "1 / (1 + exp(-(z + bias)))");

    const float samples[BATCH][INPUTS] = {{0, 0}, {0, 1}, {1, 0}, {1, 1}};
    void *x = NULL;
    check(anyblasMallocFrom(handle, &x, samples, sizeof samples));
    forward(handle, &hidden, x);
    forward(handle, &output, hidden.values);

    float answers[BATCH];
    check(anyblasDownload(handle, answers, output.values, sizeof answers));
    for (int i = 0; i < BATCH; i++)
        printf("%g xor %g: %.3f\n", samples[i][0], samples[i][1], answers[i]);

    check(anyblasFree(handle, x));
    destroy_layer(handle, &hidden);
    destroy_layer(handle, &output);
    check(anyblasDestroy(handle));
    return 0;
}
