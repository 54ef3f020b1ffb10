#include "sweep.h"

#include "gemm_case.h"
#include "handle.h"
#include "numeric.h"
#include "plan.h"

#include <stdio.h>

typedef struct {
    anyblasHandle_t handle;
    const kernel_variant *kernel;
    bool fenced;
    int failures;
} sweep;

/* An aligned kernel needs whole vectors along an operand's contiguous dimension. */
static arrangement place_operand(bool aligned, int64_t *contiguous)
{
    if (!aligned)
        return (arrangement){.offset = 1, .padding = 1, .gap = 1};
    *contiguous = ROUND_UP(*contiguous, QUAD);
    return (arrangement){.padding = QUAD};
}

/* Gives a case the layout that the kernel was listed for. */
static gemm_case in_kernels_layout(const sweep *s, gemm_case c)
{
    const anyblasGemmProblem_t *listed = &s->kernel->problem;
    const gemm_case asked = c;
    c.transa = listed->transa;
    c.transb = listed->transb;
    c.a = place_operand(!listed->alignmentA, c.transa == ANYBLAS_OP_N ? &c.m : &c.k);
    c.b = place_operand(!listed->alignmentB, c.transb == ANYBLAS_OP_N ? &c.k : &c.n);
    if (s->kernel->algorithm.kernel == ANYBLAS_KERNEL_PACKED) {
        c.m = asked.m;
        c.n = asked.n;
        c.k = asked.k;
    }
    c.a.order = asked.a.order;
    c.b.order = asked.b.order;
    c.data = data_for(c.k);
    c.fenced = s->fenced;
    return c;
}

static void run(sweep *s, int splits, bool last_wave, gemm_case shape)
{
    const gemm_case c = in_kernels_layout(s, shape);
    kernel_variant pinned = *s->kernel;
    pinned.algorithm.splits = splits;
    pinned.algorithm.splitsLastWave = last_wave;
    gemm_outcome got = {.status = anyblasSetGemmAlgorithm(s->handle, &pinned.algorithm)};
    if (got.status == ANYBLAS_STATUS_SUCCESS)
        got = run_gemm_case(s->handle, &c);
    if (gemm_is_right(&got))
        return;
    const gemm_report report = describe_gemm(&c, &got);
    fprintf(stderr, "%s: %s\n", name_of_variant(&pinned).text, report.text);
    s->failures++;
}

/* How many tiles the device runs at once. */
static int64_t wave_size(const sweep *s)
{
    const anyblasGemmProblem_t *listed = &s->kernel->problem;
    const device_caps *caps = &s->handle->dev->caps;
    gemm_shape shape = {.extent = {QUAD, QUAD}, .k = QUAD, .products = 1};
    shape_set_layout(&shape, SIDE_A, listed->transa, QUAD, (uint64_t)listed->alignmentA);
    shape_set_layout(&shape, SIDE_B, listed->transb, QUAD, (uint64_t)listed->alignmentB);
    gemm_plan plan;
    const char *fault = plan_tile(&shape, caps, &s->kernel->algorithm, &plan);
    return fault ? 1 : (int64_t)caps->units * plan.resident_blocks;
}

/* A batch of thin products, cheap to check, with a few more tiles than one wave. */
static gemm_case beyond_one_wave(const sweep *s)
{
    const anyblasAlgorithm_t *a = &s->kernel->algorithm;
    gemm_case c = {.m = 2 * a->blockM + 1, .n = 1, .k = a->blockK + 1, .alpha = 2, .beta = -1};
    c.a.order = BATCH_SHARED;
    c = in_kernels_layout(s, c);
    c.routine = GEMM_STRIDED;
    c.batch = wave_size(s) / (CEIL_DIV(c.m, a->blockM) * CEIL_DIV(c.n, a->blockN)) + 1;
    return c;
}

static bool takes_pointer_arrays(const kernel_variant *kernel)
{
    return kernel->problem.alignmentA && kernel->problem.alignmentB;
}

static gemm_case through_pointers(gemm_case c)
{
    c.routine = GEMM_POINTERS;
    c.a.order = c.b.order = c.c.order = BATCH_UNEVEN;
    return c;
}

static void sweep_tiles(sweep *s)
{
    const anyblasAlgorithm_t *a = &s->kernel->algorithm;
    const int64_t m = a->blockM, n = a->blockN, k = a->blockK;
    const arrangement odd = {.offset = 1, .padding = 2}, padded = {.padding = 1, .aligned = true};

    const gemm_case exact = {.m = 2 * m, .n = n, .k = a->stages * k, .alpha = 1};
    const gemm_case ragged = {.m = m + 5,
                              .n = 2 * n - 1,
                              .k = (2 * a->stages + 1) * k + 3,
                              .alpha = -2,
                              .beta = 0.5F,
                              .c = odd};
    const gemm_case tiny = {
        .m = 1, .n = 1, .k = 1, .alpha = 2, .device_scalars = true, .c = padded};
    run(s, 1, false, exact);
    run(s, 1, false, ragged);
    run(s, 1, false, tiny);

    const gemm_case batch = {.routine = GEMM_STRIDED,
                             .batch = 2,
                             .m = m + 4,
                             .n = n + 1,
                             .k = 4 * k + 1,
                             .alpha = 0.5F,
                             .beta = 2,
                             .b = {.order = BATCH_BACKWARD},
                             .c = padded};
    run(s, 3, false, batch);
    run(s, 70, false, (gemm_case){.m = 3, .n = 2, .k = 70 * k - 1, .alpha = 1, .c = odd});
    run(s, 2, true, beyond_one_wave(s));
    for (int splits = 1; splits <= 2 && takes_pointer_arrays(s->kernel); splits++)
        run(s, splits, false, through_pointers(batch));
}

static void sweep_packed(sweep *s)
{
    const anyblasAlgorithm_t *a = &s->kernel->algorithm;
    gemm_case c = {
        .routine = GEMM_STRIDED, .m = a->blockM, .n = a->blockN, .k = a->blockK, .alpha = 1};
    c.batch = 2 * a->products;
    run(s, 1, false, c);

    c.batch = 3 * a->products - 1;
    c.beta = -0.5F;
    c.device_scalars = true;
    c.b.order = BATCH_BACKWARD;
    c.c = (arrangement){.offset = 1, .padding = 2};
    run(s, 1, false, c);
    if (takes_pointer_arrays(s->kernel))
        run(s, 1, false, through_pointers(c));
}

int sweep_kernel(anyblasHandle_t handle, const kernel_variant *kernel, bool fenced)
{
    sweep s = {.handle = handle, .kernel = kernel, .fenced = fenced};
    if (kernel->algorithm.kernel == ANYBLAS_KERNEL_PACKED)
        sweep_packed(&s);
    else
        sweep_tiles(&s);
    return s.failures;
}
