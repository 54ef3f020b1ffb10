/* Calls a BLAS routine whose prototype is known only as data.
 *
 * Its parameters are all integers or pointers. The 64-bit ABIs that have cuBLAS give each of those
 * a whole register or stack slot, low bytes first, and ignore arguments past the last. So one list
 * serves anyblas, whose sizes are int64_t, and cuBLAS, whose sizes are int. */
#ifndef BENCH_MEASURE_ANY_CALL_H
#define BENCH_MEASURE_ANY_CALL_H

#include <anyblas/anyblas.h>

enum { MAX_ARGUMENTS = 15 };

typedef void any_function(void);

typedef struct {
    any_function *function;
    int64_t arguments[MAX_ARGUMENTS]; /* after the handle */
} any_call;

static inline anyblasStatus_t make_call(void *handle, const any_call *call)
{
    typedef anyblasStatus_t widest(void *, int64_t, int64_t, int64_t, int64_t, int64_t, int64_t,
                                   int64_t, int64_t, int64_t, int64_t, int64_t, int64_t, int64_t,
                                   int64_t, int64_t);
    const int64_t *a = call->arguments;
    return ((widest *)call->function)(handle, a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8],
                                      a[9], a[10], a[11], a[12], a[13], a[14]);
}

#endif
