/* The float formats that tensor cores read, as bits. */
#ifndef TESTS_INTERPRETER_FORMATS_H
#define TESTS_INTERPRETER_FORMATS_H

#include <stdint.h>
#include <string.h>

#define TF32_MASK 0xffffe000U

static inline float f32_from(uint32_t bits)
{
    float x = 0;
    memcpy(&x, &bits, sizeof x);
    return x;
}

static inline uint32_t bits_of_f32(float x)
{
    uint32_t bits = 0;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

static inline double f64_from(uint64_t bits)
{
    double x = 0;
    memcpy(&x, &bits, sizeof x);
    return x;
}

static inline uint64_t bits_of_f64(double x)
{
    uint64_t bits = 0;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

/* Reads the low half. The product corrects the exponent's bias, for subnormal numbers too. */
static inline uint32_t widen_f16(uint32_t half)
{
    const uint32_t magnitude = bits_of_f32(f32_from((half & 0x7fff) << 13) * 0x1p112F);
    return (half & 0x8000) << 16 | magnitude | ((half & 0x7c00) == 0x7c00 ? 0x7f800000 : 0);
}

static inline uint32_t widen_e4m3(uint32_t byte)
{
    const uint32_t magnitude = bits_of_f32(f32_from((byte & 0x7f) << 20) * 0x1p120F);
    return (byte & 0x80) << 24 | ((byte & 0x7f) == 0x7f ? 0x7fffffff : magnitude);
}

/* Each rounds the bits of an f32 to nearest even, unless it says otherwise. */
uint32_t round_to_f16(uint32_t x);
uint32_t round_to_bf16(uint32_t x);
uint32_t round_to_tf32(uint32_t x);
uint32_t round_to_e4m3(uint32_t x); /* these two saturate */
uint32_t round_to_e5m2(uint32_t x);

#endif
