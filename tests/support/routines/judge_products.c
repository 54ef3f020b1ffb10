/* The reference for the dot product and levels 2 and 3. Each of those makes a sum of scaled
 * products of two factors, or solves for a factor. */
#include "base/numeric.h"
#include "tests/support/routines/contract.h"
#include "tests/support/routines/judge.h"

/* An array as a factor. With no array, it is the identity. */
typedef struct {
    const array *x;
    const void *values;
    bool transposed, conjugated;
    bool as_diagonal; /* a vector stands for a diagonal matrix */
} factor;

typedef struct {
    number scale; /* if 0, the factors are not read */
    factor left, right;
} term;

typedef struct {
    term terms[3];
} formula;

static const factor identity = {0};

static factor given(const routine_run *run, role which)
{
    return (factor){&run->arrays[which], .values = run->arrays[which].before.host};
}

static factor transposed(factor f, bool conjugated)
{
    f.transposed = !f.transposed;
    f.conjugated ^= conjugated;
    return f;
}

static factor operated(factor f, anyblasOperation_t operation)
{
    return operation == ANYBLAS_OP_N ? f : transposed(f, operation == ANYBLAS_OP_C);
}

/* `special` stands on the case's side, if the routine has one. */
static term at_side(const routine_case *c, number scale, factor special, factor other)
{
    const bool on_right = routine_takes(c->routine, "side") && c->side == ANYBLAS_SIDE_RIGHT;
    return on_right ? (term){scale, other, special} : (term){scale, special, other};
}

/* alpha * p * transpose(q), the transpose of that if `twice`, and `rest`. */
static formula rank_update(const routine_case *c, number alpha, factor p, factor q, bool twice,
                           term rest)
{
    const bool conjugates = c->routine->traits & CONJUGATES;
    const number second = !twice ? 0 : conjugates ? conjl(alpha) : alpha;
    return (formula){
        {{alpha, p, transposed(q, conjugates)}, {second, q, transposed(p, conjugates)}, rest}};
}

static number scalar_or_one(const routine_run *run, role which)
{
    return array_exists(&run->arrays[which]) ? scalar_of(run, which) : 1;
}

/* For a solve this is the residual, and otherwise the result. */
static formula formula_of(const routine_run *run)
{
    const routine_case *c = &run->spec;
    const routine_task does = c->routine->does;
    const number alpha = scalar_or_one(run, ROLE_ALPHA), beta = scalar_or_one(run, ROLE_BETA);
    const factor a = given(run, ROLE_A), b = given(run, ROLE_B), x = given(run, ROLE_X),
                 y = given(run, ROLE_Y), old = given(run, output_of(c));
    const factor op_a = routine_takes(c->routine, "trans") ? operated(a, c->trans) : a;
    const factor solution = {old.x, .values = old.x->after};
    const term rest = {beta, old, identity};
    switch (does) {
    case DOES_DOT:
        return (formula){{{1, transposed(x, c->routine->traits & CONJUGATES), y}}};
    case DOES_GEMV:
    case DOES_SYMV:
        return (formula){{{alpha, op_a, x}, rest}};
    case DOES_TRMV:
        return (formula){{{1, op_a, x}}};
    case DOES_GER:
    case DOES_SYR:
    case DOES_SYR2:
        return rank_update(c, alpha, x, does == DOES_SYR ? x : y, does == DOES_SYR2, rest);
    case DOES_GEAM:
        return (formula){{{alpha, op_a, identity}, {beta, operated(b, c->transb), identity}}};
    case DOES_DGMM:
        return (formula){{at_side(c, 1, (factor){x.x, x.values, .as_diagonal = true}, a)}};
    case DOES_SYMM:
        return (formula){{at_side(c, alpha, a, b), rest}};
    case DOES_SYRK:
        return rank_update(c, alpha, op_a, op_a, false, rest);
    case DOES_SYR2K:
        return rank_update(c, alpha, op_a, operated(b, c->trans), true, rest);
    case DOES_TRMM:
        return (formula){{at_side(c, alpha, op_a, b)}};
    default:
        return (formula){{at_side(c, alpha != 0, op_a, solution), {-alpha, old, identity}}};
    }
}

static number factor_get(const factor *f, int64_t item, int64_t i, int64_t j)
{
    if (!f->x)
        return 1;
    const cell at = f->transposed ? (cell){item, j, i} : (cell){item, i, f->as_diagonal ? 0 : j};
    const number value = array_get(f->x, f->values, at);
    return f->conjugated ? conjl(value) : value;
}

typedef struct {
    int64_t first, end;
} span;

/* The columns that row i has. What lies outside them is no term at all, and so makes no NaN of an
 * Inf. */
static span row_span(factor f, int64_t i)
{
    if (!f.x || f.as_diagonal)
        return (span){i, i + 1};
    const array_form *form = &f.x->form;
    int64_t before = f.transposed ? form->above : form->below;
    int64_t after = f.transposed ? form->below : form->above;
    if (form->mirror != MIRROR_NONE)
        before = after = before + after;
    return (span){MAX(i - before, 0),
                  MIN(i + after + 1, f.transposed ? form->rows : form->columns)};
}

/* In whatever order k terms are summed, and in however many pieces, each meets at most k roundings
 * and one for its scale. A division adds up to 5 on Vulkan, and 3 more if it is made of a
 * reciprocal. */
static estimate evaluate(const routine_run *run, const formula *f, cell at)
{
    enum { DIVISION_ROUNDINGS = 8 };
    int64_t roundings = 1 + (is_solve(run->spec.routine) ? DIVISION_ROUNDINGS : 0);
    number total = 0;
    long double magnitude = 0;
    for (const term *t = f->terms; t < f->terms + COUNT_OF(f->terms); t++) {
        if (t->scale == 0)
            continue;
        const span row = row_span(t->left, at.row);
        const span column = row_span(transposed(t->right, false), at.column);
        number sum = 0;
        long double sizes = 0;
        for (int64_t l = MAX(row.first, column.first); l < MIN(row.end, column.end); l++) {
            const number p = factor_get(&t->left, at.item, at.row, l);
            const number q = factor_get(&t->right, at.item, l, at.column);
            sum += p * q;
            sizes += size_of(p) * size_of(q);
            roundings++;
        }
        total += t->scale * sum;
        magnitude += size_of(t->scale) * sizes;
    }
    return (estimate){total, sum_bound(run, roundings, magnitude)};
}

/* What is skipped need only be a number. */
static estimate anything_finite(const routine_run *run)
{
    return (estimate){0, routine_needs_float64(run->spec.routine) ? 0x1p1023L : 0x1p127L};
}

void judge_product(const routine_run *run, routine_outcome *got)
{
    const routine_case *c = &run->spec;
    const role output = output_of(c);
    const formula f = formula_of(run);
    const bool is_residual = is_solve(c->routine) && scalar_or_one(run, ROLE_ALPHA) != 0;
    int64_t turn = 0;
    for (cell at = BEFORE_FIRST_CELL; next_cell(&run->arrays[output], &at); turn++) {
        if (turn % (c->skipped_results + 1) != 0) {
            judge_cell(run, output, at, anything_finite(run), got);
            continue;
        }
        const estimate e = evaluate(run, &f, at);
        if (is_residual)
            judge_value(run, output, at, e.value, (estimate){0, isfinite(e.bound) ? e.bound : 0},
                        got);
        else
            judge_cell(run, output, at, e, got);
    }
}
