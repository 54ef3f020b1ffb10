#include "bench/measure/excerpt.h"

#include "base/numeric.h"
#include "base/reference/random.h"
#include "cli/support/failure.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_UNSAMPLED_ENTRIES = 1 << 16, SAMPLED_ENTRIES = 1 << 15, MIN_SPANS = 6, PRODUCTS = 3 };

bool is_worth_sampling(const shape *s)
{
    const int64_t columns = s->n * s->batch;
    return s->beta == 0 && columns > MAX_SPANS && s->m * columns > MAX_UNSAMPLED_ENTRIES;
}

static matrix_term multiple_of_c(const shape *s, double coefficient, const void *c)
{
    return (matrix_term){coefficient,
                         .left = dense_matrix(shape_type(s)->output, c, ANYBLAS_OP_N, s->m, s->n)};
}

excerpt excerpt_of_all(const shape *s, const void *a, const void *b, const void *old_c)
{
    const gemm_type *type = shape_type(s);
    const matrix_term terms[] = {{1, dense_matrix(type, a, s->transa, s->m, s->k),
                                  .right = dense_matrix(type, b, s->transb, s->k, s->n)},
                                 multiple_of_c(s, s->beta, old_c)};
    return (excerpt){*s, .spans = 1, .span_bytes = s->m * s->n * s->batch * type->output->bytes,
                     .reference =
                         reference_create(terms, s->beta == 0 ? 1 : 2, s->batch, EVERY_ROW)};
}

/* Copies column `from` of one product's op(B) to column `to` of the narrower shape's. */
static void copy_column(const shape *s, const char *b, int64_t from, const shape *narrow,
                        char *narrow_b, int64_t to)
{
    const int64_t bytes = shape_type(s)->bytes;
    const bool is_plain = s->transb == ANYBLAS_OP_N;
    for (int64_t l = 0; l < s->k; l++)
        memcpy(narrow_b + (is_plain ? l + to * s->k : to + l * narrow->n) * bytes,
               b + (is_plain ? l + from * s->k : from + l * s->n) * bytes, (size_t)bytes);
}

excerpt excerpt_of_columns(const shape *s, const void *a, const void *b)
{
    shape narrow = *s;
    narrow.batch = MIN(s->batch, PRODUCTS);
    narrow.n = MIN(s->n, CLAMP(SAMPLED_ENTRIES / s->m, MIN_SPANS, MAX_SPANS) / narrow.batch);
    const gemm_type *type = shape_type(s);
    const int64_t a_bytes = s->m * s->k * type->bytes, column_bytes = s->k * type->bytes;
    char *some_a = s->batch > narrow.batch ? allocate(PRODUCTS, (size_t)a_bytes) : NULL;
    char *some_b = allocate((size_t)(narrow.batch * narrow.n), (size_t)column_bytes);
    excerpt part = {narrow, .span_bytes = s->m * type->output->bytes};
    for (int64_t p = 0; p < narrow.batch; p++) {
        const int64_t product = spread_place(p, narrow.batch, s->batch);
        if (some_a)
            memcpy(some_a + p * a_bytes, (const char *)a + product * a_bytes, (size_t)a_bytes);
        for (int64_t j = 0; j < narrow.n; j++) {
            const int64_t column = spread_place(j, narrow.n, s->n);
            copy_column(s, (const char *)b + product * s->n * column_bytes, column, &narrow,
                        some_b + p * narrow.n * column_bytes, j);
            part.offsets[part.spans++] = (product * s->n + column) * part.span_bytes;
        }
    }
    part.reference = excerpt_of_all(&narrow, some_a ? some_a : a, some_b, NULL).reference;
    free(some_a);
    free(some_b);
    return part;
}

void excerpt_destroy(excerpt *part)
{
    reference_destroy(&part->reference);
}

error_sources with_shape(error_sources library, const shape *s)
{
    library.input = shape_type(s);
    library.output = library.input->output;
    library.k = s->k;
    library.has_one_sign = s->data == DATA_POSITIVE || s->gram; /* as squares have */
    library.has_wide_range = s->data == DATA_WIDE;
    return library;
}

bool excerpt_check(const excerpt *part, const void *spans, error_sources library,
                   double *relative_error)
{
    const matrix_term c = multiple_of_c(&part->shape, 1, spans);
    comparison seen = {0};
    const bool right =
        reference_check(&part->reference, &c, "C", with_shape(library, &part->shape), &seen);
    *relative_error = relative_error_of(&seen);
    return right || (part->spans > 1 &&
                     fail("in %d sampled columns, numbered anew, %s", part->spans, last_failure()));
}
