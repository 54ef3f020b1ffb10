/* Calls that the routines must refuse. The checks are the same on every device, so these use the
 * interpreter, which opens at once. */
#include "tests/interpreter/interpreter.h"
#include "tests/support/routines/contract.h"
#include "tests/support/routines/fixture.h"
#include "tests/support/routines/run.h"

static void open_target(const char *target)
{
    do_without_disk_cache();
    REQUIRE(interpreter_create_handle(&(interpreter_options){.target = target}, &handle));
}

TestSuite(routine_arguments, .fini = close_handle);

/* A sound call, of which each check spoils a copy. */
typedef struct {
    const routine *routine;
    const routine_run *run;
    call_arguments sound;
} subject;

static void expect_status(const subject *s, const call_arguments *a, anyblasStatus_t expected,
                          const char *word)
{
    forget_last_error();
    const anyblasStatus_t status = s->routine->call(handle, a);
    expect_refusal(status, expected, word, s->routine->name, __FILE__, __LINE__);
    expect_refusal(status, expected, s->routine->name, s->routine->name, __FILE__, __LINE__);
}

#define EXPECT_BLAMED(s, word, change)                                \
    do {                                                              \
        call_arguments a = (s)->sound;                                \
        change;                                                       \
        expect_status((s), &a, ANYBLAS_STATUS_INVALID_VALUE, (word)); \
    } while (0)

#define EXPECT_FIELD_BLAMED(s, field, value)             \
    do {                                                 \
        if (routine_takes((s)->routine, #field))         \
            EXPECT_BLAMED(s, #field, a.field = (value)); \
    } while (0)

/* All sizes differ, so that a check against the wrong one shows. */
static void check_routine(const routine *r, void (*check)(const subject *s), int form)
{
    routine_case c = plain_case(r, form & 1 ? 5 : 7, 6);
    c.k = form & 1 ? 8 : 4;
    c.kl = 1;
    c.batch = 2;
    c.side = form & 2 ? ANYBLAS_SIDE_RIGHT : ANYBLAS_SIDE_LEFT;
    c.trans = c.transb = form & 2 ? ANYBLAS_OP_T : ANYBLAS_OP_N;
    make_legal(&c);
    routine_run run = routine_prepare(&c);
    REQUIRE(routine_send(handle, &run));
    check(&(subject){r, &run, call_arguments_of(&run)});
    REQUIRE(routine_fetch(&run));
    for (role which = ROLE_A; which < ROLES; which++)
        if (array_exists(&run.arrays[which]) && array_count_changed_bytes(&run.arrays[which]))
            cr_expect_fail("a refused %s changed %s", r->name, role_name(r, which));
    routine_release(handle, &run);
}

static void check_every_routine(void (*check)(const subject *s), int forms)
{
    open_target("sm_80");
    for (int i = 0; i < routine_count; i++)
        for (int form = 0; form < forms; form++)
            check_routine(&routines[i], check, form);
}

static void check_null_handle(const subject *s)
{
    EXPECT_REFUSAL(s->routine->call(NULL, &s->sound), ANYBLAS_STATUS_NOT_INITIALIZED,
                   s->routine->name);
}

Test(routine_arguments, a_null_handle_is_refused)
{
    check_every_routine(check_null_handle, 1);
}

static void check_enums(const subject *s)
{
    const routine *r = s->routine;
    for (int past = 0; past < 2; past++) {
        EXPECT_FIELD_BLAMED(s, side, (anyblasSideMode_t)(past ? 2 : -1));
        EXPECT_FIELD_BLAMED(s, uplo, (anyblasFillMode_t)(past ? 2 : -1));
        EXPECT_FIELD_BLAMED(s, diag, (anyblasDiagType_t)(past ? 2 : -1));
        EXPECT_FIELD_BLAMED(s, transb, (anyblasOperation_t)(past ? 3 : -1));
        if (routine_takes(r, "trans"))
            EXPECT_BLAMED(s, r->does == DOES_GEAM ? "transa" : "trans",
                          a.trans = (anyblasOperation_t)(past ? 3 : -1));
    }
    if ((r->does == DOES_SYRK || r->does == DOES_SYR2K) && value_parts(r->type) == 2)
        EXPECT_FIELD_BLAMED(s, trans, r->traits & CONJUGATES ? ANYBLAS_OP_T : ANYBLAS_OP_C);
}

Test(routine_arguments, unknown_enums_are_refused)
{
    check_every_routine(check_enums, 1);
}

static void check_sizes(const subject *s)
{
    if (level_of(s->routine) == 1)
        return;
    EXPECT_FIELD_BLAMED(s, m, -1);
    EXPECT_FIELD_BLAMED(s, n, -1);
    EXPECT_FIELD_BLAMED(s, k, -1);
    EXPECT_FIELD_BLAMED(s, kl, -1);
    EXPECT_FIELD_BLAMED(s, ku, -1);
    EXPECT_FIELD_BLAMED(s, batchCount, -1);
    EXPECT_FIELD_BLAMED(s, n, INT64_MIN);
}

Test(routine_arguments, negative_sizes_are_refused)
{
    check_every_routine(check_sizes, 1);
}

static bool takes_step(const routine *r, role which)
{
    return routine_has_role(r, which) && !(which == ROLE_A && r->traits & IS_PACKED);
}

/* The sound call's matrices are tight. Checks come before the return of an empty call. */
static void check_steps(const subject *s)
{
    static const char *const names[] = {NULL, "lda", "ldb", "ldc", "incx", "incy"};
    for (role which = ROLE_A; which <= ROLE_Y; which++) {
        if (!takes_step(s->routine, which) || (which >= ROLE_X && level_of(s->routine) != 2))
            continue;
        EXPECT_BLAMED(s, names[which], a.step[which]--);
        EXPECT_BLAMED(s, names[which], a.step[which] = a.m = a.n = a.k = 0);
    }
}

Test(routine_arguments, short_leading_dimensions_and_zero_increments_are_refused)
{
    check_every_routine(check_steps, 4);
}

static void check_pointers(const subject *s)
{
    for (role which = ROLE_A; which <= ROLE_RESULT; which++)
        if (routine_has_role(s->routine, which))
            EXPECT_BLAMED(s, role_name(s->routine, which), a.address[which] = NULL);
}

Test(routine_arguments, null_pointers_are_refused)
{
    check_every_routine(check_pointers, 1);
}

static void check_overflow(const subject *s)
{
    const routine *r = s->routine;
    const int64_t huge = INT64_C(1) << 62;
    for (role which = ROLE_A; which <= ROLE_Y; which++) {
        if (takes_step(r, which))
            EXPECT_BLAMED(s, "overflows", a.step[which] = huge);
        if (routine_has_role(r, which) && r->traits & IS_STRIDED)
            EXPECT_BLAMED(s, "overflows", a.stride[which] = -huge);
    }
    if (routine_has_role(r, ROLE_Y))
        EXPECT_BLAMED(s, "overflows", a.step[ROLE_Y] = INT64_MIN);
    if (r->traits & IS_PACKED)
        EXPECT_BLAMED(s, "overflows", a.n = INT64_C(1) << 32);
    if (r->traits & IS_BANDED)
        EXPECT_BLAMED(s, "", a.k = a.kl = a.ku = INT64_MAX);
    EXPECT_BLAMED(s, "", a.n = INT64_MAX);
}

Test(routine_arguments, sizes_that_overflow_are_refused)
{
    check_every_routine(check_overflow, 1);
}

static void check_narrow_place(const subject *s)
{
    const routine *r = s->routine;
    if ((r->does == DOES_IAMAX || r->does == DOES_IAMIN) && !(r->traits & HAS_WIDE_RESULT))
        EXPECT_FIELD_BLAMED(s, n, INT64_C(1) << 31);
}

Test(routine_arguments, a_place_that_an_int_cannot_hold_is_refused)
{
    check_every_routine(check_narrow_place, 1);
}

static void check_unsupported(const subject *s)
{
    expect_status(s, &s->sound, ANYBLAS_STATUS_NOT_SUPPORTED, "");
}

Test(routine_arguments, f64_needs_a_device_that_has_it)
{
    open_target("intel-arc");
    for (int i = 0; i < routine_count; i++)
        if (routine_needs_float64(&routines[i]))
            check_routine(&routines[i], check_unsupported, 0);
}

static bool is_dot_combination(anyblasDataType_t x, anyblasDataType_t y, anyblasDataType_t result,
                               anyblasDataType_t execution)
{
    if (x != y || x == ANYBLAS_R_8I || x == ANYBLAS_R_32I)
        return false;
    if (x == ANYBLAS_R_32F && result == ANYBLAS_R_64F)
        return execution == result;
    return result == x && execution == (value_bytes(x) == 2 ? ANYBLAS_R_32F : x);
}

Test(routine_arguments, dot_ex_takes_only_the_listed_types)
{
    static const anyblasDataType_t types[] = {ANYBLAS_R_32F, ANYBLAS_R_64F, ANYBLAS_R_16F,
                                              ANYBLAS_R_8I,  ANYBLAS_C_32F, ANYBLAS_C_64F,
                                              ANYBLAS_R_32I, ANYBLAS_R_16BF};
    open_target("sm_80");
    for (int i = 0; i < 8 * 8 * 8 * 8; i++) {
        const anyblasDataType_t x = types[i % 8], y = types[i / 8 % 8], result = types[i / 64 % 8],
                                execution = types[i / 512];
        const anyblasStatus_t expected = is_dot_combination(x, y, result, execution)
                                             ? ANYBLAS_STATUS_SUCCESS
                                             : ANYBLAS_STATUS_NOT_SUPPORTED;
        anyblasDoubleComplex room;
        if (anyblasDotEx(handle, 0, NULL, x, 1, NULL, y, 1, &room, result, execution) != expected ||
            anyblasDotcEx(handle, 0, NULL, x, 1, NULL, y, 1, &room, result, execution) != expected)
            cr_expect_fail("types %d, %d, %d and %d must give %s", x, y, result, execution,
                           anyblasGetStatusName(expected));
    }
}
