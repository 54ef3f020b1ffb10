#include "bench/routines/judgement.h"

#include "base/numeric.h"
#include "bench/measure/parallel.h"
#include "cli/support/failure.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MOST_ROWS = 1 << 18, STRETCHES = 256 };

static double complex value_in(const judgement *j, const char *set, operand which, int64_t index)
{
    return decode_element(j->task->type, set + j->layout->offsets[which], index);
}

static bool expect_within(judgement *j, const char *what, double complex got,
                          double complex expected, double bound)
{
    const gemm_type *type = j->task->type;
    return !is_first_wrong(&j->seen, got, expected, bound) ||
           fail("%s is %s, and should be within %.2g of %s", what, describe_number(type, got).text,
                bound, describe_number(type, expected).text);
}

/* Routines with a formula */

static host_matrix matrix_of(const judgement *j, factor f)
{
    host_matrix m = j->task->operands[f.operand];
    m.data = (f.is_result ? j->after : j->before) + j->layout->offsets[f.operand];
    m.transposed ^= f.transposed;
    m.conjugated ^= f.conjugated;
    return m;
}

static bool judge_equation(judgement *j, const equation *e)
{
    const task *t = j->task;
    error_sources sources = {t->type,
                             t->type,
                             .k = 1,
                             .math = t->routine->level == 3 ? j->math : ANYBLAS_DEFAULT_MATH,
                             .has_wide_range = true,
                             .counts_result = true};
    matrix_term terms[MAX_TERMS] = {0};
    for (int i = 0; i < e->count; i++) {
        const host_matrix left = matrix_of(j, e->terms[i].factors[0]);
        terms[i] = (matrix_term){e->terms[i].coefficient, .left = left};
        if (e->terms[i].count == 1)
            continue;
        terms[i].right = matrix_of(j, e->terms[i].factors[1]);
        sources.k = MAX(sources.k, MIN(width_of(&left), 2 * MAX(left.below, left.above) + 1));
    }
    const factor *result = e->terms[0].factors;
    char name[WORD_CAPACITY];
    if (e->terms[0].count == 1)
        snprintf(name, sizeof name, "%s", operand_names[result[0].operand]);
    else
        snprintf(name, sizeof name, "(%s %s)", operand_names[result[0].operand],
                 operand_names[result[1].operand]);
    reference ref = reference_create(terms + 1, e->count - 1, t->sizes.batch, MOST_ROWS);
    const bool right = reference_check(&ref, terms, name, sources, &j->seen);
    reference_destroy(&ref);
    return right;
}

/* Those that make one number of a vector */

typedef struct {
    weighed_sum sum;
    double largest, smallest;
} totals;

static const totals nothing = {.smallest = INFINITY};

typedef struct {
    const judgement *judgement;
    totals stretches[STRETCHES];
} survey;

static double complex term_at(const judgement *j, int64_t index)
{
    const double complex x = value_in(j, j->before, OPERAND_X, index);
    switch (j->task->routine->computation) {
    case DOT:
        return x * value_in(j, j->before, OPERAND_Y, index);
    case CONJUGATED_DOT:
        return conj(x) * value_in(j, j->before, OPERAND_Y, index);
    case NORM:
        return squared(x);
    default:
        return fabs(creal(x)) + fabs(cimag(x));
    }
}

static totals combined(totals a, totals b)
{
    return (totals){{a.sum.value + b.sum.value, a.sum.energy + b.sum.energy},
                    MAX(a.largest, b.largest),
                    MIN(a.smallest, b.smallest)};
}

static void survey_stretches(void *context, int64_t begin, int64_t end)
{
    survey *s = context;
    const int64_t n = s->judgement->task->sizes.n;
    for (int64_t stretch = begin; stretch < end; stretch++) {
        totals found = nothing;
        for (int64_t i = n * stretch / STRETCHES; i < n * (stretch + 1) / STRETCHES; i++) {
            const double complex z = term_at(s->judgement, i);
            found = combined(found, (totals){{z, squared(z)}, creal(z), creal(z)});
        }
        s->stretches[stretch] = found;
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
    const double bound = 2 * rounding_unit(t->type) * best * (t->type->parts - 1);
    return expect_within(j, "|x| at the result", term_at(j, place - 1), best, bound);
}

static bool judge_reduction(judgement *j)
{
    const task *t = j->task;
    survey s = {.judgement = j};
    parallel_for(STRETCHES, t->sizes.n / STRETCHES, survey_stretches, &s);
    totals all = nothing;
    for (int i = 0; i < STRETCHES; i++)
        all = combined(all, s.stretches[i]);

    const computation what = t->routine->computation;
    const char *result = j->after + j->layout->offsets[OPERAND_RESULT];
    if (what == LARGEST || what == SMALLEST)
        return judge_place(j, result, what == LARGEST ? all.largest : all.smallest);
    const double complex got = decode_element(t->type, result, 0);
    if (what == DOT || what == CONJUGATED_DOT) {
        const error_model model =
            error_model_of((error_sources){t->type, t->type, .k = t->sizes.n});
        return expect_within(j, "the result", got, all.sum.value,
                             error_bound(&model, 1, (weighed_sum){got, squared(got)}, all.sum));
    }
    /* No partial sum is over the whole, and the roundings add up as the root of their number. */
    const double expected = what == NORM ? sqrt(creal(all.sum.value)) : creal(all.sum.value);
    const double terms = (double)(t->sizes.n * t->type->parts);
    return expect_within(j, "the result", creal(got), expected,
                         DEVIATIONS * rounding_unit(t->type) * sqrt(terms) * expected);
}

/* Those that make a rotation */

/* Each is checked by what defines it, since the signs of a rotation are a convention. */
static bool judge_givens(judgement *j, const double complex *was, const double complex *is,
                         double bound)
{
    const double complex a = was[0], b = was[1], r = is[0], s = is[3];
    const double c = creal(is[2]);
    return expect_within(j, "c^2 + |s|^2", c * c + squared(s), 1, bound) &&
           expect_within(j, "r", r, c * a + s * b, bound * cabs(a)) &&
           expect_within(j, "c b", c * b, conj(s) * a, bound * cabs(b));
}

/* The operands are such that the flag is 0. */
static bool judge_modified_givens(judgement *j, const double complex *was, const double complex *is,
                                  double bound)
{
    const double complex x = was[2], y = was[3], h21 = is[6], h12 = is[7];
    const double complex norm = was[0] * x * x + was[1] * y * y;
    return expect_within(j, "the flag", is[4], 0, 0) &&
           expect_within(j, "x1", is[2], x + h12 * y, bound * cabs(x)) &&
           expect_within(j, "h21 x1", h21 * x, -y, bound * cabs(y)) &&
           expect_within(j, "d1 x1^2", is[0] * is[2] * is[2], norm, bound * cabs(norm));
}

static bool judge_rotation(judgement *j)
{
    const task *t = j->task;
    double complex was[SCALAR_ELEMENTS], is[SCALAR_ELEMENTS];
    for (int i = 0; i < SCALAR_ELEMENTS; i++) {
        was[i] = value_in(j, j->before, OPERAND_X, i);
        is[i] = value_in(j, j->after, OPERAND_X, i);
    }
    const double bound = 32 * rounding_unit(t->type);
    return t->routine->computation == GIVENS ? judge_givens(j, was, is, bound)
                                             : judge_modified_givens(j, was, is, bound);
}

bool judge(judgement *j)
{
    const task *t = j->task;
    if (!t->routine->formula)
        return is_on_scalars(t->routine) ? judge_rotation(j) : judge_reduction(j);
    for (int i = 0; i < t->formula.count; i++)
        if (!judge_equation(j, &t->formula.equations[i]))
            return false;
    return true;
}
