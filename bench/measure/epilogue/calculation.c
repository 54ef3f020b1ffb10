#include "bench/measure/epilogue/calculation.h"

#include "base/numeric.h"
#include "cli/support/failure.h"

#include <stdlib.h>
#include <string.h>

typedef struct step {
    const operation *op; /* NULL for an input or a literal */
    int arguments[MOST_ARGUMENTS];
    double literal;
    arithmetic in, result;
    bool is_used;
} step;

typedef struct {
    token name;
    int value;
} binding;

typedef struct {
    calculation *made;
    const anyblasGemmProblem_t *problem;
    token next;
    binding *names; /* a later one hides an earlier */
    int name_count;
    bool is_lost;
} reader;

static token take(reader *r)
{
    const token taken = r->next;
    r->next = token_after(taken);
    return taken;
}

static bool takes(reader *r, const char *text)
{
    return spells(r->next, text) && take(r).at;
}

static int give_up(reader *r, token t)
{
    if (!r->is_lost)
        fail("the bench cannot check a formula with '%.*s'", t.length, t.at);
    r->is_lost = true;
    r->next = first_token("");
    return 0;
}

static int add_step(reader *r, step s)
{
    r->made->steps[r->made->count] = s;
    return r->made->count++;
}

static int add_operation(reader *r, token name, int count, const int arguments[])
{
    step s = {.op = find_operation(name, count)};
    if (!s.op)
        return give_up(r, name);
    for (int i = 0; i < count; i++) {
        s.arguments[i] = arguments[i];
        const bool is_condition = spells(name, "where") && i == 0;
        s.in = is_condition ? s.in : MAX(s.in, r->made->steps[arguments[i]].result);
    }
    s.result = arithmetic_of_result(s.op, s.in);
    return add_step(r, s);
}

static int add_literal(reader *r, token number)
{
    const bool is_whole = (int)strspn(number.at, "0123456789") == number.length;
    return add_step(r, (step){.literal = strtod(number.at, NULL),
                              .result = is_whole ? IN_INTEGERS : IN_SINGLE});
}

static int look_up(reader *r, token name)
{
    for (const binding *b = r->names + r->name_count; b-- > r->names;)
        if (are_alike(b->name, name)) {
            r->made->steps[b->value].is_used = true;
            return b->value;
        }
    return give_up(r, name);
}

enum { NO_OPERATOR, COMPARISON, SUM, PRODUCT, SIGN, POWER };

static int tightness(token t)
{
    if (spells(t, "**"))
        return POWER;
    if (t.length > 0 && strchr("*/%", *t.at))
        return PRODUCT;
    if (spells(t, "+") || spells(t, "-"))
        return SUM;
    return t.length > 0 && strchr("<>=!", *t.at) ? COMPARISON : NO_OPERATOR;
}

/* NOLINTBEGIN(misc-no-recursion): no deeper than the library allows. */
static int read_value(reader *r, int loosest);

static int read_call(reader *r, token name)
{
    int arguments[MOST_ARGUMENTS], count = 0;
    do
        arguments[count++] = read_value(r, COMPARISON);
    while (count < MOST_ARGUMENTS && takes(r, ","));
    take(r);
    return add_operation(r, name, count, arguments);
}

static int read_term(reader *r)
{
    const token t = take(r);
    if (is_number(t))
        return add_literal(r, t);
    if (is_name(t))
        return takes(r, "(") ? read_call(r, t) : look_up(r, t);
    if (tightness(t) == SUM)
        return add_operation(r, t, 1, (int[]){read_value(r, SIGN)});
    if (!spells(t, "("))
        return give_up(r, t);
    const int inner = read_value(r, COMPARISON);
    take(r);
    return inner;
}

static int read_value(reader *r, int loosest)
{
    int left = read_term(r);
    while (tightness(r->next) >= loosest) {
        const token op = take(r);
        const int right = read_value(r, tightness(op) == POWER ? SIGN : tightness(op) + 1);
        left = add_operation(r, op, 2, (int[]){left, right});
    }
    return left;
}
/* NOLINTEND(misc-no-recursion) */

static void read_assignment(reader *r)
{
    const token name = take(r);
    take(r);
    const writing how = !is_reduction(r->next)   ? STORED
                        : spells(take(r), "sum") ? SUMMED
                                                 : MAXIMISED;
    const int value = read_value(r, COMPARISON);
    r->names[r->name_count++] = (binding){name, value};
    for (int i = 0; i < r->problem->operandCount; i++)
        if (spells(name, r->problem->operands[i].name))
            r->made->outputs[i] = (output){how, value};
}

static void read_statements(reader *r)
{
    while (r->next.length > 0) {
        if (spells(token_after(r->next), "="))
            read_assignment(r);
        else if (!takes(r, ";"))
            r->made->outputs[INPUT_C] = (output){STORED, read_value(r, COMPARISON)};
    }
}

static void name_input(reader *r, int input, const char *name, anyblasDataType_t type)
{
    r->made->steps[input].result = type == ANYBLAS_R_64F ? IN_DOUBLE : IN_SINGLE;
    r->names[r->name_count++] = (binding){first_token(name), input};
}

bool calculation_create(calculation *c, const anyblasGemmProblem_t *problem)
{
    const size_t most = INPUT_COUNT + strlen(problem->epilogue);
    *c = (calculation){allocate(most, sizeof(step)), .count = INPUT_COUNT};
    reader r = {c, problem, first_token(problem->epilogue),
                .names = allocate(most, sizeof(binding))};
    name_input(&r, INPUT_X, "x", problem->type);
    name_input(&r, INPUT_GATE, "gate", problem->type);
    name_input(&r, INPUT_UP, "up", problem->type);
    name_input(&r, INPUT_C, "c", problem->type);
    for (int i = 0; i < problem->operandCount; i++)
        name_input(&r, i, problem->operands[i].name, problem->operands[i].type);
    read_statements(&r);
    free(r.names);
    return !r.is_lost;
}

void calculation_destroy(calculation *c)
{
    free(c->steps);
}

bool calculation_reads(const calculation *c, int input)
{
    return c->steps[input].is_used;
}

void calculate(const calculation *c, interval values[], int last)
{
    for (int i = INPUT_COUNT; i <= last; i++) {
        const step *s = &c->steps[i];
        const interval arguments[] = {values[s->arguments[0]], values[s->arguments[1]],
                                      values[s->arguments[2]]};
        values[i] =
            s->op ? apply_operation(s->op, s->in, arguments) : (interval){s->literal, s->literal};
    }
}
