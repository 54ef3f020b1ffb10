#include "tests/interpreter/truncated_sums.h"

#include "base/numeric.h"
#include "tests/interpreter/host_fma.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define INLINED static inline __attribute__((always_inline))

enum { SUMS = CORE_ROWS * CORE_ROWS };

static const uint64_t exponent_bits = UINT64_C(0x7ff) << (DBL_MANT_DIG - 1);
static const uint64_t bits_of_f32 = UINT64_MAX << (DBL_MANT_DIG - FLT_MANT_DIG);

INLINED double masked(double x, uint64_t mask)
{
    uint64_t bits = 0;
    memcpy(&bits, &x, sizeof bits);
    bits &= mask;
    memcpy(&x, &bits, sizeof x);
    return x;
}

INLINED bool are_finite(const float *values, int count)
{
    int others = 0;
    for (int i = 0; i < count; i++)
        others += !(fabsf(values[i]) <= FLT_MAX);
    return others == 0;
}

/* 17 addends of 26 bits fit an int32_t. */
INLINED void add_block(const panel *a, const panel *b, int first, truncation how, float *sums)
{
    const int count = MIN(how.products, a->depth - first);
    double addends[MAX_PANEL_DEPTH + 1][SUMS], scale[SUMS], most[SUMS];
    int32_t total[SUMS] = {0};
    for (int k = 0; k < count; k++)
        for (int row = 0; row < CORE_ROWS; row++)
            for (int column = 0; column < CORE_ROWS; column++)
                addends[k][row * CORE_ROWS + column] =
                    (double)a->f32[first + k][row] * b->f32[first + k][column];
    for (int i = 0; i < SUMS; i++) {
        addends[count][i] = sums[i];
        most[i] = (double)FLT_TRUE_MIN * FLT_TRUE_MIN;
    }
    for (int k = 0; k <= count; k++)
        for (int i = 0; i < SUMS; i++)
            most[i] = MAX(most[i], fabs(addends[k][i]));
    for (int i = 0; i < SUMS; i++)
        scale[i] = (1 << how.fraction_bits) / masked(most[i], exponent_bits);
    for (int k = 0; k <= count; k++)
        for (int i = 0; i < SUMS; i++)
            total[i] += (int32_t)(addends[k][i] * scale[i]);
    for (int i = 0; i < SUMS; i++)
        sums[i] = (float)masked(total[i] / scale[i], bits_of_f32);
}

INLINED bool add_blocks(const panel *a, const panel *b, truncation how, float *sums)
{
    const int values = a->depth * CORE_ROWS;
    if (!are_finite((const float *)a->f32, values) || !are_finite((const float *)b->f32, values) ||
        !are_finite(sums, SUMS))
        return false;
    for (int first = 0; first < a->depth; first += how.products)
        add_block(a, b, first, how, sums);
    return true;
}

/* Only for the wider vectors that come with it. */
FMA_IN_HARDWARE static bool add_in_wide_vectors(const panel *a, const panel *b, truncation how,
                                                float *sums)
{
    return add_blocks(a, b, how, sums);
}

bool add_truncated(const panel *a, const panel *b, truncation how, float sums[SUMS])
{
    return has_fma_in_hardware() ? add_in_wide_vectors(a, b, how, sums)
                                 : add_blocks(a, b, how, sums);
}
