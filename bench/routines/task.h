/* One row of the report: a routine in one type, variant and size, and the operands that follow. */
#ifndef BENCH_ROUTINES_TASK_H
#define BENCH_ROUTINES_TASK_H

#include "bench/routines/formula.h"
#include "bench/routines/routine.h"
#include "cli/support/shape.h"

typedef enum { OPTION_SIDE, OPTION_UPLO, OPTION_TRANS, OPTION_DIAG, OPTIONS } variant_option;

/* An option's letters are in the order of the library's values. */
extern const char *const option_names[OPTIONS];
extern const char *const option_letters[OPTIONS];
bool has_option(const routine *r, variant_option which);

/* A routine that takes no m has m = n. k is a band's diagonals on one side, or a sum's length. */
typedef struct {
    int64_t m, n, k, batch;
} task_sizes;

typedef struct {
    const routine *routine;
    const entry_point *form;
    const gemm_type *type;
    int variant[OPTIONS]; /* 0 for an option that the routine lacks */
    task_sizes sizes;

    formula formula;                /* with no equation, it still says what is read and written */
    host_matrix operands[OPERANDS]; /* with no data; empty if the routine lacks it */
} task;

/* Derives the last two members from the others. */
void complete_task(task *t);

bool is_banded(const routine *r);
bool is_rank_k_update(const routine *r);
bool is_grouped(const routine *r); /* each product is a group of its own */
bool is_batched(const routine *r); /* or grouped */

/* A routine on scalars keeps them all in x, in the order of its arguments. */
enum { SCALAR_ELEMENTS = 9 };
static inline bool is_on_scalars(const routine *r)
{
    return !takes(r, "n");
}

/* Scalars are on the host, as in most programs, unless the call would then wait for its result. */
anyblasPointerMode_t pointer_mode_for(const routine *r);

/* "LUN", "8192x8192", and "gemv f32 T 8192x8192". The first two are "-" where there is none. */
label variant_label(const task *t);
label size_label(const task *t);
label task_label(const task *t);

/* Of one call. Operations are counted only for a product of matrices, and are otherwise 0. */
double task_bytes(const task *t);
double task_flops(const task *t);

#endif
