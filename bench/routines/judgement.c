#include "bench/routines/judgement.h"

#include "cli/support/failure.h"

#include <math.h>

bool expect_within(judgement *j, const char *what, double complex got, double complex expected,
                   double bound)
{
    j->error_energy += squared(got - expected);
    j->energy += squared(expected);
    if (cabs(got - expected) <= bound)
        return true;
    if (j->task->type->parts == 1)
        return fail("%s is %.9g, and should be within %.2g of %.9g", what, creal(got), bound,
                    creal(expected));
    return fail("%s is %.9g%+.9gi, and should be within %.2g of %.9g%+.9gi", what, creal(got),
                cimag(got), bound, creal(expected), cimag(expected));
}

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
        was[i] = read_element(t->type, j->before + j->layout->offsets[OPERAND_X], i);
        is[i] = read_element(t->type, j->after + j->layout->offsets[OPERAND_X], i);
    }
    const double bound = 32 * unit_roundoff(t->type);
    return t->routine->computation == GIVENS ? judge_givens(j, was, is, bound)
                                             : judge_modified_givens(j, was, is, bound);
}

bool judge(judgement *j, double *relative_error)
{
    const routine *r = j->task->routine;
    const bool right = r->formula         ? judge_formula(j)
                       : is_on_scalars(r) ? judge_rotation(j)
                                          : judge_reduction(j);
    *relative_error = j->error_energy == 0 ? 0 : sqrt(j->error_energy / j->energy);
    return right;
}
