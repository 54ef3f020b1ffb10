#include "base/reference/elements.h"

#include "base/numeric.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { F64_FRACTION = 52, F64_BIAS = 1023 };

/* The fields of a floating-point part. */
typedef struct {
    int fraction, bias;
    uint64_t sign;
    uint64_t first_special; /* the least bits that are no finite number */
} fields;

static fields fields_of(const gemm_type *type)
{
    const int bits = 8 * type->bytes >> (type->parts - 1);
    const int fraction = bits - 1 - type->exponent_bits;
    const uint64_t sign = UINT64_C(1) << (bits - 1);
    return (fields){fraction, (1 << type->exponent_bits) / 2 - 1, sign,
                    sign - (type->has_infinity ? UINT64_C(1) << fraction : 1)};
}

static double f64_of(uint64_t bits)
{
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static double power_of_two(int exponent)
{
    return f64_of((uint64_t)(exponent + F64_BIAS) << F64_FRACTION);
}

double rounding_unit(const gemm_type *type)
{
    return power_of_two(-1 - fields_of(type).fraction);
}

double least_normal(const gemm_type *type)
{
    return power_of_two(1 - fields_of(type).bias);
}

/* A narrow float's bits, moved into a float64's fields, lack only the difference of the biases. */
static double widen(fields f, uint64_t bits)
{
    const uint64_t size = bits & (f.sign - 1);
    double value = f64_of(size << (F64_FRACTION - f.fraction)) * power_of_two(F64_BIAS - f.bias);
    if (size >= f.first_special)
        value = size == f.first_special && size < f.sign - 1 ? INFINITY : NAN;
    return value * (1 - 2 * (size != bits)); /* a branch on random signs would be slow */
}

static uint64_t narrow(const gemm_type *type, double value)
{
    const fields f = fields_of(type);
    if (isnan(value))
        return f.sign - 1;
    const double size = fabs(value) * power_of_two(f.bias - F64_BIAS);
    const int dropped = F64_FRACTION - f.fraction;
    uint64_t bits = 0;
    memcpy(&bits, &size, sizeof bits);
    bits = (bits + (UINT64_C(1) << (dropped - 1)) - 1 + (bits >> dropped & 1)) >> dropped;
    return MIN(bits, f.first_special - !type->has_infinity) | f.sign * (value < 0);
}

static inline double decode_part(const gemm_type *type, const void *data, int64_t index)
{
    if (is_integral(type))
        return type->bytes == 1 ? ((const int8_t *)data)[index] : ((const int32_t *)data)[index];
    if (type->bytes <= 2)
        return widen(fields_of(type), type->bytes == 1 ? ((const uint8_t *)data)[index]
                                                       : ((const uint16_t *)data)[index]);
    return type->bytes == type->parts * (int)sizeof(float) ? ((const float *)data)[index]
                                                           : ((const double *)data)[index];
}

static void encode_part(const gemm_type *type, void *data, int64_t index, double value)
{
    if (is_integral(type) && type->bytes == 1)
        ((int8_t *)data)[index] = (int8_t)floor(value);
    else if (is_integral(type))
        ((int32_t *)data)[index] = (int32_t)floor(value);
    else if (type->bytes == 1)
        ((uint8_t *)data)[index] = (uint8_t)narrow(type, value);
    else if (type->bytes == 2)
        ((uint16_t *)data)[index] = (uint16_t)narrow(type, value);
    else if (type->bytes == type->parts * (int)sizeof(float))
        ((float *)data)[index] = (float)value;
    else
        ((double *)data)[index] = value;
}

void decode_elements(const gemm_type *type, const void *data, int64_t first, int64_t stride,
                     int64_t count, double complex *values, int64_t step)
{
    for (int64_t i = 0; type->parts == 1 && i < count; i++)
        values[i * step] = decode_part(type, data, first + i * stride);
    for (int64_t i = 0; type->parts == 2 && i < count; i++)
        values[i * step] = complex_of(decode_part(type, data, 2 * (first + i * stride)),
                                      decode_part(type, data, 2 * (first + i * stride) + 1));
}

double complex decode_element(const gemm_type *type, const void *data, int64_t index)
{
    double complex value = 0;
    decode_elements(type, data, index, 1, 1, &value, 1);
    return value;
}

void encode_element(const gemm_type *type, void *data, int64_t index, double complex value)
{
    encode_part(type, data, index * type->parts, creal(value));
    if (type->parts == 2)
        encode_part(type, data, 2 * index + 1, cimag(value));
}

number_text describe_number(const gemm_type *type, double complex value)
{
    number_text number;
    if (type->parts == 1)
        snprintf(number.text, sizeof number.text, "%.17g", creal(value));
    else
        snprintf(number.text, sizeof number.text, "%.17g%+.17gi", creal(value), cimag(value));
    return number;
}
