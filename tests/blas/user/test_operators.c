/* The arithmetic of portable kernels and expressions, against the host's. */
#include "tests/support/operator_kernel.h"
#include "tests/support/random.h"
#include "tests/support/user_fixture.h"

#include <float.h>
#include <math.h>

USER_SUITE(user_operators);

enum { EDGES = 16, PAIRS = 32 * OPERATOR_THREADS };

static bool is_integer(anyblasDataType_t type)
{
    return type == ANYBLAS_R_32I || type == ANYBLAS_R_32U;
}

/* All pairs of edge values, then values of modest size, then of any. */
static double value_at(anyblasDataType_t type, int pair, int side, random_source *source)
{
    static const double integers[EDGES] = {
        0, 1, -1, 2, -2, 3, 7, -7, 31, 32, 33, 65536, 16777217, INT32_MAX, INT32_MIN, -INT32_MAX};
    static const double floats[EDGES] = {0,     -0.0,     1,         -1,     0.5,     -2.5,
                                         2,     3,        -3,        0x1p31, -0x1p31, 0x1p32,
                                         1e-20, INFINITY, -INFINITY, NAN};
    if (pair < EDGES * EDGES)
        return value_round(
            type, (is_integer(type) ? integers : floats)[side ? pair / EDGES : pair % EDGES]);
    const double fraction = random_float(source) + 0x1p-29 * random_float(source);
    const int most = is_integer(type)        ? 31
                     : pair < PAIRS / 2      ? 7
                     : type == ANYBLAS_R_32F ? 100
                                             : 1000;
    const double x = ldexp(fraction, random_between(source, is_integer(type) ? 0 : -most, most));
    /* Near a multiple of pi / 2, reducing the angle cancels most. */
    return value_round(type, pair % 8 == 0 && !is_integer(type) ? round(x) * M_PI_2 : x);
}

static int64_t apply_to_integers(anyblasOperator_t op, int64_t x, int64_t y)
{
    const int64_t results[OPERATORS] = {x + y,
                                        x - y,
                                        (int64_t)(uint32_t)((uint64_t)x * (uint64_t)y),
                                        y ? x / y : 0,
                                        MIN(x, y),
                                        MAX(x, y),
                                        x == y,
                                        x != y,
                                        x < y,
                                        x <= y,
                                        y ? x % y : 0,
                                        (int64_t)(uint32_t)((uint64_t)x << (y & 31)),
                                        x >> (y & 31),
                                        x & y,
                                        x | y,
                                        x ^ y,
                                        0,
                                        -x,
                                        x < 0 ? -x : x,
                                        ~x};
    return results[op];
}

static long double apply_to_floats(anyblasOperator_t op, long double x, long double y)
{
    static long double (*const functions[])(long double) = {floorl, ceill, sqrtl, expl, logl,
                                                            sinl,   cosl,  tanhl, erfl, erfcl};
    if (op >= ANYBLAS_FLOOR)
        return functions[op - ANYBLAS_FLOOR](x);
    if (op == ANYBLAS_POWER)
        return powl(x, y);
    const bool has_nan = isnan(x) || isnan(y);
    const long double results[OPERATORS] = {
        x + y,  x - y,  x * y, x / y,  has_nan ? NAN : fminl(x, y), has_nan ? NAN : fmaxl(x, y),
        x == y, x != y, x < y, x <= y, [ANYBLAS_NEGATE] = -x,       fabsl(x)};
    return results[op];
}

static double convert(double x, anyblasDataType_t from, anyblasDataType_t to)
{
    if (is_integer(from) || !is_integer(to))
        return value_round(to, x);
    const double least = to == ANYBLAS_R_32I ? INT32_MIN : 0;
    return isnan(x) ? 0 : fmin(fmax(trunc(x), least), least + UINT32_MAX);
}

/* In units of the last place, as docs/kernels.md states them. A quotient errs by up to 2.5 on
 * Vulkan, and each other rounding by a half, of which the later terms of a series pass on little.
 * erfc magnifies its quotient's error up to 3.4 times, and erf inherits a quarter of erfc's units.
 */
static double allowed_units(anyblasOperator_t op, double x, double y)
{
    enum { EXP = 2, LOG = 3 };
    static const double units[OPERATORS] = {[ANYBLAS_ADD] = 0.5,
                                            0.5,
                                            0.5,
                                            2.5,
                                            [ANYBLAS_SQRT] = 4.5,
                                            EXP,
                                            LOG,
                                            [ANYBLAS_SIN] = 4,
                                            4,
                                            [ANYBLAS_TANH] = 6,
                                            [ANYBLAS_ERF] = 7,
                                            [ANYBLAS_ERFC] = 24};
    return op == ANYBLAS_POWER ? EXP + 2 * (LOG + 0.5) * fabs(y * log(fabs(x))) : units[op];
}

static bool is_near(anyblasDataType_t type, double got, long double expected, double units)
{
    const double rounded = value_round(type, (double)expected);
    const bool is_single = type == ANYBLAS_R_32F;
    const double least = is_single ? FLT_MIN : DBL_MIN;
    if (!isfinite(rounded) || expected == 0)
        return isnan(rounded) ? isnan(got) : got == rounded;
    /* A Vulkan driver may flush a subnormal result. The host's own rounding is the 2^-10. */
    const long double unit = ldexpl(is_single ? FLT_EPSILON : DBL_EPSILON, ilogbl(expected));
    return fabsl(got - expected) <= (fabs(rounded) < least ? least : (units + 0x1p-10) * unit);
}

static bool is_right(anyblasDataType_t type, int result, double x, double y, double got)
{
    const anyblasOperator_t op = (anyblasOperator_t)result;
    if (result >= OPERATORS) {
        const anyblasDataType_t through = operator_types[result - OPERATORS];
        const double expected = convert(convert(x, type, through), through, type);
        const bool is_flushed = through == ANYBLAS_R_32F && fabs(expected) < FLT_MIN && got == 0;
        return (through == ANYBLAS_R_64F && type != through) || got == expected ||
               (isnan(got) && isnan(expected)) || is_flushed;
    }
    if (!operator_takes(op, type))
        return true;
    if (is_integer(type))
        return got == value_round(type, (double)apply_to_integers(op, (int64_t)x, (int64_t)y));
    const double units = allowed_units(op, x, y);
    return is_near(type, got, apply_to_floats(op, x, y), isfinite(units) ? units : 0);
}

static void check_kernel(int which)
{
    static const double constants[] = {OPERATOR_CONSTANTS};
    static double x[2][PAIRS], got[PAIRS][OPERATOR_RESULTS];
    const anyblasDataType_t type = operator_types[which % OPERATOR_TYPES];
    const int pairs = which < OPERATOR_TYPES ? PAIRS : OPERATOR_THREADS;
    random_source source = random_start((uint64_t)which);
    for (int i = 0; i < 2 * pairs; i++)
        x[i % 2][i / 2] =
            which < OPERATOR_TYPES ? value_at(type, i / 2, i % 2, &source) : constants[i % 2];
    memset(got, 0, sizeof got);
    const int64_t results = (int64_t)pairs * OPERATOR_RESULTS;
    const void *const arguments[] = {put_numbers(type, x[0], pairs), put_numbers(type, x[1], pairs),
                                     put_numbers(type, (double *)got, results)};
    anyblasBuilder_t builder = build_every_operator(which);
    anyblasKernel_t kernel = NULL;
    REQUIRE(anyblasKernelCreateFromBuilder(handle, builder, &kernel));
    REQUIRE(anyblasKernelLaunch(handle, kernel, pairs / OPERATOR_THREADS, 1, 1, 3, arguments));
    get_numbers(type, arguments[2], (double *)got, results);
    for (int result = 0; result < OPERATOR_RESULTS; result++)
        for (int i = 0, wrong = 0; i < pairs && wrong < 3; i++)
            if (!is_right(type, result, x[0][i], x[1][i], got[i][result]) && ++wrong)
                cr_expect_fail("type %d, result %d of %a and %a is %a", type, result, x[0][i],
                               x[1][i], got[i][result]);
    REQUIRE(anyblasKernelDestroy(kernel));
    REQUIRE(anyblasBuilderDestroy(builder));
}

SHARDED_TEST(user_operators, agree_with_the_hosts, USER_PLACES)
{
    open_user_place(part->index);
    for (int which = 0; which < OPERATOR_KERNELS; which++)
        if (operator_types[which % OPERATOR_TYPES] != ANYBLAS_R_64F || device_has_type(CASE_F64))
            check_kernel(which);
}

/* Compilers simplify an operator with a constant operand, and may forget Inf, NaN and 0. */
static void check_constants_on(int side, anyblasDataType_t type)
{
    static const double constants[] = {0, -0.0, 1, -1, 2, INFINITY, NAN};
    enum { FUSED = ANYBLAS_LESS_OR_EQUAL + 1, FORMS, RESULTS = COUNT_OF(constants) * FORMS };
    static double x[EDGES], got[RESULTS][EDGES];
    anyblasBuilder_t b = NULL;
    REQUIRE(anyblasBuilderCreate(&b, "constants", EDGES, 1, 1));
    const anyblasValue_t thread = anyblasBuildIndex(b, ANYBLAS_INDEX_THREAD, 0);
    const anyblasValue_t input = anyblasBuildParameter(b, ANYBLAS_PARAMETER_READ_ONLY, type);
    const anyblasValue_t output = anyblasBuildParameter(b, ANYBLAS_PARAMETER_WRITABLE, type);
    for (int i = 0; i < RESULTS; i++) {
        anyblasValue_t pair[2];
        pair[side] = anyblasBuildConstant(b, type, constants[i / FORMS]);
        pair[!side] = anyblasBuildLoad(b, input, thread);
        const anyblasValue_t result =
            i % FORMS == FUSED
                ? anyblasBuildMultiplyAdd(b, pair[0], pair[1], anyblasBuildConstant(b, type, 0))
                : anyblasBuildBinary(b, (anyblasOperator_t)(i % FORMS), pair[0], pair[1]);
        const anyblasValue_t row = anyblasBuildConstant(b, ANYBLAS_R_32U, i * EDGES);
        anyblasBuildStore(b, output, anyblasBuildBinary(b, ANYBLAS_ADD, row, thread),
                          anyblasBuildConvert(b, type, result));
    }
    for (int i = 0; i < EDGES; i++)
        x[i] = value_at(type, i, 0, NULL);
    const void *const arguments[] = {put_numbers(type, x, EDGES),
                                     put_numbers(type, (double *)got, (int64_t)RESULTS * EDGES)};
    anyblasKernel_t kernel = NULL;
    REQUIRE(anyblasKernelCreateFromBuilder(handle, b, &kernel));
    REQUIRE(anyblasKernelLaunch(handle, kernel, 1, 1, 1, 2, arguments));
    get_numbers(type, arguments[1], (double *)got, (int64_t)RESULTS * EDGES);
    for (int i = 0; i < RESULTS * EDGES; i++) {
        const int result = i / EDGES, op = result % FORMS;
        double pair[2];
        pair[side] = constants[result / FORMS];
        pair[!side] = x[i % EDGES];
        if (!is_right(type, op == FUSED ? ANYBLAS_MULTIPLY : op, pair[0], pair[1],
                      got[result][i % EDGES]))
            cr_expect_fail("type %d, constant %d, operator %d of %g and %g is %g", type, side, op,
                           pair[0], pair[1], got[result][i % EDGES]);
    }
    REQUIRE(anyblasKernelDestroy(kernel));
    REQUIRE(anyblasBuilderDestroy(b));
}

SHARDED_TEST(user_operators, constants_act_as_values_do, USER_PLACES)
{
    open_user_place(part->index);
    for (int side = 0; side < 2; side++) {
        check_constants_on(side, ANYBLAS_R_32F);
        if (device_has_type(CASE_F64))
            check_constants_on(side, ANYBLAS_R_64F);
    }
}
