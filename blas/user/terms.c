#include "blas/user/terms.h"

#include "base/numeric.h"

#include <math.h>

enum { MOST_MULTIPLIED_POWER = 8 };

static const struct {
    anyblasDataType_t code;
    recipe_type held_as;
    format element;
} types[TERM_TYPES] = {
    [TERM_BOOL] = {ANYBLAS_R_32I, TYPE_BOOL, FORMAT_S32},
    [TERM_I32] = {ANYBLAS_R_32I, TYPE_I32, FORMAT_S32},
    [TERM_I64] = {ANYBLAS_R_64I, TYPE_I64, FORMAT_S64},
    [TERM_F16] = {ANYBLAS_R_16F, TYPE_F32, FORMAT_F16},
    [TERM_BF16] = {ANYBLAS_R_16BF, TYPE_F32, FORMAT_BF16},
    [TERM_F32] = {ANYBLAS_R_32F, TYPE_F32, FORMAT_F32},
    [TERM_F64] = {ANYBLAS_R_64F, TYPE_F64, FORMAT_F64},
};

anyblasDataType_t code_of_type(term_type type)
{
    return types[type].code;
}

format format_of_type(term_type type)
{
    return types[type].element;
}

static recipe_step step_in(step_kind kind, term_type type)
{
    return (recipe_step){kind, types[type].held_as, .element = types[type].element};
}

term add_tensor(recipe *r, anyblasDataType_t code)
{
    if (code == ANYBLAS_R_8I)
        return (term){TERM_I32, .value = recipe_add(
                                    r, (recipe_step){STEP_SCALAR, TYPE_I32, .element = FORMAT_S8})};
    term_type type = TERM_I32;
    while (type < TERM_TYPES && code_of_type(type) != code)
        type++;
    return type < TERM_TYPES ? add_input(r, type) : (term){.type = type};
}

term add_input(recipe *r, term_type type)
{
    return (term){type, .value = recipe_add(r, step_in(STEP_SCALAR, type))};
}

static int add_constant(recipe *r, term_type type, double number)
{
    recipe_step step = step_in(STEP_CONSTANT, type);
    step.number = number;
    return recipe_add(r, step);
}

int value_as(recipe *r, term x, term_type type)
{
    if (x.is_rounded && type == TERM_I64)
        return recipe_refuse(r, "integer literals stop at 2^53; multiply i64 values for more");
    if (!x.value &&
        (type == x.type || is_float_term(type) || (type == TERM_I64 && x.type == TERM_I32)))
        return add_constant(r, type, x.number);
    recipe_step step = step_in(STEP_CONVERT, type);
    step.operand[0] = x.value ? x.value : add_constant(r, x.type, x.number);
    return recipe_add(r, step);
}

term cast_term(recipe *r, term x, term_type type)
{
    recipe_step rounding = step_in(STEP_ROUND, type);
    rounding.operand[0] = value_as(r, x, type);
    const bool rounds = type == TERM_F16 || type == TERM_BF16;
    return (term){type, .value = rounds ? recipe_add(r, rounding) : rounding.operand[0]};
}

static term_type common_type(term x, term y)
{
    if (x.value && !y.value && is_float_term(x.type))
        return x.type;
    if (y.value && !x.value && is_float_term(y.type))
        return y.type;
    if ((x.is_rounded && y.type == TERM_I64) || (y.is_rounded && x.type == TERM_I64))
        return TERM_I64;
    const bool are_both_halves =
        MIN(x.type, y.type) == TERM_F16 && MAX(x.type, y.type) == TERM_BF16;
    return are_both_halves ? TERM_F32 : MAX(TERM_I32, MAX(x.type, y.type));
}

static double compute_in_doubles(anyblasOperator_t op, double x, double y)
{
    static double (*const functions[])(double) = {floor, ceil, sqrt, exp, log,
                                                  sin,   cos,  tanh, erf, erfc};
    if (op >= ANYBLAS_FLOOR)
        return functions[op - ANYBLAS_FLOOR](x);
    const double results[] = {[ANYBLAS_ADD] = x + y,
                              [ANYBLAS_SUBTRACT] = x - y,
                              [ANYBLAS_MULTIPLY] = x * y,
                              [ANYBLAS_DIVIDE] = x / y,
                              [ANYBLAS_MIN] = x < y || isnan(x) ? x : y,
                              [ANYBLAS_MAX] = y < x || isnan(x) ? x : y,
                              [ANYBLAS_EQUAL] = x == y,
                              [ANYBLAS_NOT_EQUAL] = x != y,
                              [ANYBLAS_LESS] = x < y,
                              [ANYBLAS_LESS_OR_EQUAL] = x <= y,
                              [ANYBLAS_REMAINDER] = fmod(x, y),
                              [ANYBLAS_POWER] = pow(x, y),
                              [ANYBLAS_NEGATE] = -x,
                              [ANYBLAS_ABS] = fabs(x)};
    return results[op];
}

static bool is_comparison(anyblasOperator_t op)
{
    return ANYBLAS_EQUAL <= op && op <= ANYBLAS_LESS_OR_EQUAL;
}

/* The result is a literal too, so that sqrt(2) is as precise as whatever it meets. */
static term fold_literals(recipe *r, anyblasOperator_t op, term x, term y)
{
    const double result = compute_in_doubles(op, x.number, y.number);
    const bool are_integers = MAX(x.type, y.type) == TERM_I32;
    const bool divides = op == ANYBLAS_DIVIDE || op == ANYBLAS_REMAINDER;
    if (are_integers && divides && y.number == 0)
        recipe_refuse(r, "an integer is divided by 0");
    /* C and Python read 1 / 3 differently. */
    if (are_integers && op == ANYBLAS_DIVIDE && result != floor(result))
        recipe_refuse(r, "%g / %g is not whole; write %g. / %g for the fraction", x.number,
                      y.number, x.number, y.number);
    const bool stays_whole = op <= ANYBLAS_CEIL && !(op == ANYBLAS_POWER && y.number < 0);
    const bool is_exact = fmax(fmax(fabs(x.number), fabs(y.number)), fabs(result)) < 0x1p53;
    if (is_comparison(op) || (are_integers && stays_whole && is_exact))
        return (term){TERM_I32, .number = (double)(int64_t)result};
    const bool were_integers =
        (x.is_rounded || x.type == TERM_I32) && (y.is_rounded || y.type == TERM_I32);
    return (term){TERM_F32, .number = result, .is_rounded = were_integers && stays_whole};
}

static term add_operator(recipe *r, anyblasOperator_t op, term_type type, int x, int y)
{
    const recipe_step step = {STEP_OPERATOR, .operand = {x, y}, .detail = (int)op};
    return (term){is_comparison(op) ? TERM_BOOL : type, .value = recipe_add(r, step)};
}

/* So that squares and cubes are as exact as products. */
static term multiply_out(recipe *r, term x, term_type type, int power)
{
    const int base = value_as(r, x, type);
    term product = {type, .value = base};
    while (--power > 0)
        product = add_operator(r, ANYBLAS_MULTIPLY, type, product.value, base);
    return product;
}

term apply_operator(recipe *r, anyblasOperator_t op, term x, term y)
{
    y = op < ANYBLAS_NEGATE ? y : x;
    term_type type = common_type(x, y);
    if (op == ANYBLAS_REMAINDER && is_float_term(type))
        recipe_refuse(r, "%% takes only integers");
    if (r->status != ANYBLAS_STATUS_SUCCESS)
        return (term){0};
    if (!x.value && !y.value)
        return fold_literals(r, op, x, y);
    if (op == ANYBLAS_POWER && !y.value && y.number == 0.5)
        op = ANYBLAS_SQRT;
    if (op == ANYBLAS_POWER && !y.value && y.number == floor(y.number) && 1 <= y.number &&
        y.number <= MOST_MULTIPLIED_POWER)
        return multiply_out(r, x, type, (int)y.number);
    if (!is_float_term(type) && (op == ANYBLAS_FLOOR || op == ANYBLAS_CEIL))
        return x;
    if (!is_float_term(type) && (op == ANYBLAS_POWER || op > ANYBLAS_CEIL))
        type = TERM_F32;
    const int first = value_as(r, x, type);
    return add_operator(r, op, type, first, op < ANYBLAS_NEGATE ? value_as(r, y, type) : 0);
}

term choose_term(recipe *r, term condition, term x, term y)
{
    const term_type type = common_type(x, y);
    if (!condition.value && !x.value && !y.value)
        return (term){type, .number = condition.number != 0 ? x.number : y.number};
    recipe_step step = {.kind = STEP_SELECT};
    step.operand[0] = value_as(r, condition, TERM_BOOL);
    step.operand[1] = value_as(r, x, type);
    step.operand[2] = value_as(r, y, type);
    return (term){type, .value = recipe_add(r, step)};
}
