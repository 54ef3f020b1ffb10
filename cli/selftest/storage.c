#include "cli/selftest/storage.h"

#include "bench/measure/arithmetic.h"
#include "bench/measure/gemm_call.h"
#include "cli/support/failure.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* In elements. A guard keeps an allocation's alignment in every type. */
enum { GUARD = 256, ALIGNED_COLUMN = 16 };

/* A and B lie among NaNs, which show a stray read. C must not: a stray write would often store one
 * of those very NaNs, and go unseen. */
enum { FILLER_OF_C = 0x5a };

const char *layout_name(layout which)
{
    static const char *const names[LAYOUT_COUNT] = {
        [LAYOUT_PADDED] = "padded", [LAYOUT_SHIFTED] = "unaligned", [LAYOUT_TIGHT] = "tight"};
    return names[which];
}

static int64_t leading_dimension(int64_t rows, layout which)
{
    if (which == LAYOUT_TIGHT)
        return rows;
    return which == LAYOUT_PADDED ? round_up(rows, ALIGNED_COLUMN) : (rows + 1) | 1;
}

/* op(X) is rows x cols. */
static storage lay_out(anyblasOperation_t op, int64_t rows, int64_t cols, int64_t batch,
                       int64_t element_bytes, layout which)
{
    storage x = {.rows = op == ANYBLAS_OP_N ? rows : cols,
                 .cols = op == ANYBLAS_OP_N ? cols : rows,
                 .batch = batch,
                 .element_bytes = element_bytes,
                 .start = GUARD + (which == LAYOUT_SHIFTED),
                 .filler = POISON_BYTE};
    x.leading = leading_dimension(x.rows, which);
    return x;
}

gemm_storage lay_out_gemm(const shape *s, layout which)
{
    const int64_t in = input_bytes(shape_type(s)), out = output_bytes(shape_type(s));
    gemm_storage stored = {lay_out(s->transa, s->m, s->k, s->batch, in, which),
                           lay_out(s->transb, s->k, s->n, s->batch, in, which),
                           lay_out(ANYBLAS_OP_N, s->m, s->n, s->batch, out, which)};
    stored.c.filler = FILLER_OF_C;
    return stored;
}

anyblasGemmProblem_t stored_problem(const shape *s, layout which, anyblasMath_t math)
{
    const gemm_storage stored = lay_out_gemm(s, which);
    anyblasGemmProblem_t problem = shape_problem_in_mode(s, math);
    problem.lda = stored.a.leading;
    problem.ldb = stored.b.leading;
    problem.strideA = batch_stride(&stored.a);
    problem.strideB = batch_stride(&stored.b);
    problem.alignmentA = problem.alignmentB =
        which == LAYOUT_SHIFTED ? (int32_t)stored.a.element_bytes : 0;
    return problem;
}

static size_t whole_bytes(const storage *x)
{
    return (size_t)((x->start + batch_stride(x) * x->batch + GUARD) * x->element_bytes);
}

static size_t column_bytes(const storage *x)
{
    return (size_t)(x->rows * x->element_bytes);
}

/* Columns are numbered through the whole batch. */
static char *column_in(const storage *x, char *whole, int64_t column)
{
    return whole + (x->start + column * x->leading) * x->element_bytes;
}

bool upload_matrices(anyblasHandle_t handle, storage *x, const char *tight)
{
    void *device = NULL;
    if (!succeeded(anyblasMalloc(handle, &device, whole_bytes(x))))
        return false;
    x->device = device;
    char *whole = memset(allocate(whole_bytes(x), 1), x->filler, whole_bytes(x));
    for (int64_t j = 0; j < x->cols * x->batch; j++, tight += column_bytes(x))
        memcpy(column_in(x, whole, j), tight, column_bytes(x));
    const bool sent = succeeded(anyblasUpload(handle, device, whole, whole_bytes(x)));
    free(whole);
    return sent;
}

static bool is_all_filler(const storage *x, const char *whole)
{
    for (size_t i = 0; i < whole_bytes(x); i++)
        if ((unsigned char)whole[i] != x->filler)
            return fail("memory outside C was written, %" PRId64 " elements from its start",
                        (int64_t)i / x->element_bytes - x->start);
    return true;
}

bool download_matrices(anyblasHandle_t handle, const storage *x, char *tight)
{
    char *whole = allocate(whole_bytes(x), 1);
    const bool fetched = succeeded(anyblasDownload(handle, whole, x->device, whole_bytes(x)));
    for (int64_t j = 0; j < x->cols * x->batch; j++, tight += column_bytes(x)) {
        memcpy(tight, column_in(x, whole, j), column_bytes(x));
        memset(column_in(x, whole, j), x->filler, column_bytes(x));
    }
    const bool intact = fetched && is_all_filler(x, whole);
    free(whole);
    return intact;
}
