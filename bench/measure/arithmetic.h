/* Small integer helpers. */
#ifndef BENCH_MEASURE_ARITHMETIC_H
#define BENCH_MEASURE_ARITHMETIC_H

#include <stdint.h>

static inline int64_t smaller(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t larger(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static inline int64_t clamp(int64_t value, int64_t least, int64_t most)
{
    return smaller(larger(value, least), most);
}

static inline int64_t divide_up(int64_t value, int64_t step)
{
    return (value + step - 1) / step;
}

static inline int64_t round_up(int64_t value, int64_t step)
{
    return divide_up(value, step) * step;
}

#endif
