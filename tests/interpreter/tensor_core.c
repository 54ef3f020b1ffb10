#include "tests/interpreter/tensor_core.h"

#include "tests/interpreter/formats.h"
#include "tests/interpreter/host_fma.h"
#include "tests/interpreter/truncated_sums.h"

#include <math.h>

void transpose_core(core_register *core)
{
    const core_register old = *core;
    for (int row = 0; row < CORE_ROWS; row++)
        for (int column = 0; column < CORE_ROWS; column++)
            core->halves[row][column] = old.halves[column][row];
}

void panel_start(panel *p, ir_type type)
{
    p->type = type;
    p->depth = 0;
}

/* Defines a function that appends a core's columns, each element x as `expression`. */
#define APPEND(name, element_type, columns, field, expression)  \
    static void name(panel *p, const void *core)                \
    {                                                           \
        typedef element_type element;                           \
        element elements[CORE_ROWS][columns];                   \
        memcpy(elements, core, sizeof elements);                \
        for (int k = 0, first = p->depth; k < (columns); k++) { \
            for (int row = 0; row < CORE_ROWS; row++) {         \
                const element x = elements[row][k];             \
                p->field[first + k][row] = (expression);        \
            }                                                   \
        }                                                       \
        p->depth += (columns);                                  \
    }

APPEND(append_f16, uint16_t, 8, u32, widen_f16(x))
APPEND(append_bf16, uint16_t, 8, u32, (uint32_t)x << 16)
APPEND(append_tf32, uint32_t, 4, u32, (x & TF32_MASK))
APPEND(append_s8, uint8_t, 16, u32, (x ^ 0x80U) - 0x80U)
APPEND(append_e4m3, uint8_t, 16, u32, widen_e4m3(x))
APPEND(append_e5m2, uint8_t, 16, u32, widen_f16((uint32_t)x << 8))
APPEND(append_f64, double, 4, f64, x)

void panel_append(panel *p, const void *core)
{
    static void (*const appenders[IR_TYPE_COUNT])(panel *, const void *) = {
        [IR_F16] = append_f16,   [IR_BF16] = append_bf16, [IR_TF32] = append_tf32,
        [IR_S8] = append_s8,     [IR_F64] = append_f64,   [IR_E4M3] = append_e4m3,
        [IR_E5M2] = append_e5m2,
    };
    appenders[p->type](p, core);
}

/* Defines multiply_panels for one type of sum. `expression` adds x * y to z. */
#define MULTIPLY(name, sum_type, field, expression)                           \
    static void name(const panel *a, const panel *b, void *even, void *odd)   \
    {                                                                         \
        typedef sum_type sum;                                                 \
        sum sums[2][WARP_LANES], dense[CORE_ROWS * CORE_ROWS];                \
        memcpy(sums[0], even, sizeof sums[0]);                                \
        memcpy(sums[1], odd, sizeof sums[1]);                                 \
        for (int lane = 0; lane < WARP_LANES; lane++) {                       \
            dense[2 * lane] = sums[0][lane];                                  \
            dense[2 * lane + 1] = sums[1][lane];                              \
        }                                                                     \
        for (int k = 0; k < a->depth; k++) {                                  \
            _Pragma("GCC unroll 8") for (int row = 0; row < CORE_ROWS; row++) \
            {                                                                 \
                for (int column = 0; column < CORE_ROWS; column++) {          \
                    const sum x = a->field[k][row], y = b->field[k][column];  \
                    const sum z = dense[row * CORE_ROWS + column];            \
                    dense[row * CORE_ROWS + column] = (expression);           \
                }                                                             \
            }                                                                 \
        }                                                                     \
        for (int lane = 0; lane < WARP_LANES; lane++) {                       \
            sums[0][lane] = dense[2 * lane];                                  \
            sums[1][lane] = dense[2 * lane + 1];                              \
        }                                                                     \
        memcpy(even, sums[0], sizeof sums[0]);                                \
        memcpy(odd, sums[1], sizeof sums[1]);                                 \
    }

/* A product of the packed float types is exact in f32, so it needs no fusing. */
MULTIPLY(multiply_f32, float, f32, z + x * y)
MULTIPLY(multiply_u32, uint32_t, u32, z + x * y)
MULTIPLY(multiply_f64_by_call, double, f64, fma(x, y, z))
FMA_IN_HARDWARE static void multiply_f64(const panel *a, const panel *b, void *even, void *odd);
MULTIPLY(multiply_f64, double, f64, fma(x, y, z))

static bool multiply_truncating(const panel *a, const panel *b, truncation how, void *even,
                                void *odd)
{
    float sums[2][WARP_LANES], dense[CORE_ROWS * CORE_ROWS];
    memcpy(sums[0], even, sizeof sums[0]);
    memcpy(sums[1], odd, sizeof sums[1]);
    for (int i = 0; i < CORE_ROWS * CORE_ROWS; i++)
        dense[i] = sums[i % 2][i / 2];
    if (!add_truncated(a, b, how, dense))
        return false;
    for (int i = 0; i < CORE_ROWS * CORE_ROWS; i++)
        sums[i % 2][i / 2] = dense[i];
    memcpy(even, sums[0], sizeof sums[0]);
    memcpy(odd, sums[1], sizeof sums[1]);
    return true;
}

void multiply_panels(const panel *a, const panel *b, truncation how, void *even, void *odd)
{
    const bool truncates = how.products > 0 && a->type != IR_S8 && a->type != IR_F64;
    if (truncates && multiply_truncating(a, b, how, even, odd))
        return;
    if (a->type == IR_S8)
        multiply_u32(a, b, even, odd);
    else if (a->type != IR_F64)
        multiply_f32(a, b, even, odd);
    else if (has_fma_in_hardware())
        multiply_f64(a, b, even, odd);
    else
        multiply_f64_by_call(a, b, even, odd);
}
