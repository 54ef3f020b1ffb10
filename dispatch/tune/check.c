#include "dispatch/tune/check.h"

#include "base/error.h"
#include "base/error_terms.h"

#include <inttypes.h>
#include <string.h>

enum { USUAL_TERMS = 1 << 24 }; /* in all the reference's sums, unless k is enormous */

typedef struct {
    int64_t product, index[SIDES];
} position;

static position position_of(const gemm_shape *shape, int64_t entry)
{
    const int64_t m = shape->extent[SIDE_A];
    const int64_t n = shape->extent[SIDE_B];
    return (position){entry / m / n, {entry % m, entry / m % n}};
}

static double tolerance_of(const gemm_shape *shape, double energy, double size)
{
    const double terms = (double)shape->k * formats[shape->input].parts + 1;
    if (shape->input == FORMAT_S8)
        return 0;
    if (value_type(shape->output) == IR_F64) /* the reference errs as much */
        return 2 * rounded_sums(0x1p-53, terms) * sqrt(energy);
    double share = rounded_sums(0x1p-24, terms);
    if (shape->input == FORMAT_TF32)
        share += truncated_sums(terms) + tf32_inputs();
    else if (is_fp8(shape->input))
        share += fp8_sums(terms);
    else if (formats[shape->input].bytes < WORD_BYTES)
        share += truncated_sums(terms);
    else if (shape->fast)
        share += f16_pieces(0x1p-22);
    const double in_sum = share * sqrt(energy);
    if (shape->output == FORMAT_F16)
        return in_sum + 0x1p-11 * fmax(size + in_sum, 0x1p-14);
    return in_sum + (shape->output == FORMAT_BF16 ? 0x1p-8 * (size + in_sum) : 0);
}

static void read_factor(const tuning_rig *rig, int side, position at, int64_t step,
                        double factor[MAX_PARTS])
{
    const gemm_matrix *matrix = &rig->problem.matrix[side];
    const operand_layout *layout = &rig->problem.shape.layout[side];
    const int64_t within =
        layout->k_major ? at.index[side] * matrix->ld + step : step * matrix->ld + at.index[side];
    const double *parts = pattern_at(&rig->operand[side], at.product * matrix->stride + within);
    factor[0] = parts[0];
    factor[1] = formats[rig->problem.shape.input].parts == 1 ? 0
                : layout->conjugate                          ? -parts[1]
                                                             : parts[1];
}

static expected_entry compute_entry(const tuning_rig *rig, position at)
{
    const gemm_shape *shape = &rig->problem.shape;
    expected_entry sum = {.part = {shape->fused ? *pattern_at(&rig->bias, at.index[SIDE_A]) : 0}};
    double energy = sum.part[0] * sum.part[0];
    for (int64_t step = 0; step < shape->k; step++) {
        double a[MAX_PARTS], b[MAX_PARTS];
        read_factor(rig, SIDE_A, at, step, a);
        read_factor(rig, SIDE_B, at, step, b);
        sum.part[0] += a[0] * b[0] - a[1] * b[1];
        sum.part[1] += a[0] * b[1] + a[1] * b[0];
        energy += (a[0] * a[0] + a[1] * a[1]) * (b[0] * b[0] + b[1] * b[1]);
    }
    if (shape->output == FORMAT_S32)
        sum.part[0] = (int32_t)(uint32_t)(int64_t)sum.part[0];
    sum.tolerance = tolerance_of(shape, energy, fabs(sum.part[0]));
    return sum;
}

void tuning_reference_compute(const tuning_rig *rig, tuning_reference *reference)
{
    const gemm_shape *shape = &rig->problem.shape;
    const int64_t entries = shape->extent[SIDE_A] * shape->extent[SIDE_B] * shape->batch;
    const int64_t affordable = MAX(USUAL_TERMS / CHECKED_RUNS / shape->k, 1);
    const int64_t length = MIN(MIN(affordable, MOST_RUN_ENTRIES), entries);
    const int64_t runs = MIN(CEIL_DIV(entries, length), CHECKED_RUNS);
    const int64_t share = MAX(entries / runs, length);
    reference->runs = (int)runs;
    reference->run_entries = (int)length;
    for (int run = 0; run < runs; run++) {
        /* Evenly spaced runs could all fall on the same rows of a tile. */
        const uint64_t shift =
            run ? random_word((uint64_t)run) % (uint64_t)(share - length + 1) : 0;
        const int64_t start = run + 1 < runs ? run * share + (int64_t)shift : entries - length;
        reference->starts[run] = start;
        for (int i = 0; i < length; i++)
            reference->entries[run][i] = compute_entry(rig, position_of(shape, start + i));
    }
}

static anyblasStatus_t compare_run(const gemm_shape *shape, const tuning_reference *reference,
                                   int run, const void *elements)
{
    const int parts = formats[shape->output].parts;
    for (int i = 0; i < reference->run_entries * parts; i++) {
        const expected_entry *expected = &reference->entries[run][i / parts];
        const double got = decode_part(shape->output, elements, i);
        if (fabs(got - expected->part[i % parts]) <= expected->tolerance)
            continue;
        const position at = position_of(shape, reference->starts[run] + i / parts);
        return FAIL(ANYBLAS_STATUS_EXECUTION_FAILED,
                    "wrong result: C(%" PRId64 ", %" PRId64 ") of product %" PRId64
                    " is %.9g, not %.9g within %.3g",
                    at.index[SIDE_A], at.index[SIDE_B], at.product, got, expected->part[i % parts],
                    expected->tolerance);
    }
    return ANYBLAS_STATUS_SUCCESS;
}

anyblasStatus_t tuning_check(tuning_rig *rig, const tuning_reference *reference,
                             const gemm_plan *plan)
{
    device *dev = rig->dev;
    const gemm_shape *shape = &rig->problem.shape;
    const device_address c = rig->problem.matrix[MATRIX_C].address;
    const uint64_t element_bytes = (uint64_t)formats[shape->output].bytes;
    const size_t bytes = (size_t)reference->run_entries * element_bytes;
    /* NaNs, so that an earlier candidate's result cannot pass for this one's. */
    char elements[MOST_RUN_ENTRIES * CHUNK_BYTES];
    memset(elements, 0xff, bytes);
    for (int run = 0; run < reference->runs; run++)
        TRY(dev->backend->upload(dev, rig->stream,
                                 c + (uint64_t)reference->starts[run] * element_bytes, elements,
                                 bytes));
    rig->next_set = 0;
    TRY(tuning_rig_run(rig, plan));
    for (int run = 0; run < reference->runs; run++) {
        TRY(dev->backend->download(dev, rig->stream, elements,
                                   c + (uint64_t)reference->starts[run] * element_bytes, bytes));
        TRY(compare_run(shape, reference, run, elements));
    }
    return ANYBLAS_STATUS_SUCCESS;
}
