#include "blas/gemm/epilogue/statements.h"

#include "base/error.h"
#include "blas/user/formula.h"

#include <anyblas/gemm.h>
#include <stdlib.h>

enum { MAX_NAMED_VALUES = 64 };

typedef struct {
    const char *name;
    size_t length;
    term value;
    bool is_idle; /* it is no operand, and has not been read */
} named_value;

typedef struct {
    const formula_setting *setting;
    const char *const *names;
    epilogue_formula *formula;
    named_value values[MAX_NAMED_VALUES + FORMULA_OPERANDS];
    int count;
    bool uses_x;
} scope;

/* 16-bit values are held as f32 anyway. */
static term_type type_of(format element)
{
    const ir_type type = value_type(element);
    return type == IR_F64 ? TERM_F64 : type == IR_F32 ? TERM_F32 : TERM_I32;
}

static term apply(const scope *s, anyblasOperator_t op, term x, term y)
{
    return apply_operator(&s->formula->steps, op, x, y);
}

/* An input is added where it is first used, so that the others are never loaded. */
static term use_input(const scope *s, int *step, term_type type)
{
    *step = *step ? *step : add_input(&s->formula->steps, type).value;
    return (term){type, .value = *step};
}

static term use_operand(const scope *s, int index)
{
    formula_operand *operand = &s->formula->operands[index];
    return use_input(s, &operand->read, type_of(operand->element));
}

static term use_scalar(const scope *s, int which)
{
    return use_input(s, &s->formula->scalars[which],
                     type_of(s->formula->operands[OPERAND_RESULT].element));
}

/* Like A and B, it may hold NaNs where alpha is 0. */
static term use_scale(const scope *s, int index)
{
    const term alpha = use_scalar(s, ALPHA), zero = {alpha.type, .number = 0};
    return choose_term(&s->formula->steps, apply(s, ANYBLAS_EQUAL, alpha, zero), zero,
                       use_operand(s, index));
}

static term scale_product(const scope *s, int half)
{
    const bool *is_scaled = s->setting->is_scaled;
    term factor = use_scalar(s, ALPHA), scales[SIDES] = {0};
    if (is_scaled[SIDE_B])
        scales[SIDE_B] = use_scale(s, OPERAND_SCALE_B);
    if (is_scaled[SIDE_A])
        scales[SIDE_A] = use_scale(s, half ? OPERAND_SCALE_UP : OPERAND_SCALE_A);
    /* An entry and its mirror image must take their two scales in one order. */
    if (s->setting->shares_scales) {
        const term least = apply(s, ANYBLAS_MIN, scales[SIDE_A], scales[SIDE_B]);
        scales[SIDE_A] = apply(s, ANYBLAS_MAX, scales[SIDE_A], scales[SIDE_B]);
        scales[SIDE_B] = least;
    }
    if (is_scaled[SIDE_B])
        factor = apply(s, ANYBLAS_MULTIPLY, factor, scales[SIDE_B]);
    const term x = apply(s, ANYBLAS_MULTIPLY, factor,
                         use_input(s, &s->formula->sums[half], type_of(s->setting->sum)));
    return is_scaled[SIDE_A] ? apply(s, ANYBLAS_MULTIPLY, x, scales[SIDE_A]) : x;
}

/* A beta in device memory may be 0, and C then hold NaNs. */
static term scale_c(const scope *s)
{
    const term zero = {type_of(s->formula->operands[OPERAND_RESULT].element), .number = 0};
    if (!s->setting->reads_c)
        return zero;
    const term beta = use_scalar(s, BETA), is_zero = apply(s, ANYBLAS_EQUAL, beta, zero);
    return choose_term(&s->formula->steps, is_zero, zero,
                       apply(s, ANYBLAS_MULTIPLY, beta, use_operand(s, OPERAND_C)));
}

/* 0 if none has the name. */
static int find_operand(const scope *s, const char *name, size_t length)
{
    for (int i = 0; i < s->setting->named_count; i++)
        if (is_named(s->names[i], name, length))
            return FIRST_NAMED_OPERAND + i;
    return 0;
}

static bool find_built_in(scope *s, const char *name, size_t length, term *found)
{
    const bool is_x = is_named("x", name, length), is_up = is_named("up", name, length);
    if (is_named("c", name, length)) {
        *found = scale_c(s);
        return true;
    }
    if (!is_x && !is_up && !is_named("gate", name, length))
        return false;
    if (!is_x)
        (void)use_input(s, &s->formula->sums[1], type_of(s->setting->sum));
    s->uses_x |= is_x;
    if (s->uses_x && s->formula->sums[1])
        recipe_refuse(&s->formula->steps, "x cannot go with gate and up, which are its halves");
    *found = scale_product(s, is_up);
    return true;
}

static void name_value(scope *s, named_value named)
{
    if (s->count == COUNT_OF(s->values))
        recipe_refuse(&s->formula->steps, "over %d values have names", MAX_NAMED_VALUES);
    else
        s->values[s->count++] = named;
}

static bool find_value(reader *r, const char *name, size_t length, term *found)
{
    scope *s = r->context;
    for (int i = s->count - 1; i >= 0; i--) {
        *found = s->values[i].value;
        if (s->values[i].length == length && memcmp(s->values[i].name, name, length) == 0) {
            s->values[i].is_idle = false;
            return true;
        }
    }
    const int operand = find_operand(s, name, length);
    if (operand && s->formula->operands[operand].reduction)
        recipe_refuse(r->recipe,
                      "%.*s is a reduction, which is known only once the product has ended",
                      (int)length, name);
    if (operand)
        *found = use_operand(s, operand);
    else if (find_built_in(s, name, length, found))
        name_value(s, (named_value){name, length, .value = *found});
    else
        return false;
    return true;
}

/* Tells max(a) from max(a, b). `text` follows the opening bracket. */
static bool has_one_argument(const char *text)
{
    for (int depth = 0; *text && depth >= 0; text++) {
        if (*text == ',' && depth == 0)
            return false;
        depth += (*text == '(') - (*text == ')');
    }
    return true;
}

static reduction_kind take_reduction(reader *r)
{
    const char *start = r->at;
    const reduction_kind kind = take_token(r, "sum")   ? REDUCTION_SUM
                                : take_token(r, "max") ? REDUCTION_MAXIMUM
                                                       : NO_REDUCTION;
    if (kind && take_token(r, "(") && has_one_argument(r->at))
        return kind;
    r->at = start;
    return NO_REDUCTION;
}

static void read_reduction(reader *r, formula_operand *operand, const char *name)
{
    scope *s = r->context;
    const format wide = real_format(s->formula->operands[OPERAND_RESULT].element);
    const bool is_half = operand->element == FORMAT_F16 || operand->element == FORMAT_BF16;
    if (is_matrix(operand) || operand->read)
        recipe_refuse(r->recipe, "%s takes a reduction, so cannot be per element, or be read",
                      name);
    if (operand->element != wide && !(is_half && wide == FORMAT_F32))
        recipe_refuse(r->recipe, "%s takes a reduction, so must be %s", name,
                      wide == FORMAT_F64 ? "R_64F" : "R_32F, R_16F or R_16BF");
    if (++s->formula->traits.reductions > MAX_REDUCTIONS)
        recipe_refuse(r->recipe, "there are over %d reductions", MAX_REDUCTIONS);
    operand->written = value_as(r->recipe, read_value(r), type_of(wide));
    if (!take_token(r, ")") || !strchr(";", r->at[strspn(r->at, " \t\r\n")]))
        recipe_refuse(r->recipe, "a reduction must be all that is assigned to %s", name);
}

static void store_value(recipe *r, formula_operand *operand, term value)
{
    operand->written =
        value_as(r, value, operand->element == FORMAT_MASK ? TERM_BOOL : type_of(operand->element));
}

static void read_assignment(reader *r, const char *name, size_t length)
{
    scope *s = r->context;
    const int index = find_operand(s, name, length);
    formula_operand *operand = &s->formula->operands[index];
    const reduction_kind reduction = take_reduction(r);
    if (index ? operand->written != 0 : reduction != NO_REDUCTION)
        recipe_refuse(r->recipe,
                      index ? "%.*s is assigned twice"
                            : "%.*s takes a reduction, so must be an operand",
                      (int)MIN(length, 64), name);
    if (index && reduction) {
        operand->reduction = reduction;
        read_reduction(r, operand, s->names[index - FIRST_NAMED_OPERAND]);
        return;
    }
    if (index && !is_matrix(operand))
        recipe_refuse(r->recipe, "%.*s is not per element, so takes only a sum() or a max()",
                      (int)MIN(length, 64), name);
    const term value = read_value(r);
    if (index)
        store_value(r->recipe, operand, value);
    name_value(s, (named_value){name, length, value, .is_idle = !index});
}

/* Returns whether another may follow. */
static bool read_statement(reader *r)
{
    const char *name = NULL;
    const size_t length = take_assignment(r, &name);
    if (length > 0) {
        read_assignment(r, name, length);
        return has_more_statements(r);
    }
    if (take_reduction(r))
        recipe_refuse(r->recipe, "a reduction must be assigned to an operand");
    store_value(r->recipe, &((scope *)r->context)->formula->operands[OPERAND_RESULT],
                read_value(r));
    if (has_more_statements(r))
        recipe_refuse(r->recipe, "only the last statement may have no name");
    return false;
}

static anyblasStatus_t read_statements(scope *s, const char *text)
{
    epilogue_formula *f = s->formula;
    TRY(check_formula_length(text));
    reader r = {text, text, &f->steps, find_value, s, .is_quick = true};
    while (read_statement(&r))
        continue;
    TRY(finish_reading(&r));
    for (const named_value *v = s->values; v < s->values + s->count; v++)
        if (v->is_idle)
            return FAIL(ANYBLAS_STATUS_INVALID_VALUE,
                        "%.*s is assigned, but is no operand and is never used",
                        (int)MIN(v->length, 64), v->name);
    for (int i = 0; i < FORMULA_OPERANDS; i++)
        if (f->operands[i].written)
            return ANYBLAS_STATUS_SUCCESS;
    return FAIL(ANYBLAS_STATUS_INVALID_VALUE, "it has no result, and assigns no operand");
}

anyblasStatus_t read_epilogue(const formula_setting *setting, const char *const *names,
                              const char *text, epilogue_formula **formula)
{
    epilogue_formula *f = hold_formula(calloc(1, sizeof *f));
    if (!f)
        return FAIL_OUT_OF_MEMORY();
    for (int i = 0; i < FORMULA_OPERANDS; i++) {
        const int by = setting->broadcasts[i];
        f->operands[i] =
            (formula_operand){(format)setting->elements[i],
                              .varies = {by == ANYBLAS_PER_ELEMENT || by == ANYBLAS_PER_ROW,
                                         by == ANYBLAS_PER_ELEMENT || by == ANYBLAS_PER_COLUMN}};
    }
    for (int side = 0; side < SIDES; side++)
        f->operands[OPERAND_SCALE_A + side].is_array = setting->lists_scales[side];
    const anyblasStatus_t status = read_statements(&(scope){setting, names, .formula = f}, text);
    if (status != ANYBLAS_STATUS_SUCCESS) {
        release_formula(f);
        return status;
    }
    settle_formula(f);
    *formula = f;
    return ANYBLAS_STATUS_SUCCESS;
}
