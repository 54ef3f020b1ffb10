#include "tests/support/value.h"

#include "base/numeric.h"

#include <math.h>

enum { F16_FRACTION_BITS = 10, BF16_FRACTION_BITS = 7, SIGN_BIT = 0x8000 };

int value_bytes(anyblasDataType_t type)
{
    static const int bytes[] = {
        [ANYBLAS_R_8I] = 1,  [ANYBLAS_R_16F] = 2, [ANYBLAS_R_16BF] = 2,    [ANYBLAS_R_32F] = 4,
        [ANYBLAS_R_32I] = 4, [ANYBLAS_R_64F] = 8, [ANYBLAS_C_32F] = 8,     [ANYBLAS_C_64F] = 16,
        [ANYBLAS_R_32U] = 4, [ANYBLAS_R_64I] = 8, [ANYBLAS_R_8F_E4M3] = 1, [ANYBLAS_R_8F_E5M2] = 1};
    return bytes[type];
}

int value_parts(anyblasDataType_t type)
{
    return type == ANYBLAS_C_32F || type == ANYBLAS_C_64F ? 2 : 1;
}

int values_per_vector(anyblasDataType_t type)
{
    return ALIGNED_BYTES / value_bytes(type);
}

/* Several times faster than ldexp, which would dominate the large cases. */
static double two_to_the(int exponent)
{
    const union {
        uint64_t bits;
        double value;
    } power = {(uint64_t)(exponent + 1023) << 52};
    return power.value;
}

static int exponent_bias(int fraction_bits)
{
    return (1 << (14 - fraction_bits)) - 1;
}

static double decode_half(int bits, int fraction_bits)
{
    const int bias = exponent_bias(fraction_bits), one = 1 << fraction_bits;
    const int field = (bits & ~SIGN_BIT) >> fraction_bits, fraction = bits & (one - 1);
    const double sign = bits & SIGN_BIT ? -1 : 1;
    if (field == 2 * bias + 1)
        return fraction ? NAN : sign * INFINITY;
    return sign * (field ? one + fraction : fraction) *
           two_to_the(MAX(field, 1) - bias - fraction_bits);
}

/* The significand is added to the exponent field, so rounding up carries into it. */
static uint16_t encode_half(double x, int fraction_bits)
{
    const int bias = exponent_bias(fraction_bits), sign = signbit(x) ? SIGN_BIT : 0;
    if (isnan(x))
        return SIGN_BIT - 1;
    const double size = MIN(fabs(x), two_to_the(bias + 1));
    const int exponent = size < two_to_the(1 - bias) ? 1 - bias : ilogb(size);
    const int significand = (int)lrint(size * two_to_the(fraction_bits - exponent));
    return (uint16_t)(sign | (((exponent + bias - 1) << fraction_bits) + significand));
}

/* Both 8-bit floats have a sign and then 7 bits, which grow with the size. */
static double decode_fp8(int bits, anyblasDataType_t type)
{
    if (type == ANYBLAS_R_8F_E5M2)
        return decode_half(bits << 8, F16_FRACTION_BITS);
    const int field = bits >> 3 & 15, fraction = bits & 7;
    const double size = (field ? 8 + fraction : fraction) * two_to_the(MAX(field, 1) - 10);
    return (bits & 0x7f) == 0x7f ? NAN : bits & 0x80 ? -size : size;
}

/* An e4m3 has no infinity, so what is too large for it becomes NaN. */
static uint8_t encode_fp8(double x, anyblasDataType_t type)
{
    const int fraction_bits = type == ANYBLAS_R_8F_E5M2 ? 2 : 3, bias = (64 >> fraction_bits) - 1;
    const double size = MIN(fabs(x), type == ANYBLAS_R_8F_E5M2 ? 0x1p16 : 480);
    if (isnan(x))
        return 0x7f;
    const int exponent = size < two_to_the(1 - bias) ? 1 - bias : ilogb(size);
    const int significand = (int)lrint(size * two_to_the(fraction_bits - exponent));
    return (uint8_t)((signbit(x) ? 0x80 : 0) |
                     (((exponent + bias - 1) << fraction_bits) + significand));
}

static uint32_t wrap(double x)
{
    return isfinite(x) ? (uint32_t)(int64_t)x : 0x5a5a5a5a;
}

double value_read(anyblasDataType_t type, const void *values, int64_t index)
{
    switch (type) {
    case ANYBLAS_R_8I:
        return ((const int8_t *)values)[index];
    case ANYBLAS_R_8F_E4M3:
    case ANYBLAS_R_8F_E5M2:
        return decode_fp8(((const uint8_t *)values)[index], type);
    case ANYBLAS_R_64I:
        return (double)((const int64_t *)values)[index];
    case ANYBLAS_R_32U:
        return ((const uint32_t *)values)[index];
    case ANYBLAS_R_32I:
        return ((const int32_t *)values)[index];
    case ANYBLAS_R_16F:
        return decode_half(((const uint16_t *)values)[index], F16_FRACTION_BITS);
    case ANYBLAS_R_16BF:
        return decode_half(((const uint16_t *)values)[index], BF16_FRACTION_BITS);
    case ANYBLAS_R_64F:
    case ANYBLAS_C_64F:
        return ((const double *)values)[index];
    default:
        return ((const float *)values)[index];
    }
}

void value_write(anyblasDataType_t type, void *values, int64_t index, double x)
{
    switch (type) {
    case ANYBLAS_R_8I:
        ((uint8_t *)values)[index] = (uint8_t)wrap(x);
        break;
    case ANYBLAS_R_8F_E4M3:
    case ANYBLAS_R_8F_E5M2:
        ((uint8_t *)values)[index] = encode_fp8(x, type);
        break;
    case ANYBLAS_R_64I:
        ((int64_t *)values)[index] = (int64_t)x;
        break;
    case ANYBLAS_R_32U:
    case ANYBLAS_R_32I:
        ((uint32_t *)values)[index] = wrap(x);
        break;
    case ANYBLAS_R_16F:
        ((uint16_t *)values)[index] = encode_half(x, F16_FRACTION_BITS);
        break;
    case ANYBLAS_R_16BF:
        ((uint16_t *)values)[index] = encode_half(x, BF16_FRACTION_BITS);
        break;
    case ANYBLAS_R_64F:
    case ANYBLAS_C_64F:
        ((double *)values)[index] = x;
        break;
    default:
        ((float *)values)[index] = (float)x;
    }
}

double value_round(anyblasDataType_t type, double x)
{
    value_room room;
    value_write(type, &room, 0, x);
    return value_read(type, &room, 0);
}
