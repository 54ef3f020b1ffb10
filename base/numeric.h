/* Small integer helpers. */
#ifndef BASE_NUMERIC_H
#define BASE_NUMERIC_H

#include <stdbool.h>
#include <stdint.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CLAMP(x, least, most) MIN(MAX(x, least), most)

/* For a >= 0 and b > 0. */
#define CEIL_DIV(a, b) ((a) / (b) + ((a) % (b) != 0))
#define ROUND_UP(a, b) (CEIL_DIV(a, b) * (b))

static inline bool is_power_of_two(int64_t x)
{
    return x > 0 && (x & (x - 1)) == 0;
}

/* For x above 1. */
static inline int64_t largest_power_of_two_below(int64_t x)
{
    return (int64_t)1 << (63 - __builtin_clzll((unsigned long long)x - 1));
}

static inline bool all_zero(const uint64_t *values, int count)
{
    uint64_t bits = 0;
    for (int i = 0; i < count; i++)
        bits |= values[i];
    return bits == 0;
}

#endif
