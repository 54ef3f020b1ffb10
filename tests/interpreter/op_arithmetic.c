/* Operations in which each lane's result is a function of its own operands. A bool is 0 or 1. */
#include "numeric.h"
#include "operations.h"

#include <math.h>

/* Defines an operation that gives `expression` of x and y, or of x, y and z. */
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

/* clang-format off */
BINARY(add_32, uint32_t, uint32_t, x + y)
BINARY(sub_32, uint32_t, uint32_t, x - y)
BINARY(mul_32, uint32_t, uint32_t, x * y)
BINARY(and_32, uint32_t, uint32_t, x & y)
BINARY(or_32, uint32_t, uint32_t, x | y)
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
BINARY(eq_64, uint32_t, uint64_t, x == y)
BINARY(ne_64, uint32_t, uint64_t, x != y)
BINARY(lt_u64, uint32_t, uint64_t, x < y)
BINARY(min_u64, uint64_t, uint64_t, MIN(x, y))
TERNARY(fma_64, uint64_t, uint64_t, uint64_t, x * y + z)
TERNARY(fma_wide, uint32_t, uint32_t, uint64_t, (uint64_t)x * y + z)
TERNARY(select_64, uint32_t, uint64_t, uint64_t, x ? y : z)

BINARY(add_f32, uint32_t, uint32_t, bits_of_f32(f32_from(x) + f32_from(y)))
BINARY(sub_f32, uint32_t, uint32_t, bits_of_f32(f32_from(x) - f32_from(y)))
BINARY(mul_f32, uint32_t, uint32_t, bits_of_f32(f32_from(x) * f32_from(y)))
BINARY(eq_f32, uint32_t, uint32_t, f32_from(x) == f32_from(y))
BINARY(ne_f32, uint32_t, uint32_t, f32_from(x) != f32_from(y))
BINARY(lt_f32, uint32_t, uint32_t, f32_from(x) < f32_from(y))
/* clang-format on */

#define FUSED_F32 bits_of_f32(fmaf(f32_from(x), f32_from(y), f32_from(z)))

#ifdef __x86_64__
/* Without the FMA extension, which a compiler may not assume, fmaf is a call for each lane. */
TERNARY(fma_f32_by_call, uint32_t, uint32_t, uint32_t, FUSED_F32)
__attribute__((target("fma"))) static operation fma_f32_in_hardware;
TERNARY(fma_f32_in_hardware, uint32_t, uint32_t, uint32_t, FUSED_F32)

static step_outcome fma_f32(subgroup *g, const step *s)
{
    return __builtin_cpu_supports("fma") ? fma_f32_in_hardware(g, s) : fma_f32_by_call(g, s);
}
#else
TERNARY(fma_f32, uint32_t, uint32_t, uint32_t, FUSED_F32)
#endif

static step_outcome negate_bool(subgroup *g, const step *s)
{
    uint32_t *results = result_lanes(g, s, 0);
    const uint32_t *xs = operand_lanes(g, s, 0);
    for (int lane = 0, count = padded_lanes(g); lane < count; lane++)
        results[lane] = !xs[lane];
    return STEP_DONE;
}

const operation_row arithmetic_operations[] = {
    {IR_FMA, TYPE(IR_F32), fma_f32},
    {IR_ADD, TYPE(IR_F32), add_f32},
    {IR_SUB, TYPE(IR_F32), sub_f32},
    {IR_MUL, TYPE(IR_F32), mul_f32},
    {IR_EQ, TYPE(IR_F32), eq_f32},
    {IR_NE, TYPE(IR_F32), ne_f32},
    {IR_LT, TYPE(IR_F32), lt_f32},

    {IR_ADD, TYPE(IR_U32), add_32},
    {IR_SUB, TYPE(IR_U32), sub_32},
    {IR_MUL, TYPE(IR_U32), mul_32},
    {IR_FMA, TYPE(IR_U32), fma_32},
    {IR_DIV, TYPE(IR_U32), div_u32},
    {IR_REM, TYPE(IR_U32), rem_u32},
    {IR_MIN, TYPE(IR_U32), min_u32},
    {IR_EQ, TYPE(IR_U32), eq_32},
    {IR_NE, TYPE(IR_U32), ne_32},
    {IR_LT, TYPE(IR_U32), lt_u32},
    {IR_AND, TYPE(IR_U32) | TYPE(IR_BOOL), and_32},
    {IR_OR, TYPE(IR_U32) | TYPE(IR_BOOL), or_32},
    {IR_NOT, TYPE(IR_VOID), negate_bool},
    {IR_SELECT, TYPE(IR_U32) | TYPE(IR_F32), select_32},

    {IR_ADD, TYPE(IR_U64), add_64},
    {IR_SUB, TYPE(IR_U64), sub_64},
    {IR_MUL, TYPE(IR_U64), mul_64},
    {IR_FMA, TYPE(IR_U64), fma_64},
    {IR_FMA_WIDE, TYPE(IR_U64), fma_wide},
    {IR_MIN, TYPE(IR_U64), min_u64},
    {IR_EQ, TYPE(IR_U64), eq_64},
    {IR_NE, TYPE(IR_U64), ne_64},
    {IR_LT, TYPE(IR_U64), lt_u64},
    {IR_AND, TYPE(IR_U64), and_64},
    {IR_OR, TYPE(IR_U64), or_64},
    {IR_SELECT, TYPE(IR_U64), select_64},
    {0},
};
