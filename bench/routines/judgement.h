/* Whether a call's result is right, by float64. If not, the last failure says where. */
#ifndef BENCH_ROUTINES_JUDGEMENT_H
#define BENCH_ROUTINES_JUDGEMENT_H

#include "bench/routines/operand_layout.h"

typedef struct {
    const task *task;
    const operand_layout *layout;
    const char *before, *after; /* host copies of the set; `after` has only what was written */
    anyblasMath_t math;

    double error_energy, energy; /* of what has been compared so far */
} judgement;

/* `relative_error` gets ||got - expected|| / ||expected|| over the values compared. */
bool judge(judgement *j, double *relative_error);

/* The parts of that */

bool judge_formula(judgement *j);
bool judge_reduction(judgement *j);

/* Adds to the relative error. A NaN is never within a bound. */
bool expect_within(judgement *j, const char *what, double complex got, double complex expected,
                   double bound);

static inline double unit_roundoff(const gemm_type *type)
{
    return type->sum == SCALAR_F32 ? 0x1p-24 : 0x1p-53;
}

static inline double squared(double complex z)
{
    return creal(z) * creal(z) + cimag(z) * cimag(z);
}

#endif
