/* nrm2, iamax and iamin on values that are extreme, equal or not numbers. */
#include "tests/interpreter/interpreter.h"
#include "tests/support/kernels/catalogue.h"
#include "tests/support/routines/fixture.h"
#include "tests/support/routines/run.h"

#include <float.h>
#include <math.h>

DEVICE_SUITE(routine_reductions);

/* Within one block, and over several. */
static const int64_t lengths[] = {7, 30011};

/* Random values times `scale`, but for two. A place is a share of the length. */
typedef struct {
    double scale;
    struct {
        double place, value;
    } planted[2];
} pattern;

static void expect_pattern(const routine *r, pattern p, int64_t n, bool device_scalars)
{
    routine_case c = plain_case(r, 0, n);
    c.device_scalars = device_scalars;
    routine_run run = routine_prepare(&c);
    array *x = &run.arrays[ROLE_X];
    for (cell at = BEFORE_FIRST_CELL; next_cell(x, &at);)
        array_set(x, at, p.scale * array_get(x, x->before.host, at));
    for (int i = 0; i < COUNT_OF(p.planted); i++)
        array_set(x, (cell){.row = (int64_t)(p.planted[i].place * (double)(n - 1))},
                  p.planted[i].value);
    const routine_outcome got = expect_prepared(&run);
    cr_expect(routine_is_right(&got), "that had a scale of %g, with %g at %g and %g at %g", p.scale,
              p.planted[0].value, p.planted[0].place, p.planted[1].value, p.planted[1].place);
}

static void expect_patterns(const routine *r, const pattern *patterns, int count)
{
    for (int i = 0; i < count && can_run(r); i++)
        for (int j = 0; j < COUNT_OF(lengths); j++)
            expect_pattern(r, patterns[i], lengths[j], (i + j) % 2);
}

static bool is_single(const routine *r)
{
    return value_bytes(r->type) == 4 * value_parts(r->type);
}

static void for_each_routine_that(routine_task does, void (*check)(const routine *r))
{
    for (int i = 0; i < routine_count; i++)
        if (routines[i].does == does)
            check(&routines[i]);
}

static void check_extreme_norms(const routine *r)
{
    const double max = is_single(r) ? FLT_MAX : DBL_MAX, min = is_single(r) ? FLT_MIN : DBL_MIN;
    const double tiny = 0x1p24 * min; /* random values at this scale are still normal */
    const pattern patterns[] = {
        {0},
        {.scale = max / 512},
        {max, {{0, max}, {1, -max}}}, /* the norm itself overflows */
        {0, {{0, 0.6 * max}, {1, -0.7 * max}}},
        {tiny, {{0.5, max / 2}}},
        {.scale = tiny},
        {tiny, {{1, 1}}},
        {1, {{0, min}, {1, -min}}},
        {1, {{0.5, -INFINITY}}},
        {max / 512, {{0, INFINITY}, {1, -INFINITY}}},
        {1, {{1, NAN}, {1, NAN}}},
        {min, {{0.5, NAN}}},
        {max / 512, {{0.5, NAN}}},
        {1, {{0, INFINITY}, {1, NAN}}},
        {1, {{0, NAN}, {1, INFINITY}}},
    };
    expect_patterns(r, patterns, COUNT_OF(patterns));
}

Test(routine_reductions, nrm2_neither_overflows_nor_underflows)
{
    for_each_routine_that(DOES_NRM2, check_extreme_norms);
}

static void check_subnormal_norms(const routine *r)
{
    const double least = is_single(r) ? FLT_TRUE_MIN : DBL_TRUE_MIN;
    const pattern patterns[] = {{0, {{0, 3 * least}, {1, -4 * least}}},
                                {.scale = 0x1p10 * least},
                                {.scale = 0x1p22 * least},
                                {.scale = 64 * (is_single(r) ? FLT_MIN : DBL_MIN)}};
    expect_patterns(r, patterns, COUNT_OF(patterns));
}

/* A Vulkan driver may flush them, so there the interpreter stands in. */
Test(routine_reductions, nrm2_keeps_subnormals)
{
    if (!is_ptx_target(caps_of(handle)->target)) {
        close_handle();
        REQUIRE(interpreter_create_handle(&(interpreter_options){.target = "sm_80"}, &handle));
    }
    for_each_routine_that(DOES_NRM2, check_subnormal_norms);
}

/* Wherever the routine changes its scale, some of these have values on both sides. */
static void check_every_exponent(const routine *r)
{
    const int most = is_single(r) ? FLT_MAX_EXP - 8 : DBL_MAX_EXP - 8;
    /* Below it a random value may be subnormal, and the test above has those. */
    const int least = (is_single(r) ? FLT_MIN_EXP : DBL_MIN_EXP) + 23;
    for (int exponent = least; exponent <= most && can_run(r); exponent += is_single(r) ? 2 : 4) {
        const double scale = ldexp(1, exponent);
        expect_pattern(r, (pattern){scale, {{0, 9 * scale}, {1, 3 * scale}}}, 9, false);
    }
}

Test(routine_reductions, nrm2_is_right_at_every_exponent)
{
    for_each_routine_that(DOES_NRM2, check_every_exponent);
}

static void check_places(const routine *r)
{
    const double best = r->does == DOES_IAMAX ? 5 : 0;
    const double near_max = 0.4 * (is_single(r) ? FLT_MAX : DBL_MAX);
    const pattern patterns[] = {
        {0},
        {1, {{1, best}, {0, 0.5}}},
        {1, {{0.2, -best}, {0.9, best}}},
        {1, {{0.5, best}, {0.5001, -best}}},
        {1, {{0, NAN}, {0.5, best}}},
        {1, {{0.5, NAN}, {0, 0.5}}},
        {1, {{0.2, NAN}, {0, INFINITY}}},
        {1, {{0.4, -INFINITY}, {0.7, INFINITY}}},
        {NAN, {{0, 1}, {0, 1}}},
        {NAN, {{0, 1}, {1, best}}},
        {INFINITY, {{0, INFINITY}, {1, NAN}}},
        {near_max, {{0, near_max}, {1, near_max}}},
    };
    expect_patterns(r, patterns, COUNT_OF(patterns));
}

Test(routine_reductions, the_first_tie_wins_and_only_a_leading_nan_counts)
{
    for_each_routine_that(DOES_IAMAX, check_places);
    for_each_routine_that(DOES_IAMIN, check_places);
}
