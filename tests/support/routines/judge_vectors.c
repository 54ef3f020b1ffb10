/* References for level 1, but for the dot product. */
#include "tests/support/routines/contract.h"
#include "tests/support/routines/judge.h"

static number element(const array *x, int64_t i)
{
    return array_get(x, x->before.host, (cell){.row = i});
}

/* x, y = xx * x + xy * y, yx * x + yy * y */
typedef struct {
    number xx, xy, yx, yy;
} mixture;

static mixture rotm_mixture(const array *param)
{
    const mixture h = {element(param, 1), element(param, 3), element(param, 2), element(param, 4)};
    switch ((int)creall(element(param, 0))) {
    case -1:
        return h;
    case 0:
        return (mixture){1, h.xy, h.yx, 1};
    case 1:
        return (mixture){h.xx, 1, -1, h.yy};
    default:
        return (mixture){1, 0, 0, 1};
    }
}

static mixture mixture_of(const routine_run *run)
{
    switch (run->spec.routine->does) {
    case DOES_COPY:
        return (mixture){1, 0, 1, 0};
    case DOES_SWAP:
        return (mixture){0, 1, 1, 0};
    case DOES_AXPY:
        return (mixture){1, 0, scalar_of(run, ROLE_ALPHA), 1};
    case DOES_ROTM:
        return rotm_mixture(&run->arrays[ROLE_ALPHA]);
    default: {
        const number c = scalar_of(run, ROLE_ALPHA), s = scalar_of(run, ROLE_BETA);
        return (mixture){c, s, -conjl(s), c};
    }
    }
}

/* a * x + b * y, with the errors that x and y bring. A term whose factor is 0 is not read, and a
 * plain copy is exact. */
static estimate mix(const routine_run *run, number a, estimate x, number b, estimate y)
{
    if ((a == 1 && b == 0) || (a == 0 && b == 1))
        return a == 1 ? x : y;
    const long double brought = size_of(a) * x.bound + size_of(b) * y.bound;
    const long double magnitude = size_of(a) * size_of(x.value) + size_of(b) * size_of(y.value);
    return (estimate){a * x.value + b * y.value,
                      brought + sum_bound(run, 2, magnitude + 2 * brought)};
}

static void judge_scal(const routine_run *run, routine_outcome *got)
{
    const number alpha = scalar_of(run, ROLE_ALPHA);
    for (int64_t i = 0; i < run->spec.n; i++) {
        const number x = element(&run->arrays[ROLE_X], i);
        const estimate scaled = {alpha * x, sum_bound(run, 1, size_of(alpha) * size_of(x))};
        judge_cell(run, ROLE_X, (cell){.row = i}, scaled, got);
    }
}

/* The sequential loop, in which an element with an increment of 0 carries over to the next trip. */
static void judge_mixture(const routine_run *run, routine_outcome *got)
{
    const routine_case *c = &run->spec;
    const mixture h = mixture_of(run);
    const bool writes_x = is_written(c, ROLE_X);
    estimate x = {0}, y = {0};
    for (int64_t i = 0; i < c->n; i++) {
        if (i == 0 || c->incx != 0)
            x = (estimate){element(&run->arrays[ROLE_X], i), 0};
        if (i == 0 || c->incy != 0)
            y = (estimate){element(&run->arrays[ROLE_Y], i), 0};
        const estimate new_x = mix(run, h.xx, x, h.xy, y);
        y = mix(run, h.yx, x, h.yy, y);
        x = new_x;
        if (writes_x && (c->incx != 0 || i == c->n - 1))
            judge_cell(run, ROLE_X, (cell){.row = i}, x, got);
        if (c->incy != 0 || i == c->n - 1)
            judge_cell(run, ROLE_Y, (cell){.row = i}, y, got);
    }
}

void judge_map(const routine_run *run, routine_outcome *got)
{
    (run->spec.routine->does == DOES_SCAL ? judge_scal : judge_mixture)(run, got);
}

/* A square root halves a relative error. It adds up to 9 u on Vulkan, which defines it as a
 * division by an inverse root, and one more u pays for undoing a scale. A long double has the
 * range for the square of any double. */
void judge_norm(const routine_run *run, routine_outcome *got)
{
    enum { ROOT_ROUNDINGS = 10 };
    const bool squares = run->spec.routine->does == DOES_NRM2;
    long double sum = 0;
    for (int64_t i = 0; i < run->spec.n; i++) {
        const number x = element(&run->arrays[ROLE_X], i);
        sum += squares ? creall(x) * creall(x) + cimagl(x) * cimagl(x) : size_of(x);
    }
    estimate norm = {sum, sum_bound(run, run->spec.n, sum)};
    if (squares) {
        const long double share = sum > 0 ? norm.bound / sum / 2 : 0;
        norm = (estimate){sqrtl(sum), sqrtl(sum) * (share + relative_error(run, ROOT_ROUNDINGS))};
    }
    judge_cell(run, ROLE_RESULT, (cell){0}, norm, got);
}

/* Rounded as the routine's own sum is, since that decides the ties. */
static double size_in_type(const array *x, int64_t i)
{
    const number value = element(x, i);
    return value_round(x->form.type, fabs((double)creall(value)) + fabs((double)cimagl(value)));
}

/* Netlib's loop. Every comparison with a NaN is false, which makes the header's rule. */
static int64_t find_place(const array *x, double sign)
{
    int64_t place = 0;
    for (int64_t i = 1; i < x->form.rows; i++)
        if (sign * size_in_type(x, i) > sign * size_in_type(x, place))
            place = i;
    return place + 1;
}

void judge_place(const routine_run *run, routine_outcome *got)
{
    const routine *r = run->spec.routine;
    const array *result = &run->arrays[ROLE_RESULT];
    const int64_t first = result->before.first;
    const int64_t place = r->traits & HAS_WIDE_RESULT ? ((const int64_t *)result->after)[first]
                                                      : ((const int32_t *)result->after)[first];
    const int64_t expected =
        is_empty(&run->spec) ? 0 : find_place(&run->arrays[ROLE_X], r->does == DOES_IAMAX ? 1 : -1);
    judge_value(run, ROLE_RESULT, (cell){0}, place, (estimate){expected, 0}, got);
}
