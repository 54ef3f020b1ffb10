#include "cli/selftest/storage.h"

#include "base/numeric.h"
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
    return which == LAYOUT_PADDED ? ROUND_UP(rows, ALIGNED_COLUMN) : (rows + 1) | 1;
}

/* op(X) is height x width. */
static storage lay_out(const gemm_type *type, anyblasOperation_t op, int64_t height, int64_t width,
                       int64_t batch, layout which)
{
    host_matrix m = dense_matrix(type, NULL, op, height, width);
    m.ld = leading_dimension(m.rows, which);
    m.stride = m.ld * m.cols;
    const int64_t start = GUARD + (which == LAYOUT_SHIFTED);
    return (storage){m, start, start + batch * m.stride + GUARD, .filler = POISON_BYTE};
}

gemm_storage lay_out_gemm(const shape *s, layout which)
{
    const gemm_type *type = shape_type(s);
    gemm_storage stored = {lay_out(type, s->transa, s->m, s->k, s->batch, which),
                           lay_out(type, s->transb, s->k, s->n, s->batch, which),
                           lay_out(type->output, ANYBLAS_OP_N, s->m, s->n, s->batch, which)};
    stored.c.filler = FILLER_OF_C;
    return stored;
}

anyblasGemmProblem_t stored_problem(const shape *s, layout which, anyblasMath_t math)
{
    const gemm_storage stored = lay_out_gemm(s, which);
    shape in_mode = *s;
    in_mode.math = math;
    anyblasGemmProblem_t problem = shape_problem(&in_mode);
    problem.lda = stored.a.matrix.ld;
    problem.ldb = stored.b.matrix.ld;
    problem.strideA = stored.a.matrix.stride;
    problem.strideB = stored.b.matrix.stride;
    problem.ldc = stored.c.matrix.ld;
    problem.strideC = stored.c.matrix.stride;
    problem.alignmentA = problem.alignmentB = which == LAYOUT_SHIFTED ? shape_type(s)->bytes : 0;
    problem.alignmentC = which == LAYOUT_SHIFTED ? shape_output_type(s)->bytes : 0;
    return problem;
}

static size_t bytes_in(const storage *x, int64_t elements)
{
    return (size_t)(elements * x->matrix.type->bytes);
}

void fill_storage(storage *x, random_seed seed, bool is_random)
{
    host_matrix *m = &x->matrix;
    x->host = memset(allocate(bytes_in(x, x->size), 1), x->filler, bytes_in(x, x->size));
    m->data = x->host + bytes_in(x, x->start);
    for (int64_t column = x->start; column < x->size - GUARD; column += m->ld) {
        if (is_random)
            fill_uniform(m->type, x->host, column, column + m->rows, seed, 1);
        else
            memset(x->host + bytes_in(x, column), POISON_BYTE, bytes_in(x, m->rows));
    }
}

void *element_at(const storage *x, int64_t row, int64_t col)
{
    const host_matrix *m = &x->matrix;
    return x->host + bytes_in(x, x->start + (m->transposed ? stored_index(m, col, row)
                                                           : stored_index(m, row, col)));
}

bool upload_storage(anyblasHandle_t handle, storage *x)
{
    void *device = NULL;
    const bool allocated = succeeded(anyblasMalloc(handle, &device, bytes_in(x, x->size)));
    x->device = device;
    return allocated && succeeded(anyblasUpload(handle, device, x->host, bytes_in(x, x->size)));
}

bool download_storage(anyblasHandle_t handle, const storage *x)
{
    if (!succeeded(anyblasDownload(handle, x->host, x->device, bytes_in(x, x->size))))
        return false;
    for (int64_t i = 0; i < x->size; i++) {
        if (i >= x->start && i < x->size - GUARD && (i - x->start) % x->matrix.ld < x->matrix.rows)
            continue;
        for (size_t at = bytes_in(x, i); at < bytes_in(x, i + 1); at++)
            if ((unsigned char)x->host[at] != x->filler)
                return fail("memory outside C was written, %" PRId64 " elements from its start",
                            i - x->start);
    }
    return true;
}

void free_storage(anyblasHandle_t handle, const storage *x)
{
    anyblasFree(handle, x->device);
    free(x->host);
}
