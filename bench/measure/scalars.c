#include "bench/measure/scalars.h"

#include <math.h>
#include <string.h>

static float float_of(uint32_t bits)
{
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* The bits of `value` without the last `dropped`, rounded to nearest even. */
static uint32_t leading_bits(float value, int dropped)
{
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return (bits + (1U << (dropped - 1)) - 1 + (bits >> dropped & 1)) >> dropped;
}

/* An f16 moved into an f32's fields is 2^112 too small, whether normal or subnormal. */
static double from_f16(uint32_t bits)
{
    const uint32_t special = (bits & 0x7c00) == 0x7c00 ? 0x7f800000 : 0;
    return float_of((bits & 0x8000) << 16 | special | (bits & 0x7fff) << 13) * 0x1p112;
}

static uint16_t to_f16(double value)
{
    const uint32_t sign = value < 0 ? 0x8000 : 0;
    const float size = (float)(fmin(fabs(value), 0x1p16) * 0x1p-112);
    return (uint16_t)(sign | leading_bits(size, 13));
}

/* In the same way, an e4m3 in an f16's fields is 2^8 too small. It has no infinity. */
static double from_e4m3(uint32_t bits)
{
    return (bits & 0x7f) == 0x7f ? NAN : from_f16((bits & 0x80) << 8 | (bits & 0x7f) << 7) * 0x1p8;
}

static uint8_t to_fp8(double value, double most, double scale, int dropped)
{
    const uint32_t sign = value < 0 ? 0x80 : 0;
    return (uint8_t)(isnan(value)
                         ? 0x7f
                         : sign | leading_bits((float)(fmin(fabs(value), most) * scale), dropped));
}

static inline double decode(scalar type, const void *data, int64_t index)
{
    switch (type) {
    case SCALAR_F32:
        return ((const float *)data)[index];
    case SCALAR_F64:
        return ((const double *)data)[index];
    case SCALAR_F16:
        return from_f16(((const uint16_t *)data)[index]);
    case SCALAR_BF16:
        return float_of((uint32_t)((const uint16_t *)data)[index] << 16);
    case SCALAR_E4M3:
        return from_e4m3(((const uint8_t *)data)[index]);
    case SCALAR_E5M2:
        return from_f16((uint32_t)((const uint8_t *)data)[index] << 8);
    case SCALAR_I8:
        return ((const int8_t *)data)[index];
    default:
        return ((const int32_t *)data)[index];
    }
}

void read_scalars(scalar type, const void *data, int64_t first, int64_t stride, int64_t count,
                  double *values)
{
    for (int64_t i = 0; i < count; i++)
        values[i] = decode(type, data, first + i * stride);
}

double read_scalar(scalar type, const void *data, int64_t index)
{
    return decode(type, data, index);
}

void write_scalar(scalar type, void *data, int64_t index, double value)
{
    switch (type) {
    case SCALAR_F32:
        ((float *)data)[index] = (float)value;
        break;
    case SCALAR_F64:
        ((double *)data)[index] = value;
        break;
    case SCALAR_F16:
        ((uint16_t *)data)[index] = to_f16(value);
        break;
    case SCALAR_BF16:
        ((uint16_t *)data)[index] = (uint16_t)leading_bits((float)value, 16);
        break;
    case SCALAR_E4M3:
        ((uint8_t *)data)[index] = to_fp8(value, 448, 0x1p-120, 20);
        break;
    case SCALAR_E5M2:
        ((uint8_t *)data)[index] = to_fp8(value, 0x1p16, 0x1p-112, 21);
        break;
    case SCALAR_I8:
        ((int8_t *)data)[index] = (int8_t)floor(value);
        break;
    default:
        ((int32_t *)data)[index] = (int32_t)floor(value);
    }
}
