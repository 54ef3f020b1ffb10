/* The routines that make one number of a vector. */
#include "bench/routines/judgement.h"

#include "base/error_terms.h"
#include "bench/measure/parallel.h"
#include "bench/measure/scalars.h"
#include "cli/support/failure.h"

#include <inttypes.h>
#include <string.h>

enum { PARTS = 256 };

typedef struct {
    double complex sum;
    double energy, largest, smallest;
} totals;

typedef struct {
    const judgement *judgement;
    totals parts[PARTS];
} survey;

static double complex input(const judgement *j, operand which, int64_t index)
{
    return read_element(j->task->type, j->before + j->layout->offsets[which], index);
}

static double magnitude(double complex z)
{
    return fabs(creal(z)) + fabs(cimag(z));
}

static double complex term_at(const judgement *j, int64_t index)
{
    const double complex x = input(j, OPERAND_X, index);
    switch (j->task->routine->computation) {
    case DOT:
        return x * input(j, OPERAND_Y, index);
    case CONJUGATED_DOT:
        return conj(x) * input(j, OPERAND_Y, index);
    case NORM:
        return squared(x);
    default:
        return magnitude(x);
    }
}

static const totals nothing = {.smallest = INFINITY};

static void add_to(totals *sum, totals more)
{
    sum->sum += more.sum;
    sum->energy += more.energy;
    sum->largest = more.largest > sum->largest ? more.largest : sum->largest;
    sum->smallest = more.smallest < sum->smallest ? more.smallest : sum->smallest;
}

static void survey_parts(void *context, int64_t begin, int64_t end)
{
    survey *s = context;
    const int64_t n = s->judgement->task->sizes.n;
    for (int64_t part = begin; part < end; part++) {
        totals sum = nothing;
        for (int64_t i = n * part / PARTS; i < n * (part + 1) / PARTS; i++) {
            const double complex z = term_at(s->judgement, i);
            add_to(&sum, (totals){z, squared(z), creal(z), creal(z)});
        }
        s->parts[part] = sum;
    }
}

/* Adding a complex number's two parts may round, and so make a tie. */
static bool judge_place(judgement *j, const char *result, double best)
{
    const task *t = j->task;
    int64_t place = 0;
    int32_t narrow = 0;
    memcpy(&place, result, sizeof place);
    memcpy(&narrow, result, sizeof narrow);
    if (!strstr(t->routine->name, "_64"))
        place = narrow;
    if (place < 1 || place > t->sizes.n)
        return fail("the result is %" PRId64 ", which is no place in x", place);
    const double bound = 2 * unit_roundoff(t->type) * best * (t->type->parts - 1);
    return expect_within(j, "|x| at the result", term_at(j, place - 1), best, bound);
}

bool judge_reduction(judgement *j)
{
    const task *t = j->task;
    survey s = {.judgement = j};
    parallel_for(PARTS, t->sizes.n / PARTS, survey_parts, &s);
    totals all = nothing;
    for (int part = 0; part < PARTS; part++)
        add_to(&all, s.parts[part]);

    const computation what = t->routine->computation;
    const char *result = j->after + j->layout->offsets[OPERAND_RESULT];
    if (what == LARGEST || what == SMALLEST)
        return judge_place(j, result, what == LARGEST ? all.largest : all.smallest);
    const double complex got = read_element(t->type, result, 0);
    const double terms = (double)(t->sizes.n * t->type->parts);
    if (what == DOT || what == CONJUGATED_DOT)
        return expect_within(j, "the result", got, all.sum,
                             rounded_sums(unit_roundoff(t->type), terms) * sqrt(all.energy));
    /* No partial sum is over the whole, and the roundings add up as the root of their number. */
    const double expected = what == NORM ? sqrt(creal(all.sum)) : creal(all.sum);
    return expect_within(j, "the result", read_scalar(t->type->sum, result, 0), expected,
                         DEVIATIONS * unit_roundoff(t->type) * sqrt(terms) * expected);
}
