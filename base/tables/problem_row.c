#include "base/tables/problem_row.h"

#include "base/gemm_type.h"
#include "base/numeric.h"
#include "base/tables/math_name.h"

#include <inttypes.h>

const char *const problem_headings[PROBLEM_FIELDS] = {PROBLEM_HEADINGS};

typedef struct {
    int64_t ld, stride; /* the stride is 0 where there is none */
} distances;

/* Of A or B, with no gaps but those of `ld`, if that is not 0. A stride that overflows belongs to
 * a matrix that the selector refuses. */
static distances tight_distances(const anyblasGemmProblem_t *p, bool is_b, int64_t ld)
{
    const int64_t extent = is_b ? p->n : p->m;
    const bool k_major = ((is_b ? p->transb : p->transa) == ANYBLAS_OP_N) == is_b;
    distances tight = {k_major ? p->k : extent, 0};
    if (p->batchCount > 1 && !p->pointerArrays &&
        __builtin_mul_overflow(ld ? ld : tight.ld, k_major ? extent : p->k, &tight.stride))
        tight.stride = INT64_MAX;
    return tight;
}

/* Reading */

/* The type tf32 outranks every math mode but pedantic. */
static anyblasStatus_t parse_arithmetic(const char *type, const char *math, anyblasGemmProblem_t *p)
{
    if (math && !math_named(math, &p->math))
        return FAIL(ANYBLAS_STATUS_NOT_SUPPORTED, "math is '%.40s', not " MATH_NAMES, math);
    const unsigned flag = p->math & ANYBLAS_MATH_BATCH_INVARIANT;
    if (is_word(type, "tf32") && p->math != (ANYBLAS_PEDANTIC_MATH | flag))
        p->math = (anyblasMath_t)(ANYBLAS_TF32_TENSOR_OP_MATH | flag);
    const gemm_type *known = find_gemm_type(type);
    if (!known)
        return FAIL(ANYBLAS_STATUS_NOT_SUPPORTED, "there is no type '%.40s'", type);
    p->type = known->code;
    return ANYBLAS_STATUS_SUCCESS;
}

static anyblasStatus_t parse_numbers(const char *const *fields, int64_t numbers[PROBLEM_FIELDS])
{
    for (int field = 0; field < PROBLEM_FIELDS; field++) {
        const bool is_stride = field == PROBLEM_STRIDE_A || field == PROBLEM_STRIDE_B;
        const int64_t least = is_stride ? -INT64_MAX : field <= PROBLEM_BATCH;
        const int64_t most = field >= PROBLEM_POINTER_ARRAYS ? 1
                             : field >= PROBLEM_ALIGN_A      ? INT32_MAX
                                                             : INT64_MAX;
        const bool is_text = field >= PROBLEM_TYPE && field <= PROBLEM_MATH;
        if (field <= PROBLEM_K || (fields[field] && !is_text))
            TRY(parse_integer(problem_headings[field], fields[field], least, most,
                              &numbers[field]));
    }
    return ANYBLAS_STATUS_SUCCESS;
}

anyblasStatus_t parse_problem(const char *const fields[PROBLEM_FIELDS],
                              anyblasGemmProblem_t *problem)
{
    int64_t numbers[PROBLEM_FIELDS] = {[PROBLEM_BATCH] = 1};
    TRY(parse_numbers(fields, numbers));
    anyblasGemmProblem_t p = {
        .m = numbers[PROBLEM_M],
        .n = numbers[PROBLEM_N],
        .k = numbers[PROBLEM_K],
        .batchCount = numbers[PROBLEM_BATCH],
        .lda = numbers[PROBLEM_LDA],
        .ldb = numbers[PROBLEM_LDB],
        .workspaceBytes = (size_t)numbers[PROBLEM_WORKSPACE],
        .alignmentA = (int32_t)numbers[PROBLEM_ALIGN_A],
        .alignmentB = (int32_t)numbers[PROBLEM_ALIGN_B],
        .pointerArrays = numbers[PROBLEM_POINTER_ARRAYS],
        .wideOutput = (int32_t)numbers[PROBLEM_WIDE_OUTPUT],
        .fused = (int32_t)numbers[PROBLEM_FUSED],
    };
    TRY(parse_arithmetic(fields[PROBLEM_TYPE] ? fields[PROBLEM_TYPE] : "f32", fields[PROBLEM_MATH],
                         &p));
    const bool is_complex = p.type == ANYBLAS_C_32F || p.type == ANYBLAS_C_64F;
    if (fields[PROBLEM_TRANS])
        TRY(parse_operations(fields[PROBLEM_TRANS], is_complex, &p.transa, &p.transb));
    p.strideA = fields[PROBLEM_STRIDE_A] ? numbers[PROBLEM_STRIDE_A]
                                         : tight_distances(&p, false, p.lda).stride;
    p.strideB = fields[PROBLEM_STRIDE_B] ? numbers[PROBLEM_STRIDE_B]
                                         : tight_distances(&p, true, p.ldb).stride;
    *problem = p;
    return ANYBLAS_STATUS_SUCCESS;
}

/* Writing */

void append_headings(buffer *out, const char *const *headings, int count)
{
    for (int i = 0; i < count; i++)
        buffer_printf(out, "%s%s", i > 0 ? "," : "", headings[i]);
}

const char *problem_type_name(const anyblasGemmProblem_t *problem)
{
    const unsigned tf32 = ANYBLAS_TF32_TENSOR_OP_MATH;
    if (problem->type == ANYBLAS_R_32F && (problem->math & tf32) == tf32)
        return "tf32";
    for (int i = 0; i < GEMM_TYPE_COUNT; i++)
        if (gemm_types[i].code == problem->type)
            return gemm_types[i].name;
    return "unknown";
}

static void append_unless(buffer *out, int64_t value, int64_t usual)
{
    if (value == usual)
        buffer_append(out, ",", 1);
    else
        buffer_printf(out, ",%" PRId64, value);
}

void append_problem(buffer *out, const anyblasGemmProblem_t *problem)
{
    const anyblasGemmProblem_t *p = problem;
    const distances a = tight_distances(p, false, p->lda);
    const distances b = tight_distances(p, true, p->ldb);
    const bool is_batch = p->batchCount > 1;
    buffer_printf(out, "%" PRId64 ",%" PRId64 ",%" PRId64 ",%" PRId64 ",%s,%c%c,%s", p->m, p->n,
                  p->k, MAX(p->batchCount, 1), problem_type_name(p), "NTC"[p->transa],
                  "NTC"[p->transb], name_of_math(p->math));
    append_unless(out, (int64_t)MIN(p->workspaceBytes, (size_t)INT64_MAX), 0);
    append_unless(out, p->lda, p->lda ? a.ld : 0);
    append_unless(out, p->ldb, p->ldb ? b.ld : 0);
    append_unless(out, is_batch ? p->strideA : 0, a.stride);
    append_unless(out, is_batch ? p->strideB : 0, b.stride);
    append_unless(out, p->alignmentA, 0);
    append_unless(out, p->alignmentB, 0);
    append_unless(out, p->pointerArrays, 0);
    append_unless(out, p->wideOutput, 0);
    append_unless(out, p->fused, 0);
}
