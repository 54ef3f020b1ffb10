/* A formula's operations on intervals. If each argument is in its interval, so is what an honest
 * device makes of them. The errors are those of docs/kernels.md and docs/epilogues.md. */
#ifndef BENCH_MEASURE_EPILOGUE_INTERVAL_H
#define BENCH_MEASURE_EPILOGUE_INTERVAL_H

#include "base/gemm_type.h"
#include "cli/support/formula_text.h"

#include <math.h>

typedef struct {
    double low, high;
} interval;

/* Of a value that may be a NaN or infinite, and so is not checked. */
static const interval unbounded = {NAN, NAN};

static inline bool is_bounded(interval x)
{
    return isfinite(x.low) && isfinite(x.high);
}

static inline double magnitude(interval x)
{
    return fmax(fabs(x.low), fabs(x.high));
}

static inline interval widened(interval x, double error)
{
    return (interval){x.low - error, x.high + error};
}

/* What rounding to a floating-point type makes of it. */
interval rounded_to(const gemm_type *type, interval x);

/* What an operation is worked out in. */
typedef enum { IN_INTEGERS, IN_SINGLE, IN_DOUBLE } arithmetic;

enum { MOST_ARGUMENTS = 3 };

typedef struct operation operation;

/* A function or an operator. NULL if the bench does not know it. */
const operation *find_operation(token name, int arguments);

arithmetic arithmetic_of_result(const operation *op, arithmetic of_arguments);
interval apply_operation(const operation *op, arithmetic in, const interval arguments[]);

#endif
