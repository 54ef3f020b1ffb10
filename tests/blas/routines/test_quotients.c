/* The solves' quotients, on diagonal matrices, through both kernels that divide. */
#include "tests/interpreter/interpreter.h"
#include "tests/support/routines/contract.h"
#include "tests/support/routines/fixture.h"
#include "tests/support/routines/run.h"

#include <float.h>
#include <math.h>

TestSuite(routine_quotients, .fini = close_handle);

enum { ORDER = 70, COLUMNS = 3 };

static const char *const solves[] = {"anyblasStbsv", "anyblasDtrsv",       "anyblasCtpsv",
                                     "anyblasZtrsv", "anyblasStrsm",       "anyblasDtrsm",
                                     "anyblasCtrsm", "anyblasZtrsmBatched"};

/* The device; then PTX's arithmetic, which has subnormal numbers; then a GPU's through Vulkan. */
enum { ON_DEVICE, ON_PTX, ON_GLSL, PLACES };

static void open_place(int place)
{
    if (place == ON_DEVICE) {
        open_handle();
        return;
    }
    do_without_disk_cache();
    const interpreter_options options = {.target = place == ON_PTX ? "sm_80" : "amd-rdna2"};
    REQUIRE(interpreter_create_handle(&options, &handle));
}

typedef struct {
    double complex top, bottom, quotient;
} division;

static void expect_divisions(const routine *r, const division *all, int count)
{
    routine_case c = plain_case(r, count, r->does == DOES_TRSV ? count : COLUMNS);
    c.alpha = 1;
    routine_run run = routine_prepare(&c);
    array *a = &run.arrays[ROLE_A], *x = &run.arrays[output_of(&c)];
    for (cell at = BEFORE_FIRST_CELL; next_cell(a, &at);)
        array_set(a, at, at.row == at.column ? all[at.row].bottom : 0);
    for (cell at = BEFORE_FIRST_CELL; next_cell(x, &at);)
        array_set(x, at, all[at.row].top);
    REQUIRE(routine_perform(handle, &run));
    for (cell at = BEFORE_FIRST_CELL; next_cell(x, &at);) {
        const division *d = &all[at.row];
        const double complex got = (double complex)array_get(x, x->after, at);
        cr_expect(got == d->quotient, "%s: (%a, %a) / (%a, %a) is (%a, %a)", r->name, creal(d->top),
                  cimag(d->top), creal(d->bottom), cimag(d->bottom), creal(got), cimag(got));
    }
    routine_release(handle, &run);
}

static bool is_complex(const routine *r)
{
    return value_parts(r->type) == 2;
}

static double rounded(const routine *r, double x)
{
    return routine_needs_float64(r) ? x : (float)x;
}

static double random_real(const routine *r, random_source *source)
{
    const double high = random_float(source);
    const double x = high + 0x1p-29 * random_float(source);
    return rounded(r, ldexp(x, random_between(source, -40, 40)));
}

/* A quotient of floats may be rounded twice, since a double has more than twice their bits. */
static division by_real(const routine *r, random_source *source)
{
    const double bottom = random_real(r, source), real = random_real(r, source);
    const double imaginary = is_complex(r) ? random_real(r, source) : 0;
    return (division){complex_of(real, imaginary), bottom,
                      complex_of(rounded(r, real / bottom), rounded(r, imaginary / bottom))};
}

static double complex random_whole(const routine *r, int bits, random_source *source)
{
    const int real = random_between(source, 1, 1 << bits);
    return complex_of(real, is_complex(r) ? random_between(source, -(1 << bits), 1 << bits) : 0);
}

/* Its parts are whole multiples of 2^exponent, and fit the type. */
static division exact(const routine *r, int exponent, int quotient_exponent, random_source *source)
{
    const int bits = routine_needs_float64(r) ? 30 : 22;
    const int quotient_bits = random_between(source, 0, bits);
    const double complex quotient =
        random_whole(r, quotient_bits, source) * ldexp(1, quotient_exponent);
    const double complex bottom =
        random_whole(r, bits - quotient_bits, source) * ldexp(1, exponent - quotient_exponent);
    return (division){quotient * bottom, bottom, quotient};
}

SHARDED_TEST(routine_quotients, are_correctly_rounded_or_exact, PLACES)
{
    open_place(part->index);
    random_source source = random_start(1);
    for (int i = 0; i < COUNT_OF(solves); i++) {
        const routine *r = routine_named(solves[i]);
        if (!can_run(r))
            continue;
        division all[3 * ORDER] = {{49, 49, 1}, {41, 41, 1}};
        for (int row = 2; row < COUNT_OF(all); row++)
            all[row] = row % 2 ? by_real(r, &source) : exact(r, row % 50, 0, &source);
        if (is_complex(r)) {
            const double complex z = by_real(r, &source).top;
            all[2] = (division){z, z, 1};
            all[3] = (division){z * I, z, I};
        }
        expect_divisions(r, all, COUNT_OF(all));
    }
}

/* A Vulkan driver may flush subnormal numbers. */
SHARDED_TEST(routine_quotients, reach_the_ends_of_the_range, PLACES)
{
    open_place(part->index);
    random_source source = random_start(2);
    for (int i = 0; i < COUNT_OF(solves); i++) {
        const routine *r = routine_named(solves[i]);
        if (!can_run(r))
            continue;
        const bool is_wide = routine_needs_float64(r);
        const int most = is_wide ? 1023 - 31 : 127 - 23;
        const int least = is_ptx_target(caps_of(handle)->target) ? (is_wide ? -1074 : -149)
                                                                 : (is_wide ? -1022 : -126);
        const int exponents[][2] = {
            {least, 0}, {least, least}, {most, 0}, {most, most}, {0, -most}};
        division all[ORDER] = {{is_complex(r) ? 1 + 2 * I : 1, INFINITY, 0}};
        for (int row = 1; row < ORDER; row++) {
            const int *pair = exponents[row % COUNT_OF(exponents)];
            all[row] = exact(r, pair[0], pair[1], &source);
        }
        if (is_complex(r))
            all[1] = (division){1 + 2 * I, complex_of(3, -INFINITY), 0};
        expect_divisions(r, all, ORDER);
        const double tiny = ldexp(1, least);
        if (is_ptx_target(caps_of(handle)->target))
            expect_divisions(r, &(division){tiny, 1.875, tiny}, 1);
        const double imaginary = is_complex(r) ? 3 : 0;
        const double complex lopsided = complex_of(ldexp(1, most), ldexp(imaginary, most / 2));
        expect_divisions(r, &(division){4 * lopsided, lopsided, 4}, 1);
        const division endless = {complex_of(INFINITY, 2 * imaginary), 2,
                                  complex_of(INFINITY, imaginary)};
        expect_divisions(r, &endless, 1);
    }
}

/* Alone in its call, so that no other row sends the kernel down its careful path. */
SHARDED_TEST(routine_quotients, may_be_the_least_normal_number, PLACES)
{
    open_place(part->index);
    random_source source = random_start(3);
    for (int i = 0; i < COUNT_OF(solves); i++) {
        const routine *r = routine_named(solves[i]);
        const double least = routine_needs_float64(r) ? DBL_MIN : FLT_MIN;
        for (int round = 0; round < 12 && can_run(r); round++) {
            const double complex bottom = random_whole(r, 22, &source);
            const double complex quotient = round % 2 && is_complex(r) ? least * I : least;
            expect_divisions(r, &(division){quotient * bottom, bottom, quotient}, 1);
        }
    }
}

/* Scaled with its divisor, the dividend overflows. No row follows the last of a panel to show it.
 */
SHARDED_TEST(routine_quotients, stay_finite_in_any_row, PLACES)
{
    enum { ROWS = 8 };
    open_place(part->index);
    for (int i = 0; i < COUNT_OF(solves); i++) {
        const routine *r = routine_named(solves[i]);
        const double huge = routine_needs_float64(r) ? 0x1p1023 : 0x1p127;
        for (int place = 0; place < ROWS && can_run(r); place++) {
            division all[ROWS];
            for (int row = 0; row < ROWS; row++)
                all[row] = (division){3, 0.75, 4};
            all[place] = (division){1.125 * huge, 0.75, 1.5 * huge};
            expect_divisions(r, all, ROWS);
        }
    }
}
