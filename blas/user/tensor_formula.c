#include "blas/user/tensor_formula.h"

#include "base/error.h"
#include "base/numeric.h"
#include "blas/user/formula.h"

#include <math.h>

enum { MAX_NAMED_VALUES = 64 };

typedef struct {
    const char *name;
    size_t length;
    term value;
} named_value;

/* The inputs come first. */
typedef struct {
    named_value values[ANYBLAS_MAX_INPUTS + MAX_NAMED_VALUES];
    int inputs, count;
} scope;

static int find_name(const scope *s, const char *name, size_t length)
{
    int i = s->count - 1;
    while (i >= 0 &&
           !(s->values[i].length == length && memcmp(s->values[i].name, name, length) == 0))
        i--;
    return i;
}

static term read_subscript(reader *r, term table)
{
    const term index = read_value(r);
    if (is_float_term(index.type))
        recipe_refuse(r->recipe, "a subscript must be an integer");
    const recipe_step step = {STEP_GATHER,
                              .operand = {table.value, value_as(r->recipe, index, TERM_I64)}};
    expect_token(r, "]");
    return (term){table.type, .value = recipe_add(r->recipe, step)};
}

static bool find_value(reader *r, const char *name, size_t length, term *found)
{
    const scope *s = r->context;
    const int i = find_name(s, name, length);
    *found = i < 0 ? (term){TERM_F32, .number = INFINITY} : s->values[i].value;
    if (i >= 0 && take_token(r, "[")) {
        if (i >= s->inputs)
            recipe_refuse(r->recipe, "only an input takes a subscript");
        *found = read_subscript(r, *found);
    }
    return i >= 0 || is_named("inf", name, length);
}

static double read_axis(reader *r)
{
    const term axis = read_value(r);
    if (axis.value || axis.type != TERM_I32 || fabs(axis.number) > ANYBLAS_MAX_RANK)
        recipe_refuse(r->recipe, "an axis must be a literal integer, from -8 to 7");
    return axis.number;
}

static bool take_axis_keyword(reader *r)
{
    const char *start = r->at, *name = NULL;
    const size_t length = take_assignment(r, &name);
    if (is_named("axis", name, length))
        return true;
    r->at = start;
    return false;
}

/* With a second value in place of an axis, min and max work element by element. */
static term read_reduction(reader *r, anyblasOperator_t op)
{
    const term x = read_value(r);
    const bool has_more = take_token(r, ",");
    if (has_more && !take_axis_keyword(r)) {
        if (op != ANYBLAS_MIN && op != ANYBLAS_MAX)
            recipe_refuse(r->recipe, "\"axis=\" is missing");
        return apply_operator(r->recipe, op, x, read_value(r));
    }
    const bool needs_float = op == ANYBLAS_DIVIDE && !is_float_term(x.type);
    const term_type type = needs_float ? TERM_F32 : MAX(x.type, TERM_I32);
    recipe_step step = {STEP_REDUCE, .detail = (int)op, .number = has_more ? read_axis(r) : -1};
    step.operand[0] = value_as(r->recipe, x, type);
    return (term){type, .value = recipe_add(r->recipe, step)};
}

static bool read_axis_call(reader *r, const char *name, size_t length, term *result)
{
    static const struct {
        const char *name;
        step_kind kind;
        anyblasOperator_t op;
    } calls[] = {{"sum", STEP_REDUCE, ANYBLAS_ADD},  {"mean", STEP_REDUCE, ANYBLAS_DIVIDE},
                 {"min", STEP_REDUCE, ANYBLAS_MIN},  {"max", STEP_REDUCE, ANYBLAS_MAX},
                 {"index", .kind = STEP_COORDINATE}, {"length", .kind = STEP_LENGTH}};
    for (int i = 0; i < COUNT_OF(calls); i++) {
        if (!is_named(calls[i].name, name, length))
            continue;
        if (calls[i].kind == STEP_REDUCE) {
            *result = read_reduction(r, calls[i].op);
        } else {
            const recipe_step step = {calls[i].kind, TYPE_I32, .number = read_axis(r)};
            *result = (term){TERM_I32, .value = recipe_add(r->recipe, step)};
        }
        expect_token(r, ")");
        return true;
    }
    return false;
}

static anyblasStatus_t add_inputs(recipe *r, const anyblasTensor_t *inputs, scope *s)
{
    for (; s->count < s->inputs; s->count++) {
        const char *name = inputs[s->count].name;
        if (!is_identifier(name))
            return FAIL(ANYBLAS_STATUS_INVALID_VALUE, "the name of input %d must be an identifier",
                        s->count);
        if (find_name(s, name, strlen(name)) >= 0)
            return FAIL(ANYBLAS_STATUS_INVALID_VALUE, "two inputs are named %s", name);
        const term value = add_tensor(r, inputs[s->count].type);
        if (value.type == TERM_TYPES)
            return FAIL(ANYBLAS_STATUS_NOT_SUPPORTED,
                        "the type of %s must be R_32F, R_64F, R_16F, R_16BF, R_8I, R_32I or R_64I",
                        name);
        s->values[s->count] = (named_value){name, strlen(name), value};
    }
    return ANYBLAS_STATUS_SUCCESS;
}

static void read_assignments(reader *r, scope *s)
{
    for (named_value next; (next.length = take_assignment(r, &next.name)) > 0;) {
        next.value = read_value(r);
        expect_token(r, ";");
        if (s->count == s->inputs + MAX_NAMED_VALUES)
            recipe_refuse(r->recipe, "over %d values have names", MAX_NAMED_VALUES);
        else
            s->values[s->count++] = next;
    }
}

anyblasStatus_t read_tensor_formula(const char *formula, const anyblasTensor_t *inputs, int count,
                                    recipe *r, term *result)
{
    TRY(check_formula_length(formula));
    scope s = {.inputs = count};
    TRY(add_inputs(r, inputs, &s));
    reader state = {formula, formula, r, find_value, &s, .read_own_call = read_axis_call};
    read_assignments(&state, &s);
    const term whole = read_value(&state);
    if (has_more_statements(&state))
        recipe_refuse(r, "only the last statement may have no name");
    const term_type type = MAX(whole.type, TERM_I32);
    *result = (term){type, .value = value_as(r, whole, type)};
    return finish_reading(&state);
}
