/* Judges all that a formula writes, given the sums that it starts from. */
#ifndef BENCH_MEASURE_EPILOGUE_JUDGE_H
#define BENCH_MEASURE_EPILOGUE_JUDGE_H

#include "bench/measure/epilogue/fused_work.h"

/* A bare product's sums in host memory, not rounded to C's type. */
typedef struct {
    void *memory;
    host_matrix values;
    double radius; /* those of any right algorithm are no further from them */
} bare_sums;

/* `after` is a copy of an array that the formula writes. It is right if every value is within its
 * interval; if not, the last failure says why. */
verdict judge_output(const fused_work *work, const bare_sums *sums, int input, const char *after);

#endif
