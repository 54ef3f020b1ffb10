/* The part of C that a check looks at, with its reference: all of C, or a few columns of a large
 * one. Those, laid side by side, are the product of A and the same columns of B. */
#ifndef BENCH_MEASURE_EXCERPT_H
#define BENCH_MEASURE_EXCERPT_H

#include "bench/measure/reference.h"

enum { MAX_SPANS = 16 };

typedef struct {
    int spans;
    int64_t span_bytes, offsets[MAX_SPANS]; /* in C */
    reference reference;
} excerpt;

/* Whether C is so large that checking a few columns saves time. Never with a beta. */
bool is_worth_sampling(const shape *s);

/* `a` and `b` are host copies, and are not needed afterwards. The columns include the first and the
 * last, of the first and the last product. */
excerpt excerpt_of_all(const shape *s, const void *a, const void *b);
excerpt excerpt_of_columns(const shape *s, const void *a, const void *b);
void excerpt_destroy(excerpt *part);

/* As reference_check, where `spans` holds the spans one after another. */
bool excerpt_check(excerpt *part, const void *spans, error_sources sources, double *relative_error);

#endif
