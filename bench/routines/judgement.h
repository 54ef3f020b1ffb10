/* Whether a call's result is right, by float64. If not, the last failure says where. */
#ifndef BENCH_ROUTINES_JUDGEMENT_H
#define BENCH_ROUTINES_JUDGEMENT_H

#include "bench/measure/judge.h"
#include "bench/routines/operand_layout.h"

typedef struct {
    const task *task;
    const operand_layout *layout;
    const char *before, *after; /* host copies of the set; `after` has only what was written */
    anyblasMath_t math;
    comparison seen;
} judgement;

bool judge(judgement *j);

#endif
