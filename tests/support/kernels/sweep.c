#include "tests/support/kernels/sweep.h"

#include "base/numeric.h"
#include "blas/runtime/handle.h"
#include "dispatch/plan/plan.h"

#include <stdio.h>

typedef struct {
    anyblasHandle_t handle;
    const kernel_variant *kernel;
    sweep_options options;
    int cases, failures;
} sweep;

typedef struct {
    int splits; /* 0: none */
    bool last_wave, repacks;
} pinning;

/* So many rows of any C are whole vectors, as its tensor map needs. */
enum { WHOLE_VECTORS = 8 };

static const pinning unsplit = {0};
static const arrangement odd = {.offset = 1, .padding = 2};
static const arrangement padded = {.padding = 1, .aligned = true};

static bool is_kind(const sweep *s, anyblasKernelKind_t kind)
{
    return s->kernel->algorithm.kernel == kind;
}

/* An aligned kernel needs whole vectors along an operand's contiguous dimension, unless TMA copies
 * feed it. A packed kernel's sizes are fixed. */
static arrangement place_operand(const sweep *s, int alignment, batch_order order,
                                 int64_t *contiguous)
{
    const int vector = values_per_vector(traits_of(s->kernel->type)->input);
    const int unit = alignment / value_bytes(traits_of(s->kernel->type)->input);
    if (unit > 0) {
        *contiguous = ROUND_UP(*contiguous, unit);
        return (arrangement){.offset = unit, .padding = unit, .gap = unit, .order = order};
    }
    if (!is_kind(s, ANYBLAS_KERNEL_WARPGROUP) && !is_kind(s, ANYBLAS_KERNEL_PACKED))
        *contiguous = ROUND_UP(*contiguous, vector);
    return (arrangement){
        .padding = vector, .aligned = is_kind(s, ANYBLAS_KERNEL_WARPGROUP), .order = order};
}

/* Gives a case the type and layout that the kernel was listed for. */
static gemm_case in_kernels_layout(const sweep *s, gemm_case c)
{
    const anyblasGemmProblem_t *listed = &s->kernel->problem;
    c.type = s->kernel->type;
    c.pedantic = listed->math == ANYBLAS_PEDANTIC_MATH;
    c.fast = listed->math == ANYBLAS_FAST_MATH;
    c.transa = listed->transa;
    if (s->kernel->algorithm.emulation)
        c.k = MAX(c.k, MIN_EMULATED_K);
    c.transb = listed->transb;
    c.a = place_operand(s, listed->alignmentA, c.a.order, c.transa == ANYBLAS_OP_N ? &c.m : &c.k);
    c.b = place_operand(s, listed->alignmentB, c.b.order, c.transb == ANYBLAS_OP_N ? &c.k : &c.n);
    c.data = data_for(c.type, c.k);
    c.periodic = c.m * c.n * c.k > 1 << 20;
    c.fenced = s->options.fenced;
    return c;
}

gemm_case in_layout_of(const kernel_variant *kernel, gemm_case c)
{
    return in_kernels_layout(&(sweep){.kernel = kernel}, c);
}

static gemm_case with_epilogue(gemm_case c, int turn)
{
    const int activations = takes_gelu(c.type) ? 3 : 2;
    c.routine = GEMM_FUSED;
    c.activation = (anyblasActivation_t)(turn % activations);
    c.bias = c.activation == ANYBLAS_ACTIVATION_NONE || turn % 5 != 4;
    return c;
}

/* What one kernel serves in several forms changes from case to case. */
static gemm_case varied(const sweep *s, gemm_case c)
{
    const int turn = s->cases;
    if (c.type == CASE_F16 && turn % 3 == 2)
        c.type = CASE_F16_HALF_SCALARS;
    if (has_fp8_inputs(c.type) && turn % 3 == 2)
        c.type = c.type == CASE_E4M3 ? CASE_MIXED_TO_F16 : CASE_MIXED_TO_F32;
    c.scaled = has_fp8_inputs(c.type) && c.routine != GEMM_POINTERS && turn % 4 != 0;
    c.routine = c.scaled ? GEMM_FUSED : c.routine;
    c.alpha_imaginary = -c.alpha / 2;
    c.beta_imaginary = 2 * c.beta;
    return s->kernel->problem.fused ? with_epilogue(c, turn) : c;
}

gemm_outcome run_uncut_case(anyblasHandle_t handle, const gemm_case *c)
{
    handle->k_cuts = CUT_ONLY_TO_FIT;
    const gemm_outcome got = run_gemm_case(handle, c);
    handle->k_cuts = CUT_LONG_SUMS;
    return got;
}

static void run(sweep *s, pinning how, gemm_case shape)
{
    const gemm_case c = varied(s, in_kernels_layout(s, shape));
    kernel_variant pinned = *s->kernel;
    pinned.algorithm.splits = MAX(how.splits, 1);
    pinned.algorithm.splitsLastWave = how.last_wave;
    pinned.algorithm.repacks |= how.repacks ? ANYBLAS_REPACK_A | ANYBLAS_REPACK_B : 0;
    s->cases++;
    if (s->options.verbose)
        fprintf(stderr, "  %s: %s\n", name_of(&pinned.algorithm).text,
                describe_gemm(&c, NULL).text);
    gemm_outcome got = {.status = anyblasSetGemmAlgorithm(s->handle, &pinned.algorithm)};
    if (got.status == ANYBLAS_STATUS_SUCCESS)
        got = run_uncut_case(s->handle, &c);
    if (gemm_is_right(&got))
        return;
    s->failures++;
    if (s->options.silent)
        return;
    const gemm_report report = describe_gemm(&c, &got);
    fprintf(stderr, "FAILED %s: %s\n", name_of_variant(&pinned).text, report.text);
}

static int64_t sum_bytes_per_tile(const sweep *s)
{
    const anyblasAlgorithm_t *a = &s->kernel->algorithm;
    return (int64_t)a->blockM * a->blockN * value_bytes(traits_of(s->kernel->type)->sum);
}

/* At least as many tiles as the device runs at once. Their sums must fit in its registers. */
static int64_t wave_size(const sweep *s)
{
    const anyblasAlgorithm_t *a = &s->kernel->algorithm;
    const device_caps *caps = &s->handle->dev->caps;
    const int cluster = MAX(a->cluster, 1);
    int64_t blocks = MIN(caps->unit_blocks, caps->unit_threads / a->threads);
    blocks = MIN(blocks, caps->unit_shared_bytes / MAX((int64_t)a->sharedBytes, 1));
    blocks = MIN(blocks, 4 * caps->unit_registers * cluster / sum_bytes_per_tile(s));
    return CEIL_DIV(caps->units * MAX(blocks, 1), cluster);
}

/* A batch of thin products, cheap to check, with an odd number of tiles just beyond one wave. */
static void sweep_last_wave(sweep *s)
{
    const anyblasAlgorithm_t *a = &s->kernel->algorithm;
    gemm_case c = {.m = 2 * a->blockM + 1, .n = 1, .k = a->blockK + 1, .alpha = 2, .beta = -1};
    c.a.order = BATCH_SHARED;
    c = in_kernels_layout(s, c);
    const int64_t tiles = CEIL_DIV(c.m, a->blockM) * CEIL_DIV(c.n, a->blockN);
    c.routine = GEMM_STRIDED;
    c.batch = (wave_size(s) / tiles + 1) | 1;
    c.workspace = (size_t)(2 * c.batch * tiles * sum_bytes_per_tile(s)) + (32 << 20);
    run(s, (pinning){.splits = 2, .last_wave = true}, c);
}

/* A block takes several tiles, and its ring of stages wraps within each. Only with an
 * aligned C do tiles leave by TMA, so that case alone has whole ones. */
static void sweep_persistence(sweep *s)
{
    const anyblasAlgorithm_t *a = &s->kernel->algorithm;
    const int64_t wave = wave_size(s), k = a->stages * a->blockK + 3;
    int64_t across = 2;
    while (across * across < wave)
        across++;
    gemm_case c = {.m = (2 * wave / across + 1) * a->blockM - WHOLE_VECTORS,
                   .n = across * a->blockN - 5,
                   .k = k,
                   .alpha = 2,
                   .c = padded};
    run(s, unsplit, c);

    c.m = (wave + 1) * a->blockM + WHOLE_VECTORS;
    c.n = 19;
    for (int i = 1; i < 4; i++) {
        c.beta = i & 1 ? -0.5 : 0;
        c.c = i & 2 ? odd : padded;
        run(s, unsplit, c);
    }
}

/* The workspace holds a tile's worth of both operands, and less than the whole of either. */
static void sweep_panels(sweep *s)
{
    const anyblasAlgorithm_t *a = &s->kernel->algorithm;
    const int64_t sides = a->blockM + a->blockN, k = 2 * a->blockK;
    const int64_t bytes = (int64_t)value_bytes(traits_of(s->kernel->type)->input);
    const int64_t padded_run = 32; /* a copy's shortest line, in bytes */
    const int64_t tile = MAX(a->blockM * bytes, padded_run) + MAX(a->blockN * bytes, padded_run);
    gemm_case c = {.m = 2 * sides + 5, .n = 2 * sides - 3, .k = k - 1, .alpha = 2, .beta = -1};
    c.workspace = (size_t)MAX(3 * sides * k * bytes / 2, tile * k);
    run(s, (pinning){.repacks = true}, c);

    c.routine = GEMM_STRIDED;
    c.batch = 2 * sides / MIN(a->blockM, a->blockN);
    c.m = a->blockM;
    c.n = a->blockN - 1;
    c.beta = 0;
    c.c = padded;
    run(s, (pinning){.repacks = true}, c);
}

static bool is_wholly_unaligned(const kernel_variant *kernel)
{
    return kernel->problem.alignmentA && kernel->problem.alignmentB;
}

static bool takes_pointer_arrays(const kernel_variant *kernel)
{
    return is_wholly_unaligned(kernel) && !kernel->problem.fused &&
           kernel->problem.alignmentA == value_bytes(kernel->problem.type);
}

static gemm_case through_pointers(gemm_case c)
{
    c.routine = GEMM_POINTERS;
    c.a.order = c.b.order = c.c.order = BATCH_UNEVEN;
    return c;
}

/* A tensor map cannot describe the last batches, so a warpgroup kernel has them repacked. */
static void sweep_batches(sweep *s)
{
    const anyblasAlgorithm_t *a = &s->kernel->algorithm;
    const bool mapped = is_kind(s, ANYBLAS_KERNEL_WARPGROUP);
    gemm_case c = {.routine = GEMM_STRIDED,
                   .batch = 2,
                   .m = a->blockM + (mapped ? WHOLE_VECTORS : 4),
                   .n = a->blockN + 1,
                   .k = 4 * a->blockK + 1,
                   .alpha = 0.5,
                   .c = padded};
    if (mapped) {
        run(s, unsplit, c);
        run(s, (pinning){.splits = 2}, c);
        c.a.order = BATCH_SHARED;
        c.beta = -1;
        run(s, unsplit, c);
    }
    c.beta = 2;
    c.b.order = BATCH_BACKWARD;
    run(s, (pinning){.splits = 3, .repacks = mapped}, c);
    for (int splits = 1; splits <= 2 && takes_pointer_arrays(s->kernel); splits++)
        run(s, (pinning){.splits = splits, .repacks = mapped}, through_pointers(c));
}

static void sweep_few_tiles(sweep *s)
{
    const anyblasAlgorithm_t *a = &s->kernel->algorithm;
    const int64_t m = a->blockM, n = a->blockN, k = a->blockK;
    const gemm_case exact = {.m = 2 * m, .n = n, .k = a->stages * k, .alpha = 1};
    const gemm_case ragged = {.m = m + 5,
                              .n = 2 * n - 1,
                              .k = (2 * a->stages + 1) * k + 3,
                              .alpha = -2,
                              .beta = 0.5,
                              .c = odd};
    const gemm_case tiny = {
        .m = 1, .n = 1, .k = 1, .alpha = 2, .device_scalars = true, .c = padded};
    const gemm_case scaling = {.m = m, .n = n, .k = k + 1, .beta = 2, .device_scalars = true};
    run(s, unsplit, exact);
    run(s, unsplit, ragged);
    run(s, unsplit, tiny);
    run(s, unsplit, scaling);
    sweep_batches(s);
}

static void sweep_many_tiles(sweep *s)
{
    const anyblasAlgorithm_t *a = &s->kernel->algorithm;
    run(s, (pinning){.splits = 70},
        (gemm_case){.m = 3, .n = 2, .k = 70 * a->blockK - 1, .alpha = 1, .c = odd});
    sweep_last_wave(s);
    if (is_kind(s, ANYBLAS_KERNEL_WARPGROUP))
        sweep_persistence(s);
    /* Where it is a choice, repacking compiles a second kernel, so only some layouts try it. */
    if (a->repacks || (s->kernel->may_repack && is_wholly_unaligned(s->kernel)))
        sweep_panels(s);
}

static void sweep_packed(sweep *s)
{
    const anyblasAlgorithm_t *a = &s->kernel->algorithm;
    const anyblasGemmProblem_t *p = &s->kernel->problem;
    gemm_case c = {.routine = GEMM_STRIDED, .m = p->m, .n = p->n, .k = p->k, .alpha = 1};
    c.batch = 2 * a->products;
    run(s, unsplit, c);

    c.batch = 3 * a->products - 1;
    c.beta = -0.5;
    c.device_scalars = true;
    c.b.order = BATCH_BACKWARD;
    c.c = odd;
    run(s, unsplit, c);
    if (takes_pointer_arrays(s->kernel))
        run(s, unsplit, through_pointers(c));
}

int sweep_kernel_with(anyblasHandle_t handle, const kernel_variant *kernel, sweep_options options)
{
    sweep s = {.handle = handle, .kernel = kernel, .options = options};
    if (is_kind(&s, ANYBLAS_KERNEL_PACKED)) {
        sweep_packed(&s);
        return s.failures;
    }
    sweep_few_tiles(&s);
    if (!options.light)
        sweep_many_tiles(&s);
    return s.failures;
}

int sweep_kernel(anyblasHandle_t handle, const kernel_variant *kernel, bool fenced)
{
    return sweep_kernel_with(handle, kernel, (sweep_options){.fenced = fenced});
}
