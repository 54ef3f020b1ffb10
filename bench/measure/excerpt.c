#include "bench/measure/excerpt.h"

#include "bench/measure/arithmetic.h"
#include "bench/measure/random.h"
#include "cli/support/failure.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_UNSAMPLED_ENTRIES = 1 << 16, SAMPLED_ENTRIES = 1 << 15, MIN_SPANS = 6, PRODUCTS = 3 };

bool is_worth_sampling(const shape *s)
{
    const int64_t columns = s->n * s->batch;
    return s->beta == 0 && columns > MAX_SPANS && s->m * columns > MAX_UNSAMPLED_ENTRIES;
}

excerpt excerpt_of_all(const shape *s, const void *a, const void *b)
{
    return (excerpt){.spans = 1,
                     .span_bytes = s->m * s->n * s->batch * output_bytes(shape_type(s)),
                     .reference = reference_create(s, a, b)};
}

/* The i-th of `count` places below `size`: both ends, and one at random in each stretch between. */
static int64_t spread(int64_t i, int64_t count, int64_t size)
{
    if (i == 0 || i == count - 1)
        return i == 0 ? 0 : size - 1;
    const int64_t stretch = (size - 2) / (count - 2);
    return 1 + (i - 1) * stretch + (int64_t)(random_bits(SEED_SAMPLES, i) >> 1) % stretch;
}

/* Copies column `from` of one product's op(B) to column `to` of the narrower shape's. */
static void copy_column(const shape *s, const char *b, int64_t from, const shape *narrow,
                        char *narrow_b, int64_t to)
{
    const int64_t bytes = input_bytes(shape_type(s));
    if (s->transb == ANYBLAS_OP_N) {
        memcpy(narrow_b + to * s->k * bytes, b + from * s->k * bytes, (size_t)(s->k * bytes));
        return;
    }
    for (int64_t l = 0; l < s->k; l++)
        memcpy(narrow_b + (l * narrow->n + to) * bytes, b + (l * s->n + from) * bytes,
               (size_t)bytes);
}

static shape narrowed(const shape *s)
{
    shape narrow = *s;
    narrow.batch = smaller(s->batch, PRODUCTS);
    narrow.n = smaller(s->n, clamp(SAMPLED_ENTRIES / s->m, MIN_SPANS, MAX_SPANS) / narrow.batch);
    return narrow;
}

excerpt excerpt_of_columns(const shape *s, const void *a, const void *b)
{
    const shape narrow = narrowed(s);
    const int64_t bytes = input_bytes(shape_type(s));
    const int64_t a_bytes = s->m * s->k * bytes, column_bytes = s->k * bytes;
    char *some_a = s->batch > narrow.batch ? allocate(PRODUCTS, (size_t)a_bytes) : NULL;
    char *some_b = allocate((size_t)(narrow.batch * narrow.n), (size_t)column_bytes);
    excerpt part = {.span_bytes = s->m * output_bytes(shape_type(s))};
    for (int64_t p = 0; p < narrow.batch; p++) {
        const int64_t product = spread(p, narrow.batch, s->batch);
        if (some_a)
            memcpy(some_a + p * a_bytes, (const char *)a + product * a_bytes, (size_t)a_bytes);
        for (int64_t j = 0; j < narrow.n; j++) {
            const int64_t column = spread(j, narrow.n, s->n);
            copy_column(s, (const char *)b + product * s->n * column_bytes, column, &narrow,
                        some_b + p * narrow.n * column_bytes, j);
            part.offsets[part.spans++] = (product * s->n + column) * part.span_bytes;
        }
    }
    part.reference = reference_create(&narrow, some_a ? some_a : a, some_b);
    free(some_a);
    free(some_b);
    return part;
}

void excerpt_destroy(excerpt *part)
{
    reference_destroy(&part->reference);
}

bool excerpt_check(excerpt *part, const void *spans, error_sources sources, double *relative_error)
{
    if (reference_check(&part->reference, spans, sources, relative_error))
        return true;
    return part->spans > 1 &&
           fail("in %d sampled columns, numbered anew, %s", part->spans, last_failure());
}
