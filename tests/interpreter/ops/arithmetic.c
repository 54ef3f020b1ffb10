/* Operations in which each lane's result is a function of its own operands. A bool is 0 or 1. */
#include "base/numeric.h"
#include "tests/interpreter/formats.h"
#include "tests/interpreter/host_fma.h"
#include "tests/interpreter/operations.h"

#include <math.h>

/* Defines an operation that gives `expression` of x, of x and y, or of x, y and z. */
#define UNARY(name, type, expression)                                       \
    static step_outcome name(subgroup *g, const step *s)                    \
    {                                                                       \
        typedef type result_lane;                                           \
        result_lane *results = result_lanes(g, s, 0);                       \
        const type *xs = operand_lanes(g, s, 0);                            \
        for (int lane = 0, count = padded_lanes(g); lane < count; lane++) { \
            const type x = xs[lane];                                        \
            results[lane] = (expression);                                   \
        }                                                                   \
        return STEP_DONE;                                                   \
    }
#define BINARY(name, result_type, operand_type, expression)                 \
    static step_outcome name(subgroup *g, const step *s)                    \
    {                                                                       \
        typedef result_type result_lane;                                    \
        result_lane *results = result_lanes(g, s, 0);                       \
        const operand_type *xs = operand_lanes(g, s, 0);                    \
        const operand_type *ys = operand_lanes(g, s, 1);                    \
        for (int lane = 0, count = padded_lanes(g); lane < count; lane++) { \
            const operand_type x = xs[lane], y = ys[lane];                  \
            results[lane] = (expression);                                   \
        }                                                                   \
        return STEP_DONE;                                                   \
    }
#define TERNARY(name, x_type, y_type, z_type, expression)                   \
    static step_outcome name(subgroup *g, const step *s)                    \
    {                                                                       \
        typedef z_type result_lane;                                         \
        result_lane *results = result_lanes(g, s, 0);                       \
        const x_type *xs = operand_lanes(g, s, 0);                          \
        const y_type *ys = operand_lanes(g, s, 1);                          \
        const z_type *zs = operand_lanes(g, s, 2);                          \
        for (int lane = 0, count = padded_lanes(g); lane < count; lane++) { \
            const x_type x = xs[lane];                                      \
            const y_type y = ys[lane];                                      \
            const z_type z = zs[lane];                                      \
            results[lane] = (expression);                                   \
        }                                                                   \
        return STEP_DONE;                                                   \
    }

static float flushed(float x)
{
    return fpclassify(x) == FP_SUBNORMAL ? copysignf(0, x) : x;
}

/* As a GPU does it, so a divisor above 2^126 gives zero. */
static float ratio(float x, float y)
{
    return flushed(flushed(x) * flushed(1 / flushed(y)));
}

/* A double holds the product exactly. Rounding the sum to odd lets it be rounded again. */
static uint32_t fma_to_odd(uint32_t x, uint32_t y, uint32_t z)
{
    const double sum = (double)f32_from(x) * f32_from(y) + f32_from(z);
    const float nearest = (float)sum;
    const uint32_t toward_zero = bits_of_f32(nearest) - (fabsf(nearest) > fabs(sum));
    return isfinite(nearest) && nearest != sum ? toward_zero | 1 : bits_of_f32(nearest);
}

static uint32_t fma_f16(uint32_t x, uint32_t y, uint32_t z)
{
    return round_to_f16(fma_to_odd(widen_f16(x), widen_f16(y), widen_f16(z)));
}

static uint32_t fma_bf16(uint32_t x, uint32_t y, uint32_t z)
{
    return round_to_bf16(fma_to_odd(x << 16, y << 16, z << 16));
}

static uint32_t dot_of_halves(uint32_t halves, uint32_t bytes)
{
    return (halves & 0xffff) * (bytes & 0xff) + (halves >> 16) * (bytes >> 8 & 0xff);
}

/* clang-format off */
UNARY(not_bool, uint32_t, !x)
BINARY(add_32, uint32_t, uint32_t, x + y)
BINARY(sub_32, uint32_t, uint32_t, x - y)
BINARY(mul_32, uint32_t, uint32_t, x * y)
BINARY(and_32, uint32_t, uint32_t, x & y)
BINARY(or_32, uint32_t, uint32_t, x | y)
BINARY(xor_32, uint32_t, uint32_t, x ^ y)
BINARY(eq_32, uint32_t, uint32_t, x == y)
BINARY(ne_32, uint32_t, uint32_t, x != y)
BINARY(lt_u32, uint32_t, uint32_t, x < y)
BINARY(min_u32, uint32_t, uint32_t, MIN(x, y))
/* Dividing by zero is no fault on a GPU, but the result means nothing: it is poison. */
BINARY(div_u32, uint32_t, uint32_t, y ? x / y : UINT32_MAX)
BINARY(rem_u32, uint32_t, uint32_t, y ? x % y : UINT32_MAX)
TERNARY(fma_32, uint32_t, uint32_t, uint32_t, x * y + z)
TERNARY(select_32, uint32_t, uint32_t, uint32_t, x ? y : z)

BINARY(add_64, uint64_t, uint64_t, x + y)
BINARY(sub_64, uint64_t, uint64_t, x - y)
BINARY(mul_64, uint64_t, uint64_t, x * y)
BINARY(and_64, uint64_t, uint64_t, x & y)
BINARY(or_64, uint64_t, uint64_t, x | y)
BINARY(xor_64, uint64_t, uint64_t, x ^ y)
BINARY(eq_64, uint32_t, uint64_t, x == y)
BINARY(ne_64, uint32_t, uint64_t, x != y)
BINARY(lt_u64, uint32_t, uint64_t, x < y)
BINARY(div_u64, uint64_t, uint64_t, y ? x / y : UINT64_MAX)
BINARY(rem_u64, uint64_t, uint64_t, y ? x % y : UINT64_MAX)
BINARY(min_u64, uint64_t, uint64_t, MIN(x, y))
TERNARY(fma_64, uint64_t, uint64_t, uint64_t, x * y + z)
TERNARY(dot, uint32_t, uint32_t, uint32_t,
        z + (uint32_t)((int8_t)x * (int8_t)y + (int8_t)(x >> 8) * (int8_t)(y >> 8) + (int8_t)(x >> 16) * (int8_t)(y >> 16) + (int8_t)(x >> 24) * (int8_t)(y >> 24)))
TERNARY(fma_wide, uint32_t, uint32_t, uint64_t, (uint64_t)x * y + z)
TERNARY(select_64, uint32_t, uint64_t, uint64_t, x ? y : z)

BINARY(add_f32, uint32_t, uint32_t, bits_of_f32(f32_from(x) + f32_from(y)))
BINARY(sub_f32, uint32_t, uint32_t, bits_of_f32(f32_from(x) - f32_from(y)))
BINARY(mul_f32, uint32_t, uint32_t, bits_of_f32(f32_from(x) * f32_from(y)))
BINARY(eq_f32, uint32_t, uint32_t, f32_from(x) == f32_from(y))
BINARY(ne_f32, uint32_t, uint32_t, f32_from(x) != f32_from(y))
BINARY(lt_f32, uint32_t, uint32_t, f32_from(x) < f32_from(y))
BINARY(max_f32, uint32_t, uint32_t, bits_of_f32(fmaxf(f32_from(x), f32_from(y))))
UNARY(neg_f32, uint32_t, bits_of_f32(-f32_from(x)))
UNARY(abs_f32, uint32_t, bits_of_f32(fabsf(f32_from(x))))
BINARY(quotient_f32, uint32_t, uint32_t, bits_of_f32(f32_from(x) / f32_from(y)))
UNARY(floor_f32, uint32_t, bits_of_f32(floorf(f32_from(x))))
UNARY(sqrt_f32, uint32_t, bits_of_f32(sqrtf(f32_from(x))))
UNARY(exp2_f32, uint32_t, bits_of_f32(flushed(exp2f(f32_from(x)))))
BINARY(ratio_f32, uint32_t, uint32_t, bits_of_f32(ratio(f32_from(x), f32_from(y))))

BINARY(add_f64, uint64_t, uint64_t, bits_of_f64(f64_from(x) + f64_from(y)))
BINARY(sub_f64, uint64_t, uint64_t, bits_of_f64(f64_from(x) - f64_from(y)))
BINARY(mul_f64, uint64_t, uint64_t, bits_of_f64(f64_from(x) * f64_from(y)))
BINARY(eq_f64, uint32_t, uint64_t, f64_from(x) == f64_from(y))
BINARY(ne_f64, uint32_t, uint64_t, f64_from(x) != f64_from(y))
BINARY(lt_f64, uint32_t, uint64_t, f64_from(x) < f64_from(y))
UNARY(abs_f64, uint64_t, bits_of_f64(fabs(f64_from(x))))
BINARY(quotient_f64, uint64_t, uint64_t, bits_of_f64(f64_from(x) / f64_from(y)))
UNARY(floor_f64, uint64_t, bits_of_f64(floor(f64_from(x))))
UNARY(sqrt_f64, uint64_t, bits_of_f64(sqrt(f64_from(x))))
UNARY(neg_f64, uint64_t, bits_of_f64(-f64_from(x)))

UNARY(unpack_f16, uint32_t, widen_f16(x))
UNARY(unpack_normal_f16, uint32_t, widen_f16(x & 0x7c00 ? x : x & 0x8000))
UNARY(unpack_high_f16, uint32_t, widen_f16(x >> 16))
BINARY(high_halves, uint32_t, uint32_t, x >> 16 | y >> 16 << 16)
UNARY(round_tf32, uint32_t, round_to_tf32(x))
BINARY(pack_f16, uint32_t, uint32_t, round_to_f16(x) | round_to_f16(y) << 16)
BINARY(pack_e4m3, uint32_t, uint32_t, round_to_e4m3(x) | round_to_e4m3(y) << 8)
BINARY(pack_e5m2, uint32_t, uint32_t, round_to_e5m2(x) | round_to_e5m2(y) << 8)
BINARY(pack_bf16, uint32_t, uint32_t, round_to_bf16(x) | round_to_bf16(y) << 16)
TERNARY(dot_halves, uint32_t, uint32_t, uint32_t, dot_of_halves(x, y >> 16 * s->in->variant) + z)
TERNARY(and_xor, uint32_t, uint32_t, uint32_t, (x & y) ^ z)
TERNARY(fma_f16s, uint32_t, uint32_t, uint32_t, fma_f16(x, y, z) | fma_f16(x >> 16, y >> 16, z >> 16) << 16)
TERNARY(fma_bf16s, uint32_t, uint32_t, uint32_t, fma_bf16(x, y, z) | fma_bf16(x >> 16, y >> 16, z >> 16) << 16)
/* clang-format on */

#define FUSED(name, type, expression)                                                   \
    TERNARY(name##_by_call, type, type, type, expression)                               \
    FMA_IN_HARDWARE static operation name##_in_hardware;                                \
    TERNARY(name##_in_hardware, type, type, type, expression)                           \
    static step_outcome name(subgroup *g, const step *s)                                \
    {                                                                                   \
        return has_fma_in_hardware() ? name##_in_hardware(g, s) : name##_by_call(g, s); \
    }

FUSED(fma_f32, uint32_t, bits_of_f32(fmaf(f32_from(x), f32_from(y), f32_from(z))))
FUSED(fma_f64, uint64_t, bits_of_f64(fma(f64_from(x), f64_from(y), f64_from(z))))

const operation_row arithmetic_operations[] = {
    {IR_FMA, TYPE(IR_F32), fma_f32},
    {IR_ADD, TYPE(IR_F32), add_f32},
    {IR_SUB, TYPE(IR_F32), sub_f32},
    {IR_MUL, TYPE(IR_F32), mul_f32},
    {IR_EQ, TYPE(IR_F32), eq_f32},
    {IR_NE, TYPE(IR_F32), ne_f32},
    {IR_LT, TYPE(IR_F32), lt_f32},
    {IR_NEG, TYPE(IR_F32), neg_f32},
    {IR_ABS, TYPE(IR_F32), abs_f32},
    {IR_QUOTIENT, TYPE(IR_F32), quotient_f32},
    {IR_FLOOR, TYPE(IR_F32), floor_f32},
    {IR_SQRT, TYPE(IR_F32), sqrt_f32},
    {IR_EXP2, TYPE(IR_VOID), exp2_f32},
    {IR_RATIO, TYPE(IR_VOID), ratio_f32},

    {IR_FMA, TYPE(IR_F64), fma_f64},
    {IR_ADD, TYPE(IR_F64), add_f64},
    {IR_SUB, TYPE(IR_F64), sub_f64},
    {IR_MUL, TYPE(IR_F64), mul_f64},
    {IR_EQ, TYPE(IR_F64), eq_f64},
    {IR_NE, TYPE(IR_F64), ne_f64},
    {IR_LT, TYPE(IR_F64), lt_f64},
    {IR_NEG, TYPE(IR_F64), neg_f64},
    {IR_ABS, TYPE(IR_F64), abs_f64},
    {IR_QUOTIENT, TYPE(IR_F64), quotient_f64},
    {IR_FLOOR, TYPE(IR_F64), floor_f64},
    {IR_SQRT, TYPE(IR_F64), sqrt_f64},

    {IR_UNPACK_F16, TYPE(IR_VOID), unpack_f16},
    {IR_UNPACK_NORMAL_F16, TYPE(IR_VOID), unpack_normal_f16},
    {IR_UNPACK_HIGH_F16, TYPE(IR_VOID), unpack_high_f16},
    {IR_DOT, TYPE(IR_VOID), dot},
    {IR_HIGH_HALVES, TYPE(IR_VOID), high_halves},
    {IR_ROUND_TF32, TYPE(IR_VOID), round_tf32},
    {IR_DOT_HALVES, TYPE(IR_VOID), dot_halves},
    {IR_AND_XOR, TYPE(IR_VOID), and_xor},
    {IR_FMA_HALVES, TYPE(IR_F16), fma_f16s},
    {IR_FMA_HALVES, TYPE(IR_BF16), fma_bf16s},
    {IR_PACK, TYPE(IR_F16), pack_f16},
    {IR_PACK, TYPE(IR_BF16), pack_bf16},
    {IR_PACK_FP8, TYPE(IR_E4M3), pack_e4m3},
    {IR_PACK_FP8, TYPE(IR_E5M2), pack_e5m2},

    {IR_ADD, TYPE(IR_U32), add_32},
    {IR_SUB, TYPE(IR_U32), sub_32},
    {IR_MUL, TYPE(IR_U32), mul_32},
    {IR_FMA, TYPE(IR_U32), fma_32},
    {IR_DIV, TYPE(IR_U32), div_u32},
    {IR_REM, TYPE(IR_U32), rem_u32},
    {IR_MIN, TYPE(IR_U32), min_u32},
    {IR_MAX, TYPE(IR_F32), max_f32},
    {IR_EQ, TYPE(IR_U32), eq_32},
    {IR_NE, TYPE(IR_U32), ne_32},
    {IR_LT, TYPE(IR_U32), lt_u32},
    {IR_AND, TYPE(IR_U32) | TYPE(IR_BOOL), and_32},
    {IR_OR, TYPE(IR_U32) | TYPE(IR_BOOL), or_32},
    {IR_XOR, TYPE(IR_U32), xor_32},
    {IR_NOT, TYPE(IR_VOID), not_bool},
    {IR_SELECT, TYPE(IR_U32) | TYPE(IR_F32), select_32},

    {IR_ADD, TYPE(IR_U64), add_64},
    {IR_SUB, TYPE(IR_U64), sub_64},
    {IR_MUL, TYPE(IR_U64), mul_64},
    {IR_FMA, TYPE(IR_U64), fma_64},
    {IR_FMA_WIDE, TYPE(IR_U64), fma_wide},
    {IR_DIV, TYPE(IR_U64), div_u64},
    {IR_REM, TYPE(IR_U64), rem_u64},
    {IR_MIN, TYPE(IR_U64), min_u64},
    {IR_EQ, TYPE(IR_U64), eq_64},
    {IR_NE, TYPE(IR_U64), ne_64},
    {IR_LT, TYPE(IR_U64), lt_u64},
    {IR_AND, TYPE(IR_U64), and_64},
    {IR_OR, TYPE(IR_U64), or_64},
    {IR_XOR, TYPE(IR_U64), xor_64},
    {IR_SELECT, TYPE(IR_U64) | TYPE(IR_F64), select_64},
    {0},
};
