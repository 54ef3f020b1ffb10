/* The intervals that the bench holds a formula to contain what C's floats give. That they are
 * narrow enough to catch a fault is left to bench_epilogues.sh. */
#include "base/numeric.h"
#include "bench/measure/epilogue/calculation.h"
#include "tests/programs/expect.h"

#include <stdlib.h>

/* clang-format off */
#define FORMULAS(ROW) \
    ROW(order,    "1 - x - 2 * -x ** 2 / 4 / +3",      1 - x - 2 * -(x * x) / 4 / 3) \
    ROW(powers,   "2 ** -x ** 2 + pow(x, 3)",          powf(2, -(x * x)) + x * x * x) \
    ROW(names,    "y = x + 1; y = y * y; (y - .1e1)",  (x + 1) * (x + 1) - 1) \
    ROW(compares, "(x < 1) + 2 * (x >= 1) + 4 * (x == 1) + 8 * (x != 0) + (x <= 0) - (x > 2)", \
        (float)((x < 1) + 2 * (x >= 1) + 4 * (x == 1) + 8 * (x != 0) + (x <= 0) - (x > 2))) \
    ROW(integers, "((x > 0) + 2) / 2",                 1) \
    ROW(choices,  "where(x, min(x, 1), 7)",            x != 0 ? fminf(x, 1) : 7) \
    ROW(corners,  "abs(x) + relu(x) + max(x, 1)",      fabsf(x) + fmaxf(x, 0) + fmaxf(x, 1)) \
    ROW(steps,    "floor(x) + 3 * ceil(x)",            floorf(x) + 3 * ceilf(x)) \
    ROW(roots,    "sqrt(x + 4) - 3 * rsqrt(x + 4)",    sqrtf(x + 4) - 3 / sqrtf(x + 4)) \
    ROW(growth,   "exp(x) + log(x + 4) + tanh(x)",     expf(x) + logf(x + 4) + tanhf(x)) \
    ROW(errors,   "erf(x) - 2 * erfc(x)",              erff(x) - 2 * erfcf(x)) \
    ROW(waves,    "sin(x) + 2 * cos(x)",               sinf(x) + 2 * cosf(x)) \
    ROW(logistic, "sigmoid(x) + 2 * silu(x)",          (1 + 2 * x) / (1 + expf(-x))) \
    ROW(gelu,     "gelu(x)",                           x / 2 * (1 + erff(x / sqrtf(2)))) \
    ROW(quick,    "gelu_tanh(x)",                      x / (1 + expf(-1.5957691F * (x + 0.044715F * x * x * x)))) \
    ROW(casts,    "f16(x + 2048) + f32(f64(bf16(x + 260)))", \
        (x < 0 ? rintf(x + 2048) : 2 * rintf((x + 2048) / 2)) + 2 * rintf((x + 260) / 2))
/* clang-format on */

#define DEFINE(id, text, value)     \
    static float in_c_##id(float x) \
    {                               \
        (void)x;                    \
        return value;               \
    }
#define LIST(id, text, value) {text, in_c_##id},

FORMULAS(DEFINE)

static const struct {
    const char *text;
    float (*in_c)(float x);
} formulas[] = {FORMULAS(LIST)};

static interval result_of(const char *formula, interval x)
{
    calculation c;
    require(calculation_create(&c, &(anyblasGemmProblem_t){.epilogue = formula}));
    interval *values = allocate((size_t)c.count, sizeof *values);
    values[INPUT_X] = x;
    calculate(&c, values, c.count - 1);
    const interval result = values[c.outputs[INPUT_C].value];
    free(values);
    calculation_destroy(&c);
    return result;
}

static bool contains(interval range, double value)
{
    return range.low <= value && value <= range.high;
}

int main(void)
{
    for (int i = 0; i < COUNT_OF(formulas); i++) {
        const char *text = formulas[i].text;
        for (int eighths = -24; eighths <= 24; eighths++) {
            const float x = (float)eighths / 8, value = formulas[i].in_c(x);
            EXPECT(contains(result_of(text, (interval){x, x}), value), text);
            EXPECT(contains(result_of(text, (interval){x - 0.3, x + 0.6}), value), text);
        }
    }
    EXPECT(!is_bounded(result_of("1 / x", (interval){-1, 2})), "a pole");
    EXPECT(!is_bounded(result_of("tanh(sqrt(x))", (interval){-1, 2})), "a NaN");
    EXPECT(!is_bounded(result_of("1 / exp(x)", (interval){90, 90})), "an overflow in f32");
    EXPECT(is_bounded(result_of("1 / exp(f64(x))", (interval){90, 90})), "none in f64");
    return failures != 0;
}
