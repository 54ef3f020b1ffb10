/* Special values and aliased arguments, beside the reference BLAS. Where it has a number or an
 * infinity, so must we. A case has one special value and no other zero, so that neither the order
 * of a sum nor the reference's skipping of zeros decides the result. */
#include "tests/interpreter/interpreter.h"
#include "tests/support/routines/contract.h"
#include "tests/support/routines/fixture.h"
#include "tests/support/routines/netlib.h"
#include "tests/support/routines/run.h"
#include "tests/support/routines/signatures.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

static void find_netlib(void)
{
    if (!netlib_is_installed())
        cr_skip_test("the reference BLAS is not installed");
}

TestSuite(routine_netlib, .init = find_netlib, .fini = close_handle);

enum { ON_DEVICE, ON_PTX, PLACES };

static void open_place(int place)
{
    if (place == ON_DEVICE) {
        open_handle();
        return;
    }
    do_without_disk_cache();
    const interpreter_options options = {.target = "sm_90a", .compute_units = 4};
    REQUIRE(interpreter_create_handle(&options, &handle));
}

/* GEMM, as a routine. Its operands are square, and so are laid out as geam's. */

#define GEMM() \
    a->trans, a->transb, a->m, a->n, a->k, AT(ALPHA), STEPPED(A), STEPPED(B), AT(BETA), STEPPED(C)
#define QUOTE(...) #__VA_ARGS__
#define TEXT_OF(...) QUOTE(__VA_ARGS__)

static anyblasStatus_t call_gemm(anyblasHandle_t h, const call_arguments *a)
{
    return a->type == ANYBLAS_R_32F   ? anyblasSgemm(h, GEMM())
           : a->type == ANYBLAS_R_64F ? anyblasDgemm(h, GEMM())
           : a->type == ANYBLAS_C_32F ? anyblasCgemm(h, GEMM())
                                      : anyblasZgemm(h, GEMM());
}

static const routine gemms[] = {
    {"anyblasSgemm", call_gemm, NULL, TEXT_OF(GEMM()) ",", ANYBLAS_R_32F, DOES_GEAM, 0},
    {"anyblasDgemm", call_gemm, NULL, TEXT_OF(GEMM()) ",", ANYBLAS_R_64F, DOES_GEAM, 0},
    {"anyblasCgemm", call_gemm, NULL, TEXT_OF(GEMM()) ",", ANYBLAS_C_32F, DOES_GEAM, 0},
    {"anyblasZgemm", call_gemm, NULL, TEXT_OF(GEMM()) ",", ANYBLAS_C_64F, DOES_GEAM, 0},
};

/* Comparing */

/* One operand is passed in another's memory. */
typedef struct {
    role guest, host;
    int64_t n, offset, step; /* if n is not 0, these replace the case's for a vector */
} alias;

static call_arguments with_alias(call_arguments a, alias shared)
{
    if (!shared.guest)
        return a;
    a.address[shared.guest] = (char *)a.address[shared.host] + shared.offset * value_bytes(a.type);
    a.step[shared.guest] = shared.n ? shared.step : a.step[shared.host];
    a.n = shared.n ? shared.n : a.n;
    return a;
}

static bool works_by_element(const routine *r)
{
    return r->does <= DOES_SCAL;
}

static bool agrees(const routine *r, double got, double wanted, double bound)
{
    if (isnan(wanted))
        return isnan(got) || value_parts(r->type) == 2;
    if (wanted == 0 && works_by_element(r) && (value_parts(r->type) == 1 || r->does != DOES_SCAL))
        return got == 0 && !signbit(got) == !signbit(wanted);
    return got == wanted || fabs(got - wanted) <= bound;
}

static long double norm_of_finite(const array *x)
{
    long double norm = 0;
    for (cell at = BEFORE_FIRST_CELL; next_cell(x, &at);) {
        const long double size = cabsl(array_get_stored(x, x->before.host, at));
        norm = isfinite(size) ? hypotl(norm, size) : norm;
    }
    return norm;
}

/* A dot product may cancel, so its one result is no measure of its terms. Each side errs by about
 * sqrt(n) u |x| |y| at most, as Higham and Mary show. */
static double bound_dot(const routine_run *run, double epsilon)
{
    const array *x = &run->arrays[ROLE_X], *y = &run->arrays[ROLE_Y];
    return (double)(sqrtl(run->spec.n) * epsilon * norm_of_finite(x) * norm_of_finite(y));
}

/* Both sides round, so they may differ by a little of the largest result, or of the least number.
 */
static void expect_agreement(const routine_run *run, role which, const void *wanted,
                             const char *what)
{
    const array *x = &run->arrays[which];
    const routine *r = run->spec.routine;
    const anyblasDataType_t type = x->form.type;
    const int64_t parts = x->before.elements * value_parts(type);
    const bool is_wide = routine_needs_float64(r);
    const bool is_dot = r->does == DOES_DOT && which == output_of(&run->spec);
    double bound = is_dot ? bound_dot(run, is_wide ? DBL_EPSILON : FLT_EPSILON) : 0;
    for (int64_t i = 0; i < parts && type != ANYBLAS_R_32I; i++)
        if (isfinite(value_read(type, wanted, i)))
            bound = fmax(bound, fmax(ldexp(fabs(value_read(type, wanted, i)), is_wide ? -40 : -12),
                                     is_wide ? 0x1p-1066 : 0x1p-141));
    for (int64_t i = 0; i < parts; i++) {
        const double got = value_read(type, x->after, i), expected = value_read(type, wanted, i);
        if (agrees(r, got, expected, bound))
            continue;
        cr_expect_fail("%s: part %d of %s is %g, not %g: %s", what, (int)i, role_name(r, which),
                       got, expected, describe_routine(&run->spec, NULL).text);
        return;
    }
}

/* Takes a run that has been prepared, and releases it. */
static void compare(routine_run *run, alias shared, const char *what)
{
    REQUIRE(routine_send(handle, run));
    const call_arguments ours = with_alias(call_arguments_of(run), shared);
    REQUIRE(run->spec.routine->call(handle, &ours));
    REQUIRE(routine_fetch(run));

    call_arguments theirs = call_arguments_of(run);
    for (role which = ROLE_A; which < ROLE_WORKSPACE; which++) {
        const operand *x = &run->arrays[which].before;
        theirs.address[which] = x->host ? (char *)x->host + operand_bytes(x, x->first) : NULL;
    }
    theirs = with_alias(theirs, shared);
    netlib_call(run->spec.routine, &theirs);
    for (role which = ROLE_A; which < ROLE_WORKSPACE; which++)
        if (array_exists(&run->arrays[which]))
            expect_agreement(run, which, run->arrays[which].before.host, what);
    routine_release(handle, run);
}

static routine_case netlib_case(const routine *r, int64_t order, random_source *source)
{
    routine_case c = random_form(r, order, order, source);
    c.batch = 1;
    c.in_place = r->does == DOES_TRMM ? ROLE_B : ROLE_NONE;
    c.device_scalars = random_between(source, 0, 1);
    c.transb = (anyblasOperation_t)random_between(source, ANYBLAS_OP_N, ANYBLAS_OP_C);
    make_legal(&c);
    return c;
}

/* GEMM reads more than geam does, and an alias may make an input of copy's y. */
static routine_run prepare(const routine_case *c)
{
    routine_run run = routine_prepare(c);
    random_source source = random_start(3);
    for (role which = ROLE_B; which <= ROLE_Y; which++) {
        array *x = &run.arrays[which];
        if (array_exists(x) && (c->routine->does == DOES_GEAM || c->routine->does == DOES_COPY))
            for (cell at = BEFORE_FIRST_CELL; next_cell(x, &at);) {
                const float real = random_float(&source);
                array_set(x, at, complex_of(real, random_float(&source)));
            }
    }
    return run;
}

/* Special values */

static role random_operand(const routine_run *run, random_source *source)
{
    role which;
    do
        which = (role)random_between(source, ROLE_A, ROLE_Y);
    while (!array_exists(&run->arrays[which]));
    return which;
}

/* In one part of one element, which is on the diagonal about half of the time. */
static void plant(array *x, double special, random_source *source)
{
    const bool wants_diagonal =
        x->form.columns > 1 && !x->form.unit_diagonal && random_between(source, 0, 1);
    cell chosen = {0};
    int seen = 0;
    for (cell at = BEFORE_FIRST_CELL; next_cell(x, &at);)
        if ((!wants_diagonal || at.row == at.column) && random_between(source, 0, seen++) == 0)
            chosen = at;
    const double complex old = (double complex)array_get_stored(x, x->before.host, chosen);
    const bool is_imaginary = value_parts(x->form.type) == 2 && random_between(source, 0, 1);
    array_set(x, chosen,
              is_imaginary ? complex_of(creal(old), special) : complex_of(special, cimag(old)));
}

static void scale(array *x, double factor)
{
    for (cell at = BEFORE_FIRST_CELL; array_exists(x) && next_cell(x, &at);)
        array_set(x, at, array_get_stored(x, x->before.host, at) * (long double)factor);
}

/* Scales the result, by the operands that it is linear in. */
static void scale_problem(routine_run *run, int exponent)
{
    const routine_task does = run->spec.routine->does;
    const bool is_square = does == DOES_SYR || does == DOES_SYRK;
    const role output = output_of(&run->spec);
    const role factor = does == DOES_SYRK                    ? ROLE_A
                        : array_exists(&run->arrays[ROLE_X]) ? ROLE_X
                                                             : ROLE_B;
    scale(&run->arrays[factor], ldexp(1, is_square ? exponent / 2 : exponent));
    if (output != factor && output != ROLE_RESULT)
        scale(&run->arrays[output], ldexp(1, exponent));
}

/* One case in three is large enough to be cut into blocks. */
static int64_t random_order(const routine *r, random_source *source)
{
    static const int large[] = {5000, 260, 70};
    const bool is_large = random_between(source, 0, 2) == 0;
    return is_large ? large[level_of(r) - 1] : 5;
}

static void compare_specials(const routine *r, random_source *source)
{
    static const double specials[] = {INFINITY, -INFINITY, INFINITY, NAN, 0.0, -0.0};
    static const double scalars[] = {1, 1, 1, -1, 0, 2};
    for (int i = 0; i < COUNT_OF(specials) * (testing_in_full() ? 20 : 1); i++) {
        routine_case c = netlib_case(r, random_order(r, source), source);
        if (r->does != DOES_ROTM)
            c.alpha = scalars[random_between(source, 0, COUNT_OF(scalars) - 1)];
        c.beta = scalars[random_between(source, 0, COUNT_OF(scalars) - 1)];
        routine_run run = prepare(&c);
        const role which = random_operand(&run, source);
        plant(&run.arrays[which], specials[i % COUNT_OF(specials)], source);
        char what[64];
        snprintf(what, sizeof what, "%g in %s", specials[i % COUNT_OF(specials)],
                 role_name(r, which));
        compare(&run, (alias){0}, what);
    }
}

/* A Vulkan driver may flush subnormal numbers. */
static void compare_extremes(const routine *r, random_source *source)
{
    const bool is_wide = routine_needs_float64(r);
    const int exponents[] = {is_wide ? 1016 : 120, is_wide ? -1030 : -128};
    for (int i = 0; i < 1 + is_ptx_target(caps_of(handle)->target); i++) {
        const routine_case c = netlib_case(r, 5, source);
        routine_run run = prepare(&c);
        scale_problem(&run, exponents[i]);
        compare(&run, (alias){0}, i == 0 ? "huge values" : "subnormal values");
    }
}

SHARDED_TEST(routine_netlib, special_values, PLACES)
{
    open_place(part->index);
    random_source source = random_start(1);
    for (int i = 0; i < routine_count + COUNT_OF(gemms); i++) {
        const routine *r = i < routine_count ? &routines[i] : &gemms[i - routine_count];
        if (!netlib_find(r->name) || !can_run(r))
            continue;
        compare_specials(r, &source);
        compare_extremes(r, &source);
    }
}

/* The reference multiplies by an alpha of 1, so here it has no value to compare with. */
Test(routine_netlib, a_complex_alpha_of_1_leaves_the_finite_part_of_an_infinity)
{
    static const char *const names[] = {"anyblasCaxpy", "anyblasZscal", "anyblasCgeam",
                                        "anyblasZtrmm", "anyblasChemv"};
    open_handle();
    for (int i = 0; i < 2 * COUNT_OF(names); i++) {
        const routine *r = routine_named(names[i / 2]);
        if (!can_run(r))
            continue;
        const int64_t order = r->does == DOES_SYMV ? 200 : 2;
        routine_case c = plain_case(r, order, order);
        c.alpha = c.beta = 1;
        c.diag = ANYBLAS_DIAG_UNIT;
        c.device_scalars = i % 2;
        routine_run run = routine_prepare(&c);
        array *input = &run.arrays[routine_has_role(r, ROLE_X) ? ROLE_X : ROLE_B];
        array_set(input, (cell){0}, complex_of(INFINITY, 3));
        REQUIRE(routine_perform(handle, &run));
        const array *output = &run.arrays[output_of(&c)];
        const double complex got = (double complex)array_get(output, output->after, (cell){0});
        cr_expect(isinf(creal(got)) && isfinite(cimag(got)), "%s: (%g, %g)", r->name, creal(got),
                  cimag(got));
        routine_release(handle, &run);
    }
}

/* Rotations, whose arguments are all numbers in the host's memory */

typedef struct {
    const char *name;
    anyblasDataType_t part_type;
    int inputs; /* the parts that it reads, which fill its first arguments */
    int parts;  /* in each of those */
} rotation_maker;

enum { ROTATION_ARGUMENTS = 5, ROTATION_PARTS = 5 };
typedef double rotation_numbers[ROTATION_ARGUMENTS][ROTATION_PARTS];

static anyblasStatus_t make_rotation(const rotation_maker *m, void *const *x)
{
    const bool is_wide = m->part_type == ANYBLAS_R_64F;
    if (m->parts == 2)
        return is_wide ? anyblasZrotg(handle, x[0], x[1], x[2], x[3])
                       : anyblasCrotg(handle, x[0], x[1], x[2], x[3]);
    if (m->inputs == 2)
        return is_wide ? anyblasDrotg(handle, x[0], x[1], x[2], x[3])
                       : anyblasSrotg(handle, x[0], x[1], x[2], x[3]);
    return is_wide ? anyblasDrotmg(handle, x[0], x[1], x[2], x[3], x[4])
                   : anyblasSrotmg(handle, x[0], x[1], x[2], x[3], x[4]);
}

static void compare_rotation(const rotation_maker *m, const double *inputs)
{
    rotation_numbers ours = {{0}}, theirs;
    for (int i = 0; i < m->inputs; i++)
        value_write(m->part_type, ours[i / m->parts], i % m->parts, inputs[i]);
    memcpy(theirs, ours, sizeof ours);
    REQUIRE(make_rotation(m, (void *[]){ours[0], ours[1], ours[2], ours[3], ours[4]}));
    ((void (*)(void *, void *, void *, void *, void *))netlib_find(m->name))(
        theirs[0], theirs[1], theirs[2], theirs[3], theirs[4]);
    for (int i = 0; i < ROTATION_ARGUMENTS * ROTATION_PARTS; i++) {
        const double got = value_read(m->part_type, ours[i / ROTATION_PARTS], i % ROTATION_PARTS);
        const double wanted =
            value_read(m->part_type, theirs[i / ROTATION_PARTS], i % ROTATION_PARTS);
        cr_expect(isnan(wanted) || got == wanted || fabs(got - wanted) < 1e-5 * (1 + fabs(wanted)),
                  "%s of %g, %g, %g, %g: number %d is %g, not %g", m->name, inputs[0], inputs[1],
                  inputs[2], inputs[3], i, got, wanted);
    }
}

Test(routine_netlib, rotations_of_special_values)
{
    static const rotation_maker makers[] = {
        {"anyblasSrotg", ANYBLAS_R_32F, 2, 1},  {"anyblasDrotg", ANYBLAS_R_64F, 2, 1},
        {"anyblasCrotg", ANYBLAS_R_32F, 4, 2},  {"anyblasZrotg", ANYBLAS_R_64F, 4, 2},
        {"anyblasSrotmg", ANYBLAS_R_32F, 4, 1}, {"anyblasDrotmg", ANYBLAS_R_64F, 4, 1}};
    static const double specials[] = {INFINITY, -INFINITY, 0.0, -0.0};
    open_place(ON_PTX);
    for (const rotation_maker *m = makers; m < makers + COUNT_OF(makers); m++)
        for (int i = 0; i < m->inputs * COUNT_OF(specials) * 2; i++) {
            const int place = i % m->inputs;
            double inputs[] = {3, 4, 5, -7};
            for (int other = 0; other < m->inputs && i >= m->inputs * COUNT_OF(specials); other++)
                inputs[other] = 0;
            inputs[place] = specials[i / m->inputs % COUNT_OF(specials)];
            /* The reference's rotmg would rescale an infinite weight for ever. */
            if (!(strstr(m->name, "rotmg") && place < 2 && isinf(inputs[place])))
                compare_rotation(m, inputs);
        }
}

/* Aliases */

/* With increments of 1 the reference's compiler reorders its loops. */
SHARDED_TEST(routine_netlib, vectors_that_meet, PLACES)
{
    enum { LENGTH = 2600, N = LENGTH / 2 };
    static const alias aliases[] = {
        {ROLE_Y, ROLE_X, N, 0, 2},  {ROLE_Y, ROLE_X, N, 2, 2},  {ROLE_X, ROLE_Y, N, 2, 2},
        {ROLE_Y, ROLE_X, N, 0, -2}, {ROLE_X, ROLE_Y, N, 0, 4},  {ROLE_Y, ROLE_X, N, 2 * (N - 1), 0},
        {ROLE_Y, ROLE_X, N, 14, 0}, {ROLE_X, ROLE_Y, N, 14, 0}, {ROLE_Y, ROLE_X, N, 2 * N, 0},
    };
    open_place(part->index);
    for (const routine *r = routines; r < routines + routine_count; r++) {
        if (level_of(r) > 1 || !routine_has_role(r, ROLE_Y) || !netlib_find(r->name) || !can_run(r))
            continue;
        for (int i = 0; i < COUNT_OF(aliases); i++) {
            routine_case c = plain_case(r, LENGTH, LENGTH);
            c.incx = c.incy = 2;
            c.alpha = r->does == DOES_ROTM ? -1 : 0.6; /* no value grows without end */
            routine_run run = prepare(&c);
            char what[32];
            snprintf(what, sizeof what, "alias %d", i);
            compare(&run, aliases[i], what);
        }
    }
}

/* The reference reads each column of A before it writes it in just these forms. */
SHARDED_TEST(routine_netlib, trmm_of_a_matrix_by_its_own_triangle, PLACES)
{
    open_place(part->index);
    random_source source = random_start(2);
    const int64_t orders[] = {20, part->index == ON_DEVICE ? 300 : 70};
    for (const routine *r = routines; r < routines + routine_count; r++)
        for (int form = 0; form < 6 && r->does == DOES_TRMM && can_run(r); form++) {
            routine_case c = netlib_case(r, orders[form > 0], &source);
            c.side = ANYBLAS_SIDE_RIGHT;
            c.uplo = form % 2 ? ANYBLAS_FILL_MODE_UPPER : ANYBLAS_FILL_MODE_LOWER;
            c.trans = random_between(&source, 0, 1) ? ANYBLAS_OP_T : ANYBLAS_OP_C;
            c.workspace = (workspace_choice)(form / 2);
            routine_run run = prepare(&c);
            compare(&run, (alias){ROLE_A, .host = ROLE_B}, "A is B");
        }
}

/* Where the array has no element of A, it needs values for the guest. */
static routine_run prepare_whole_a(const routine_case *c)
{
    routine_run run = prepare(c);
    array whole = run.arrays[ROLE_A];
    whole.form.below = whole.form.above = whole.form.rows - 1;
    whole.form.unit_diagonal = false;
    for (cell at = BEFORE_FIRST_CELL; next_cell(&whole, &at);)
        if (isnan(creall(array_get_stored(&whole, whole.before.host, at))))
            array_set(&whole, at, (number)(1 + at.column % 7));
    return run;
}

SHARDED_TEST(routine_netlib, one_row_of_the_triangles_own_array, PLACES)
{
    open_place(part->index);
    const int64_t orders[] = {1, 4, 70, 150};
    for (const routine *r = routines; r < routines + routine_count; r++) {
        const bool is_vector = r->does == DOES_TRMV || r->does == DOES_TRSV;
        if ((r->does != DOES_TRMM && !is_vector) || !can_run(r))
            continue;
        for (int i = 0; i < COUNT_OF(orders); i++) {
            const int64_t n = orders[i];
            routine_case c = plain_case(r, n, n);
            c.uplo = ANYBLAS_FILL_MODE_UPPER;
            c.side = ANYBLAS_SIDE_RIGHT;
            c.trans = is_vector ? ANYBLAS_OP_N : ANYBLAS_OP_T;
            c.diag = is_vector ? ANYBLAS_DIAG_UNIT : ANYBLAS_DIAG_NON_UNIT;
            c.in_place = is_vector ? ROLE_NONE : ROLE_B;
            c.workspace = (workspace_choice)(i % 2);
            routine_run run = prepare_whole_a(&c);
            const array *a = &run.arrays[ROLE_A];
            if (a->form.storage != STORED_WHOLE) {
                routine_release(handle, &run);
            } else if (is_vector) {
                compare(&run, (alias){ROLE_X, ROLE_A, n, n - 1, array_step(a)}, "x is unread");
            } else {
                run.spec.m = 1;
                compare(&run, (alias){ROLE_A, .host = ROLE_B}, "B is A's first row");
            }
        }
    }
}

/* The reference reads each element of a row, or of the last column, before it writes it. */
SHARDED_TEST(routine_netlib, rank_updates_from_their_own_matrix, PLACES)
{
    enum { N = 150 };
    open_place(part->index);
    for (const routine *r = routines; r < routines + routine_count; r++) {
        if (r->does < DOES_GER || r->does > DOES_SYR2 || !netlib_find(r->name) || !can_run(r))
            continue;
        routine_case c = plain_case(r, N, N);
        c.uplo = ANYBLAS_FILL_MODE_UPPER;
        routine_run run = prepare(&c);
        const array *a = &run.arrays[ROLE_A];
        const int64_t ld = array_step(a);
        const int64_t last = (N - 1) * (a->form.storage == STORED_PACKED ? N : 2 * ld) / 2;
        compare(&run, (alias){ROLE_X, ROLE_A, N, last, 1}, "x is the last column");
        for (int row = 0; row < N && r->does == DOES_GER; row += N - 1) {
            c.workspace = row ? WORKSPACE_EMPTY : WORKSPACE_16_KIB;
            run = prepare(&c);
            compare(&run, (alias){ROLE_Y, ROLE_A, N, row, ld}, "y is a row");
        }
    }
}
