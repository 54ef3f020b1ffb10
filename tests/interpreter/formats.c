#include "tests/interpreter/formats.h"

#include <math.h>

/* Whatever NaN goes in, a GPU gives this one, cut to size. */
#define CANONICAL_NAN 0x7fffffffU

static uint32_t shift_to_nearest_even(uint32_t x, int dropped)
{
    return (x + (1U << (dropped - 1)) - 1 + (x >> dropped & 1)) >> dropped;
}

uint32_t round_to_f16(uint32_t x)
{
    const uint32_t sign = x >> 16 & 0x8000;
    const float magnitude = fabsf(f32_from(x));
    if (isnan(magnitude))
        return CANONICAL_NAN >> 16;
    if (magnitude >= 0x1p16F)
        return sign | 0x7c00;
    if (magnitude < 0x1p-14F)
        return sign | (uint32_t)rintf(magnitude * 0x1p24F);
    return sign | shift_to_nearest_even(bits_of_f32(magnitude * 0x1p-112F), 13);
}

uint32_t round_to_bf16(uint32_t x)
{
    return isnan(f32_from(x)) ? CANONICAL_NAN >> 16 : shift_to_nearest_even(x, 16);
}

uint32_t round_to_tf32(uint32_t x)
{
    return isnan(f32_from(x)) ? CANONICAL_NAN & TF32_MASK : shift_to_nearest_even(x, 13) << 13;
}

static uint32_t round_to_fp8(uint32_t x, int fraction_bits, int bias, float most)
{
    if (isnan(f32_from(x)))
        return CANONICAL_NAN >> 24;
    const uint32_t sign = x >> 24 & 0x80;
    const float magnitude = fminf(fabsf(f32_from(x)), most);
    if (magnitude < ldexpf(1, 1 - bias))
        return sign | (uint32_t)rintf(ldexpf(magnitude, bias - 1 + fraction_bits));
    const uint32_t rebiased = bits_of_f32(ldexpf(magnitude, bias - 127));
    return sign | shift_to_nearest_even(rebiased, 23 - fraction_bits);
}

uint32_t round_to_e4m3(uint32_t x)
{
    return round_to_fp8(x, 3, 7, 448);
}

uint32_t round_to_e5m2(uint32_t x)
{
    return round_to_fp8(x, 2, 15, 57344);
}
