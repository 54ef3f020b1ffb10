/* The functions that formulas define from others, against the host's, over their whole range. */
#include "tests/support/random.h"
#include "tests/support/user_fixture.h"

#include <float.h>
#include <math.h>

USER_SUITE(user_activations);

enum { RSQRT, SIGMOID, SILU, GELU, GELU_TANH, FUNCTIONS, POINTS = 2048 };
static const char *const formulas[FUNCTIONS] = {"rsqrt(x)", "sigmoid(x)", "silu(x)", "gelu(x)",
                                                "gelu_tanh(x)"};

static long double tanh_exponent(long double x)
{
    return -sqrtl(8 / acosl(-1)) * (x + 0.044715L * x * x * x);
}

static long double value_of(int function, long double x)
{
    const long double values[FUNCTIONS] = {1 / sqrtl(x), 1 / (1 + expl(-x)), x / (1 + expl(-x)),
                                           x * erfcl(-x / sqrtl(2)) / 2,
                                           x / (1 + expl(tanh_exponent(x)))};
    return function != RSQRT && x == -INFINITY ? 0 : values[function];
}

/* In epsilons of the value: the sum of the units that docs/kernels.md gives each step. A tail
 * magnifies the roundings of its argument: erfc's two by x^2 + 1, and exp's seven by its size. */
static double allowed_error(int function, double x)
{
    const double quotient = 2.5, logistic = 2 + 0.5 + quotient, tail = fmin(x, 0);
    const double errors[FUNCTIONS] = {4.5 + quotient, logistic, logistic,
                                      24 + 0.5 + (tail * tail + 1),
                                      logistic + 3.5 * (1 + (double)tanh_exponent(tail))};
    return errors[function];
}

static void check_function(int function, anyblasDataType_t type)
{
    static const double edges[] = {0,   -0.0, INFINITY, -INFINITY, NAN,   3e38,   -3e38,
                                   -40, -800, 1e-30,    -1e-30,    -13.0, -37.25, -87.0};
    static double x[POINTS], got[POINTS];
    random_source source = random_start((uint64_t)function);
    for (int i = 0; i < POINTS; i++) {
        const double fraction = random_float(&source) + 0x1p-29 * random_float(&source);
        const double drawn = ldexp(fraction, random_between(&source, -3, 10));
        x[i] = value_round(type, i < COUNT_OF(edges) ? edges[i] : drawn);
    }
    const anyblasTensor_t input = {"x", .type = type, .rank = 1, .shape = {POINTS}};
    const void *numbers = put_numbers(type, x, POINTS);
    void *result = put_numbers(type, x, POINTS);
    anyblasExpression_t e = NULL;
    REQUIRE(anyblasExpressionCreate(handle, formulas[function], 1, &input, &e));
    REQUIRE(anyblasExpressionRun(handle, e, 1, &numbers, result));
    REQUIRE(anyblasExpressionDestroy(e));
    get_numbers(type, result, got, POINTS);

    const bool is_single = type == ANYBLAS_R_32F;
    for (int i = 0, wrong = 0; i < POINTS && wrong < 3; i++) {
        const long double expected = value_of(function, x[i]);
        const double epsilons = allowed_error(function, fmax(x[i], -800));
        const long double bound =
            epsilons * (is_single ? FLT_EPSILON : DBL_EPSILON) * fabsl(expected);
        /* A factor may leave the range before the product does, which is under 1024 times it. */
        const double underflow = 1024 * (is_single ? FLT_MIN : DBL_MIN);
        const bool is_right = isnan(expected)               ? isnan(got[i])
                              : isinf(expected)             ? got[i] == expected
                              : fabsl(expected) < underflow ? fabs(got[i]) <= 2 * underflow
                                                            : fabsl(got[i] - expected) <= bound;
        if (!is_right && ++wrong)
            cr_expect_fail("type %d: %s at %a is %a, not %La", type, formulas[function], x[i],
                           got[i], expected);
    }
}

SHARDED_TEST(user_activations, agree_with_the_hosts, USER_PLACES)
{
    open_user_place(part->index);
    for (int function = 0; function < FUNCTIONS; function++) {
        check_function(function, ANYBLAS_R_32F);
        if (device_has_type(CASE_F64))
            check_function(function, ANYBLAS_R_64F);
    }
}
