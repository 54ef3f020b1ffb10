/* An extent or a stride: a constant, times some of the lengths that each run gives. */
#ifndef PTX_USER_EXPRESSION_SIZE_H
#define PTX_USER_EXPRESSION_SIZE_H

#include <anyblas/expressions.h>
#include <limits.h>
#include <stdbool.h>

typedef struct {
    int64_t factor;
    uint64_t powers; /* a byte for each length */
} tensor_size;

static inline tensor_size fixed_size(int64_t x)
{
    return (tensor_size){x, 0};
}

static inline tensor_size given_length(int index)
{
    return (tensor_size){1, (uint64_t)1 << CHAR_BIT * index};
}

static inline int power_of(tensor_size x, int length)
{
    return (uint8_t)(x.powers >> CHAR_BIT * length);
}

static inline bool are_same_size(tensor_size x, tensor_size y)
{
    return x.factor == y.factor && x.powers == y.powers;
}

static inline bool is_always(tensor_size x, int64_t value)
{
    return are_same_size(x, fixed_size(value));
}

static inline tensor_size multiply_sizes(tensor_size x, tensor_size y)
{
    return x.factor && y.factor ? (tensor_size){x.factor * y.factor, x.powers + y.powers}
                                : fixed_size(0);
}

/* It cannot overflow, and is exact for any size that memory has. */
static inline double value_of_size(tensor_size x, const int64_t *lengths)
{
    double value = (double)x.factor;
    for (int i = 0; x.powers && i < ANYBLAS_MAX_LENGTHS; i++)
        for (int power = power_of(x, i); power > 0; power--)
            value *= (double)lengths[i];
    return value;
}

#endif
