#include "bench/measure/epilogue/interval.h"

#include "base/numeric.h"
#include "base/reference/elements.h"

#include <float.h>

static double round_to(const gemm_type *type, double x)
{
    double room = 0;
    encode_element(type, &room, 0, x);
    return creal(decode_element(type, &room, 0));
}

interval rounded_to(const gemm_type *type, interval x)
{
    return (interval){round_to(type, x.low), round_to(type, x.high)};
}

/* Each operation in float64, on arguments named a, b and c. */
/* clang-format off */
#define OPERATIONS(ROW) \
    /* id, name, arguments, value; and how it errs and what it gives */ \
    ROW(plus,      "+",         1, a,                .ulps = 0) \
    ROW(minus,     "-",         1, -a,               .ulps = 0) \
    ROW(add,       "+",         2, a + b,            .ulps = 0.5) \
    ROW(subtract,  "-",         2, a - b,            .ulps = 0.5) \
    ROW(multiply,  "*",         2, (a) * b,          .ulps = 0.5) \
    ROW(divide,    "/",         2, a / b,            .ulps = 2.5, .truncates = true) \
    ROW(raise,     "**",        2, pow(a, b),        .ulps = POWER_ULPS) \
    ROW(pow,       "pow",       2, pow(a, b),        .ulps = POWER_ULPS) \
    ROW(less,      "<",         2, a < b,            GIVES(IN_INTEGERS)) \
    ROW(at_most,   "<=",        2, a <= b,           GIVES(IN_INTEGERS)) \
    ROW(more,      ">",         2, a > b,            GIVES(IN_INTEGERS)) \
    ROW(at_least,  ">=",        2, a >= b,           GIVES(IN_INTEGERS)) \
    ROW(equal,     "==",        2, a == b,           GIVES(IN_INTEGERS), .turns_at_b = true) \
    ROW(unequal,   "!=",        2, a != b,           GIVES(IN_INTEGERS), .turns_at_b = true) \
    ROW(where,     "where",     3, a != 0 ? b : c,   .ulps = 0) \
    ROW(min,       "min",       2, fmin(a, b),       .ulps = 0) \
    ROW(max,       "max",       2, fmax(a, b),       .ulps = 0) \
    ROW(abs,       "abs",       1, fabs(a),          .ulps = 0) \
    ROW(floor,     "floor",     1, floor(a),         .ulps = 0) \
    ROW(ceil,      "ceil",      1, ceil(a),          .ulps = 0) \
    ROW(relu,      "relu",      1, fmax(a, 0),       .ulps = 0) \
    ROW(sqrt,      "sqrt",      1, sqrt(a),          .ulps = 4.5) \
    ROW(rsqrt,     "rsqrt",     1, 1 / sqrt(a),      .ulps = 7) \
    ROW(exp,       "exp",       1, exp(a),           .ulps = 2) \
    ROW(log,       "log",       1, log(a),           .ulps = 3) \
    ROW(tanh,      "tanh",      1, tanh(a),          .ulps = 6) \
    ROW(erf,       "erf",       1, erf(a),           .ulps = 7) \
    ROW(erfc,      "erfc",      1, erfc(a),          .ulps = 24) \
    ROW(sin,       "sin",       1, sin(a),           .ulps = 4, .slope = 1) \
    ROW(cos,       "cos",       1, cos(a),           .ulps = 4, .slope = 1) \
    ROW(sigmoid,   "sigmoid",   1, sigmoid(a),       .is_activation = true) \
    ROW(silu,      "silu",      1, sigmoid(a) * a,   .is_activation = true, .slope = 1.1) \
    ROW(gelu,      "gelu",      1, gelu(a),          .is_activation = true, .slope = 1.13) \
    ROW(gelu_tanh, "gelu_tanh", 1, gelu_tanh(a),     .is_activation = true, .slope = 1.13) \
    ROW(f16,       "f16",       1, AS(ELEMENT_F16),  GIVES(IN_SINGLE)) \
    ROW(bf16,      "bf16",      1, AS(ELEMENT_BF16), GIVES(IN_SINGLE)) \
    ROW(f32,       "f32",       1, AS(ELEMENT_F32),  GIVES(IN_SINGLE)) \
    ROW(f64,       "f64",       1, a,                GIVES(IN_DOUBLE))
/* clang-format on */

#define AS(type) round_to(&gemm_types[type], a)
#define GIVES(kind) .converts = true, .result = (kind)

enum {
    POWER_ULPS = 2 + 7 * 745, /* no finite power has a logarithm beyond that */
    ACTIVATION_ULPS = 32,     /* of the larger of 1 and the argument; erfc's are the most of them */
    HOST_ULPS = 2             /* the reference's own, which count in f64 */
};

static double sigmoid(double x)
{
    return 1 / (1 + exp(-x));
}

static double gelu(double x)
{
    return x * erfc(-x * sqrt(0.5)) / 2;
}

static double gelu_tanh(double x)
{
    return x * (1 + tanh(sqrt(2 / acos(-1)) * (x + 0.044715 * x * x * x))) / 2;
}

/* Unless it has a slope, it is monotonic in each argument on either side of 0. */
struct operation {
    const char *name;
    int arguments;
    double (*value)(double a, double b, double c);
    double ulps;
    double slope; /* the steepest */
    bool is_activation, truncates;
    bool turns_at_b; /* and not at 0 */
    bool converts;
    arithmetic result; /* if it converts */
};

#define DEFINE(id, name, arguments, value, ...)               \
    static double value_of_##id(double a, double b, double c) \
    {                                                         \
        (void)b, (void)c;                                     \
        return value;                                         \
    }
#define LIST(id, name, arguments, value, ...) {name, arguments, value_of_##id, __VA_ARGS__},

OPERATIONS(DEFINE)
static const operation operations[] = {OPERATIONS(LIST)};

const operation *find_operation(token name, int arguments)
{
    for (const operation *op = operations; op < operations + COUNT_OF(operations); op++)
        if (op->arguments == arguments && spells(name, op->name))
            return op;
    return NULL;
}

arithmetic arithmetic_of_result(const operation *op, arithmetic of_arguments)
{
    return op->converts ? op->result : of_arguments;
}

typedef struct {
    int count;
    double at[3];
} points;

static points ends_and_turn(interval x, double turn)
{
    if (x.low < turn && turn < x.high)
        return (points){3, {x.low, x.high, turn}};
    return (points){x.low < x.high ? 2 : 1, {x.low, x.high}};
}

static interval range_by_corners(const operation *op, const interval x[MOST_ARGUMENTS])
{
    const double turn = op->turns_at_b ? fmax(x[0].low, x[1].low) : 0;
    const points a = ends_and_turn(x[0], turn), b = ends_and_turn(x[1], turn);
    const points c = ends_and_turn(x[2], turn);
    interval range = {INFINITY, -INFINITY};
    for (int i = 0; i < a.count; i++)
        for (int j = 0; j < b.count; j++)
            for (int l = 0; l < c.count; l++) {
                const double value = op->value(a.at[i], b.at[j], c.at[l]);
                if (!isfinite(value))
                    return unbounded;
                range = (interval){MIN(range.low, value), MAX(range.high, value)};
            }
    return range;
}

static interval range_by_slope(const operation *op, interval x)
{
    const double middle = (x.low + x.high) / 2, value = op->value(middle, 0, 0);
    return widened((interval){value, value}, op->slope * fmax(middle - x.low, x.high - middle));
}

static double error_of(const operation *op, arithmetic in, interval argument, interval result)
{
    if (op->ulps == 0 && !op->is_activation)
        return 0;
    const double ulps = op->is_activation ? ACTIVATION_ULPS * fmax(1, magnitude(argument))
                                          : (op->ulps + HOST_ULPS) * magnitude(result);
    /* A device may flush subnormal numbers. */
    return in == IN_DOUBLE ? ulps * DBL_EPSILON + DBL_MIN : ulps * FLT_EPSILON + FLT_MIN;
}

static interval hull(interval x, double low, double high)
{
    return (interval){MIN(x.low, low), MAX(x.high, high)};
}

interval apply_operation(const operation *op, arithmetic in, const interval arguments[])
{
    interval x[MOST_ARGUMENTS] = {0};
    for (int i = 0; i < op->arguments; i++) {
        x[i] = arguments[i];
        if (in != IN_DOUBLE) /* a literal is rounded only when it meets a float */
            x[i] = hull(x[i], (float)x[i].low, (float)x[i].high);
        if (!is_bounded(x[i]))
            return unbounded;
    }
    const interval exact = op->slope > 0 ? range_by_slope(op, x[0]) : range_by_corners(op, x);
    const interval result = widened(exact, error_of(op, in, x[0], exact));
    if (in != IN_DOUBLE && magnitude(result) > FLT_MAX)
        return unbounded;
    return in == IN_INTEGERS && op->truncates ? hull(result, trunc(result.low), trunc(result.high))
                                              : result;
}
