#include "tests/support/fused/formula.h"

int count_operands(const formula *f)
{
    int count = 0;
    while (count < ANYBLAS_MAX_OPERANDS && f->operands[count].name)
        count++;
    return count;
}

static estimate add_c(element *e)
{
    return plus(e->x, e->c);
}

const formula no_formula = {.meaning = add_c, .has_c = true};

static estimate rectify(element *e)
{
    return relu_of(plus(add_c(e), e->at[0]));
}

const formula bias_and_relu = {.meaning = rectify,
                               .operands = {{"bias", LIKE_BIAS, ANYBLAS_PER_ROW, .shared = true}},
                               .activation = ANYBLAS_ACTIVATION_RELU,
                               .has_c = true};

static estimate add_residual(element *e)
{
    return plus(gelu_of(plus(e->x, e->at[0])), e->at[1]);
}

const formula gelu_and_residual = {
    "gelu(x + bias) + residual", add_residual,
    .operands = {{"bias", LIKE_BIAS, .broadcast = ANYBLAS_PER_ROW},
                 {"residual", LIKE_BIAS, .broadcast = ANYBLAS_PER_ELEMENT}}};

static estimate broadcast(element *e)
{
    const estimate *at = e->at;
    const estimate own = plus(times(plus(e->x, at[0]), at[1]), times(at[2], at[3]));
    return minus(own, plus(times(at[4], at[5]), times(at[6], at[7])));
}

const formula every_broadcast = {
    "(x + row) * column + each * one - (rows * columns + all * only)", broadcast,
    .operands = {{"row", LIKE_X, .broadcast = ANYBLAS_PER_ROW},
                 {"column", LIKE_BIAS, .broadcast = ANYBLAS_PER_COLUMN},
                 {"each", LIKE_BIAS, .broadcast = ANYBLAS_PER_ELEMENT},
                 {"one", LIKE_X, .broadcast = ANYBLAS_PER_PRODUCT},
                 {"rows", LIKE_BIAS, ANYBLAS_PER_ROW, .shared = true},
                 {"columns", LIKE_X, ANYBLAS_PER_COLUMN, .shared = true},
                 {"all", LIKE_X, ANYBLAS_PER_ELEMENT, .shared = true},
                 {"only", LIKE_BIAS, ANYBLAS_PER_PRODUCT, .shared = true}}};

static estimate keep_input(element *e)
{
    e->at[1] = plus(e->x, e->at[0]);
    return gelu_tanh_of(e->at[1]);
}

const formula kept_input = {"kept = x + bias; gelu_tanh(kept)", keep_input,
                            .operands = {{"bias", LIKE_X, .broadcast = ANYBLAS_PER_ROW},
                                         {"kept", LIKE_BIAS, .use = IS_ASSIGNED}}};

static estimate scale_and_add_c(element *e)
{
    return plus(times(e->x, e->at[0]), e->c);
}

const formula scaled_plus_c = {"x * weight + c", scale_and_add_c, .has_c = true,
                               .operands = {{"weight", LIKE_X, .broadcast = ANYBLAS_PER_PRODUCT}}};

static estimate gate_halves(element *e)
{
    return times(silu_of(e->gate), e->up);
}

const formula swiglu = {"silu(gate) * up", gate_halves, .gated = true};

static estimate gate_and_more(element *e)
{
    e->at[2] = plus(e->gate, e->at[0]);
    e->at[3] = e->up;
    return plus(times(relu_of(e->at[2]), times(e->up, e->at[1])), e->c);
}

const formula gate_with_everything = {
    "kept = gate + bias; ups = sum(up); relu(kept) * (up * weight) + c", gate_and_more,
    .operands = {{"bias", LIKE_BIAS, .broadcast = ANYBLAS_PER_ROW},
                 {"weight", LIKE_X, .broadcast = ANYBLAS_PER_COLUMN},
                 {"kept", LIKE_BIAS, .use = IS_ASSIGNED},
                 {"ups", LIKE_X, ANYBLAS_PER_ROW, .use = IS_SUM}},
    .gated = true, .has_c = true};

static estimate note_signs(element *e)
{
    const estimate biased = plus(e->x, e->at[0]);
    e->at[1] = is_positive(biased);
    return relu_of(biased);
}

const formula relu_with_mask = {"y = x + bias; mask = y > 0; relu(y)", note_signs,
                                .operands = {{"bias", LIKE_BIAS, .broadcast = ANYBLAS_PER_ROW},
                                             {"mask", ANYBLAS_R_1U, .use = IS_ASSIGNED}}};

static estimate pass_where_set(element *e)
{
    return e->at[1] = e->at[0].value != 0 ? e->x : exactly(0);
}

const formula masked_gradient = {"g = where(mask, x, 0); bias = sum(g); g", pass_where_set,
                                 .operands = {{"mask", ANYBLAS_R_1U, .use = IS_READ},
                                              {"bias", LIKE_X, ANYBLAS_PER_ROW, .use = IS_SUM}}};

static estimate quantise(element *e)
{
    e->at[0] = abs_of(e->x);
    return times(e->x, e->at[1]);
}

const formula quantised = {"amax = max(abs(x)); x * scale", quantise,
                           .operands = {{"amax", LIKE_X, ANYBLAS_PER_PRODUCT, .use = IS_MAXIMUM},
                                        {"scale", LIKE_X, .broadcast = ANYBLAS_PER_PRODUCT}}};

/* The terms are not 0 where x is, so an element outside the matrix would show. */
static estimate sum_everything(element *e)
{
    for (int i = 0; i < 4; i++)
        e->at[i] = plus(e->x, exactly(i + 1));
    return e->x;
}

const formula every_sum = {
    "rows = sum(x + 1); columns = sum(x + 2); one = sum(x + 3); all = sum(x + 4); x",
    sum_everything,
    .operands = {{"rows", LIKE_X, ANYBLAS_PER_ROW, .use = IS_SUM},
                 {"columns", LIKE_X, ANYBLAS_PER_COLUMN, .use = IS_SUM},
                 {"one", LIKE_X, ANYBLAS_PER_PRODUCT, .use = IS_SUM},
                 {"all", LIKE_X, ANYBLAS_PER_PRODUCT, IS_SUM, .shared = true}}};

/* The terms are negative, so a maximum that started from 0 would show. */
static estimate maximise_everything(element *e)
{
    for (int i = 0; i < 4; i++)
        e->at[i] = minus(e->x, exactly(4096));
    return e->x;
}

const formula every_maximum = {
    "y = x - 4096; rows = max(y); columns = max(y); one = max(y); all = max(y); x",
    maximise_everything,
    .operands = {{"rows", LIKE_X, ANYBLAS_PER_ROW, .use = IS_MAXIMUM},
                 {"columns", LIKE_X, ANYBLAS_PER_COLUMN, .use = IS_MAXIMUM},
                 {"one", LIKE_X, ANYBLAS_PER_PRODUCT, .use = IS_MAXIMUM},
                 {"all", LIKE_X, ANYBLAS_PER_PRODUCT, IS_MAXIMUM, .shared = true}}};
