#include "blas/user/formula.h"

#include "base/error.h"
#include "base/numeric.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_FORMULA_BYTES = 4096, MAX_NESTING = 64, MAX_DIGITS = 64 };

#define DIGITS "0123456789"
#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_" DIGITS

static bool is_digit(char c)
{
    return '0' <= c && c <= '9';
}

static bool is_sound(reader *r)
{
    if (r->recipe->status != ANYBLAS_STATUS_SUCCESS && !r->blamed)
        r->blamed = r->at;
    return !r->blamed;
}

static void skip_spaces(reader *r)
{
    r->at += strspn(r->at, " \t\r\n");
}

bool take_token(reader *r, const char *token)
{
    skip_spaces(r);
    const bool is_next = is_sound(r) && strncmp(r->at, token, strlen(token)) == 0;
    r->at += is_next ? strlen(token) : 0;
    return is_next;
}

void expect_token(reader *r, const char *token)
{
    if (!take_token(r, token))
        recipe_refuse(r->recipe, "\"%s\" is missing", token);
    (void)is_sound(r);
}

/* strtod gets no point, which it would read by the locale. */
static term read_number(reader *r)
{
    const char *whole = r->at;
    const int whole_digits = (int)strspn(whole, DIGITS);
    const bool has_point = whole[whole_digits] == '.';
    const char *fraction = whole + whole_digits + has_point;
    const int fraction_digits = (int)strspn(fraction, DIGITS);
    r->at = fraction + fraction_digits;
    const bool has_exponent = (*r->at == 'e' || *r->at == 'E') &&
                              is_digit(r->at[1 + (r->at[1] == '-' || r->at[1] == '+')]);
    long exponent = 0;
    if (has_exponent) {
        char *end = NULL;
        exponent = strtol(r->at + 1, &end, 10);
        r->at = end;
    }
    if (whole_digits + fraction_digits > MAX_DIGITS)
        recipe_refuse(r->recipe, "a number has over %d digits", MAX_DIGITS);
    char text[2 * MAX_DIGITS];
    (void)snprintf(text, sizeof text, "%.*s%.*se%ld", whole_digits, whole, fraction_digits,
                   fraction, MAX(exponent, -9999) - fraction_digits);
    return (term){has_point || has_exponent ? TERM_F32 : TERM_I32, .number = strtod(text, NULL)};
}

typedef enum { BY_OPERATOR, BY_CAST, BY_CHOICE, BY_FORMULA } function_kind;

static const struct function {
    const char *name;
    int arguments;
    function_kind kind;
    int detail;          /* with a formula, the quick operator if there is one */
    const char *formula; /* of x */
} functions[] = {
    {"min", 2, BY_OPERATOR, .detail = ANYBLAS_MIN},
    {"max", 2, BY_OPERATOR, .detail = ANYBLAS_MAX},
    {"pow", 2, BY_OPERATOR, .detail = ANYBLAS_POWER},
    {"abs", 1, BY_OPERATOR, .detail = ANYBLAS_ABS},
    {"floor", 1, BY_OPERATOR, .detail = ANYBLAS_FLOOR},
    {"ceil", 1, BY_OPERATOR, .detail = ANYBLAS_CEIL},
    {"sqrt", 1, BY_OPERATOR, .detail = ANYBLAS_SQRT},
    {"exp", 1, BY_OPERATOR, .detail = ANYBLAS_EXP},
    {"log", 1, BY_OPERATOR, .detail = ANYBLAS_LOG},
    {"sin", 1, BY_OPERATOR, .detail = ANYBLAS_SIN},
    {"cos", 1, BY_OPERATOR, .detail = ANYBLAS_COS},
    {"tanh", 1, BY_OPERATOR, .detail = ANYBLAS_TANH},
    {"erf", 1, BY_OPERATOR, .detail = ANYBLAS_ERF},
    {"erfc", 1, BY_OPERATOR, .detail = ANYBLAS_ERFC},
    {"where", 3, .kind = BY_CHOICE},
    {"i32", 1, BY_CAST, .detail = TERM_I32},
    {"i64", 1, BY_CAST, .detail = TERM_I64},
    {"f16", 1, BY_CAST, .detail = TERM_F16},
    {"bf16", 1, BY_CAST, .detail = TERM_BF16},
    {"f32", 1, BY_CAST, .detail = TERM_F32},
    {"f64", 1, BY_CAST, .detail = TERM_F64},
    /* An integer meets a float first, so that it cannot wrap. Each max keeps -Inf from making a
     * NaN, and is far enough out that the result is 0 there anyway. */
    {"rsqrt", 1, BY_FORMULA, .formula = "1 / sqrt(x)"},
    {"relu", 1, BY_FORMULA, .formula = "max(x, 0)"},
    {"sigmoid", 1, BY_FORMULA, QUICK_SIGMOID, "1 / (1 + exp(-1. * x))"},
    {"silu", 1, BY_FORMULA, QUICK_SILU, "max(x, -800.) / (1 + exp(-1. * x))"},
    {"gelu", 1, BY_FORMULA, QUICK_GELU, "max(x, -40.) * 0.5 * erfc(-sqrt(0.5) * x)"},
    /* The constant is the root of 8 / pi. */
    {"gelu_tanh", 1, BY_FORMULA, QUICK_GELU_TANH,
     "max(x, -40.) / (1 + exp(-1.5957691216057308 * x * (1 + 0.044715 * x * x)))"},
};

bool is_named(const char *name, const char *text, size_t length)
{
    return strlen(name) == length && strncmp(name, text, length) == 0;
}

bool is_identifier(const char *name)
{
    return name && name[0] && !is_digit(name[0]) && !name[strspn(name, NAME_LETTERS)];
}

size_t measure_name(reader *r)
{
    skip_spaces(r);
    return is_digit(*r->at) ? 0 : strspn(r->at, NAME_LETTERS);
}

size_t take_assignment(reader *r, const char **name)
{
    const size_t length = measure_name(r);
    *name = r->at;
    r->at += length;
    if (length > 0 && !take_token(r, "==") && take_token(r, "="))
        return length;
    r->at = *name;
    return 0;
}

bool has_more_statements(reader *r)
{
    return take_token(r, ";") && (measure_name(r) > 0 || *r->at);
}

/* A function's formula has no other name than x. */
static bool find_argument(reader *r, const char *name, size_t length, term *found)
{
    *found = *(const term *)r->context;
    return is_named("x", name, length);
}

/* NOLINTBEGIN(misc-no-recursion): formulas nest, as far as MAX_NESTING. */
static term read_operations(reader *r, int least_binding);

static term call(const reader *caller, const struct function *f, const term *x)
{
    recipe *r = caller->recipe;
    switch (f->kind) {
    case BY_OPERATOR:
        return apply_operator(r, (anyblasOperator_t)f->detail, x[0], x[1]);
    case BY_CAST:
        return cast_term(r, x[0], (term_type)f->detail);
    case BY_CHOICE:
        return choose_term(r, x[0], x[1], x[2]);
    default: {
        term argument = x[0];
        if (caller->is_quick && f->detail && x->value && x->type != TERM_F64)
            return apply_operator(r, (anyblasOperator_t)f->detail, x[0], x[0]);
        reader body = {f->formula, f->formula, r, find_argument, .context = &argument};
        return read_operations(&body, 0);
    }
    }
}

static term read_call(reader *r, const struct function *f)
{
    term arguments[3] = {0};
    for (int i = 0; i < f->arguments; i++) {
        arguments[i] = read_operations(r, 0);
        if (!take_token(r, i + 1 < f->arguments ? "," : ")"))
            recipe_refuse(r->recipe, "%s takes %d argument%s, and then \")\"", f->name,
                          f->arguments, f->arguments > 1 ? "s" : "");
    }
    return call(r, f, arguments);
}

static term read_name(reader *r)
{
    const size_t length = measure_name(r);
    const char *name = r->at;
    r->at += length;
    const bool is_called = length > 0 && take_token(r, "(");
    term found;
    if (is_called && r->read_own_call && r->read_own_call(r, name, length, &found))
        return found;
    for (int i = 0; is_called && i < COUNT_OF(functions); i++)
        if (is_named(functions[i].name, name, length))
            return read_call(r, &functions[i]);
    if (!is_called && length > 0 && r->find(r, name, length, &found))
        return found;
    r->at = name;
    if (length == 0)
        recipe_refuse(r->recipe, "a value is missing");
    recipe_refuse(r->recipe, "no %s is named %.*s", is_called ? "function" : "input",
                  (int)MIN(length, 64), name);
    return (term){0};
}

enum { COMPARES = 1, ADDS, MULTIPLIES, NEGATES, RAISES };

static term read_operand(reader *r)
{
    if (take_token(r, "-"))
        return apply_operator(r->recipe, ANYBLAS_NEGATE, read_operations(r, NEGATES), (term){0});
    if (take_token(r, "+"))
        return read_operations(r, NEGATES);
    if (take_token(r, "(")) {
        const term inner = read_operations(r, 0);
        expect_token(r, ")");
        return inner;
    }
    return is_digit(r->at[*r->at == '.']) ? read_number(r) : read_name(r);
}

/* A token comes before any that it starts with. */
static const struct infix {
    const char *token;
    int binding;
    anyblasOperator_t op;
    bool swaps;
} infixes[] = {
    {"**", RAISES, ANYBLAS_POWER, false},
    {"*", MULTIPLIES, ANYBLAS_MULTIPLY, false},
    {"/", MULTIPLIES, ANYBLAS_DIVIDE, false},
    {"%", MULTIPLIES, ANYBLAS_REMAINDER, false},
    {"+", ADDS, ANYBLAS_ADD, false},
    {"-", ADDS, ANYBLAS_SUBTRACT, false},
    {"<=", COMPARES, ANYBLAS_LESS_OR_EQUAL, false},
    {">=", COMPARES, ANYBLAS_LESS_OR_EQUAL, true},
    {"<", COMPARES, ANYBLAS_LESS, false},
    {">", COMPARES, ANYBLAS_LESS, true},
    {"==", COMPARES, ANYBLAS_EQUAL, false},
    {"!=", COMPARES, ANYBLAS_NOT_EQUAL, false},
};

static const struct infix *take_infix(reader *r, int least_binding)
{
    for (const struct infix *i = infixes; i < infixes + COUNT_OF(infixes); i++)
        if (i->binding >= least_binding && take_token(r, i->token))
            return i;
    return NULL;
}

static term read_operations(reader *r, int least_binding)
{
    if (++r->nesting > MAX_NESTING)
        recipe_refuse(r->recipe, "it is nested over %d deep", MAX_NESTING);
    term x = is_sound(r) ? read_operand(r) : (term){0};
    bool has_compared = false;
    for (const struct infix *i = NULL; (i = take_infix(r, least_binding));) {
        /* C and Python read a < b < c differently. */
        if (i->binding == COMPARES && has_compared)
            recipe_refuse(r->recipe, "comparisons cannot be chained");
        has_compared |= i->binding == COMPARES;
        const term y = read_operations(r, i->binding == RAISES ? NEGATES : i->binding + 1);
        x = apply_operator(r->recipe, i->op, i->swaps ? y : x, i->swaps ? x : y);
    }
    r->nesting--;
    return x;
}
/* NOLINTEND(misc-no-recursion) */

term read_value(reader *r)
{
    return read_operations(r, 0);
}

anyblasStatus_t check_formula_length(const char *text)
{
    return strlen(text) <= MAX_FORMULA_BYTES
               ? ANYBLAS_STATUS_SUCCESS
               : FAIL(ANYBLAS_STATUS_INVALID_VALUE, "a formula has at most %d bytes",
                      MAX_FORMULA_BYTES);
}

anyblasStatus_t finish_reading(reader *r)
{
    skip_spaces(r);
    if (*r->at)
        recipe_refuse(r->recipe, "an operator is missing");
    return is_sound(r) ? ANYBLAS_STATUS_SUCCESS
                       : FAIL(r->recipe->status, "at column %d: %s", (int)(r->blamed - r->text) + 1,
                              r->recipe->mistake);
}
