#include "bench/kernels/elements.h"

#include "bench/measure/parallel.h"

#include <inttypes.h>
#include <math.h>
#include <pthread.h>

typedef struct {
    double absolute, relative;
    int64_t mismatches, first_mismatch;
} errors;

typedef struct {
    const benchmark *of;
    operands on;
    pthread_mutex_t lock;
    errors total;
} judgement;

static double element_of(const judgement *j, int64_t i)
{
    if (j->of->type == ANYBLAS_R_32U)
        return ((const uint32_t *)j->on.result)[i];
    return ((const float *)j->on.result)[i];
}

static void add_errors(errors *total, errors more)
{
    total->absolute = fmax(total->absolute, more.absolute);
    total->relative = fmax(total->relative, more.relative);
    if (more.mismatches > 0 &&
        (total->mismatches == 0 || more.first_mismatch < total->first_mismatch))
        total->first_mismatch = more.first_mismatch;
    total->mismatches += more.mismatches;
}

static void enter_row(const benchmark *b, operands *on, int64_t i)
{
    if (b->summarise)
        on->row = b->summarise((const float *)on->x + i - i % on->row_length, on->row_length);
}

static void judge_range(void *context, int64_t begin, int64_t end)
{
    judgement *j = context;
    operands on = j->on;
    errors found = {0};
    for (int64_t i = begin; i < end; i++) {
        if (i == begin || i % on.row_length == 0)
            enter_row(j->of, &on, i);
        const expectation expected = j->of->expect(&on, i);
        const double got = element_of(j, i);
        const double error = isnan(got) ? INFINITY : fabs(got - expected.value);
        const double relative = expected.value != 0 ? error / fabs(expected.value) : 0;
        add_errors(&found, (errors){error, relative, error > expected.bound, i});
    }
    pthread_mutex_lock(&j->lock);
    add_errors(&j->total, found);
    pthread_mutex_unlock(&j->lock);
}

benchmark_run judge_elements(const benchmark *b, operands on_host, int64_t count)
{
    judgement j = {.of = b, .on = on_host, .lock = PTHREAD_MUTEX_INITIALIZER};
    parallel_for(count, count / j.on.size, judge_range, &j);
    benchmark_run run = {{.verdict = VERDICT_RIGHT, .relative_error = j.total.relative},
                         j.total.absolute,
                         j.total.mismatches};
    if (run.mismatches > 0) {
        const int64_t i = j.total.first_mismatch;
        enter_row(b, &j.on, i);
        const expectation expected = b->expect(&j.on, i);
        fail("element %" PRId64 " is %.10g, and not within %.2g of %.10g", i, element_of(&j, i),
             expected.bound, expected.value);
        condemn(&run.outcome, VERDICT_WRONG);
    }
    return run;
}
