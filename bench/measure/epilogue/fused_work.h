/* A GEMM with a formula, set up on a rig. A and B are those of its bare product's workload. */
#ifndef BENCH_MEASURE_EPILOGUE_FUSED_WORK_H
#define BENCH_MEASURE_EPILOGUE_FUSED_WORK_H

#include "bench/measure/epilogue/calculation.h"
#include "bench/measure/workload.h"
#include "cli/support/epilogue.h"

/* An operand, or C. */
typedef struct {
    host_matrix layout; /* whose `data` is in `before`; it has no type if the call lacks it */
    char *before;       /* random if the formula reads it, and otherwise poison */
    int64_t spacing;    /* in bytes, from one set to the next */
    char *device;
} fused_array;

typedef struct {
    shape shape;
    workload bare; /* the peer's */
    anyblasGemmProblem_t problem;
    anyblasOperand_t operands[ANYBLAS_MAX_OPERANDS];
    calculation calculation;
    fused_array arrays[INPUT_COUNT];
} fused_work;

/* The product that the formula starts from. Under a gate it has twice the rows. */
shape bare_shape(const shape *s);

/* It must not move while it is open. Close it even if it failed to open. */
bool fused_work_open(fused_work *work, rig *r, const shape *s, const epilogue *e);
void fused_work_close(fused_work *work);

/* Queues one call of anyblas's. */
bool fused_work_call(const fused_work *work, int set);

#endif
