/* Every routine through the stand-in, in both widths: its results are within their error bounds,
 * and its statuses are the native API's and, on a CUDA device, real cuBLAS's. */
#include "tests/compat/libraries.h"
#include "tests/support/gemm/common_cases.h"
#include "tests/support/routines/contract.h"
#include "tests/support/routines/run.h"
#include "tests/support/routines/sample.h"

#include <stdio.h>
#include <stdlib.h>

COMPAT_SUITE(differential);

static routine_outcome run_through(const library *from, const routine_case *c, bool is_wide)
{
    routine_run run = routine_prepare(c);
    REQUIRE(routine_send(handle, &run));
    const call_arguments a = call_arguments_of(&run);
    const anyblasStatus_t status = call_routine(from, c, is_wide, &a);
    REQUIRE(routine_fetch(&run));
    routine_outcome got = routine_judge(&run);
    got.status = status;
    routine_release(handle, &run);
    return got;
}

enum { SHARDS = 2 };

/* Elsewhere the native tests have the depth, and it is enough to see each argument arrive. */
static void add_cases(case_list *cases, routine_family family)
{
    if (nvidias.handle || testing_in_full())
        add_sampled_cases(cases, family, SCALE_CPU, false);
    for (int i = 0; i < 2 * family.count; i++) {
        random_source source = random_start((uint64_t)(family.members - routines + i / 2));
        routine_case c = random_form(&family.members[i / 2], 7, 5, &source);
        c.kl = 1;
        c.incy = -2;
        add_case(cases, c);
    }
}

SHARDED_TEST(differential, routines_are_right, SHARDS)
{
    case_list cases = {0};
    for (int i = part->index; i < count_families(); i += SHARDS)
        add_cases(&cases, family_at(i));
    for (int i = 0; i < cases.count; i++) {
        const routine_case *c = &cases.items[i];
        if (!device_can_run(handle, c->routine))
            continue;
        const routine_outcome got = run_through(&ours, c, i % 2);
        cr_expect(routine_is_right(&got), "%s", describe_routine(c, &got).text);
        /* cuBLAS lacks the BLAS's dsdot. */
        if (nvidias.handle &&
            !(c->routine->does == DOES_DOT && c->routine->traits & HAS_WIDE_RESULT))
            cr_expect_eq(run_through(&nvidias, c, i % 2).status, got.status, "cuBLAS differs: %s",
                         describe_routine(c, NULL).text);
    }
    free(cases.items);
}

/* Null pointers are left out, since cuBLAS may follow them. Returns the mistake, or NULL. */
static const char *spoil(const routine *r, call_arguments *a, int turn)
{
    int64_t *const sizes[] = {&a->m, &a->n, &a->k, &a->kl, &a->ku, &a->batchCount};
    static const char *const names[] = {"m",          "n",    "k",    "kl",    "ku",
                                        "batchCount", "side", "uplo", "trans", "diag"};
    if (turn >= COUNT_OF(names)) {
        const role which = (role)(ROLE_A + turn - COUNT_OF(names));
        a->step[which] = which <= ROLE_C ? a->step[which] - 1 : 0;
        return routine_has_role(r, which) && level_of(r) > 1 ? role_name(r, which) : NULL;
    }
    if (turn < COUNT_OF(sizes))
        *sizes[turn] = -1;
    a->side = turn == 6 ? (anyblasSideMode_t)7 : a->side;
    a->uplo = turn == 7 ? (anyblasFillMode_t)7 : a->uplo;
    a->trans = turn == 8 ? (anyblasOperation_t)7 : a->trans;
    a->diag = turn == 9 ? (anyblasDiagType_t)7 : a->diag;
    return routine_takes(r, names[turn]) ? names[turn] : NULL;
}

static void compare_refusals(const library *other)
{
    enum { MISTAKES = 15 };
    int refused = 0;
    for (const routine *r = routines; r < routines + routine_count; r++) {
        const routine_case c = plain_case(r, 7, 5);
        routine_run run = routine_prepare(&c);
        REQUIRE(routine_send(handle, &run));
        /* cuBLAS 13.1 launches gemv whatever its arguments are. */
        const bool is_checked =
            level_of(r) > 1 && !(other && r->does == DOES_GEMV && !(r->traits & IS_BANDED));
        for (int turn = 0; turn < MISTAKES && is_checked; turn++) {
            call_arguments a = call_arguments_of(&run);
            const char *mistake = spoil(r, &a, turn);
            if (!mistake || (r->traits & IS_PACKED && turn == 10))
                continue;
            const anyblasStatus_t got = call_routine(&ours, &c, turn % 2, &a);
            const anyblasStatus_t expected =
                other ? call_routine(other, &c, turn % 2, &a) : r->call(handle, &a);
            cr_expect_eq(got, expected, "%s with a bad %s: %d, not %d", r->name, mistake, got,
                         expected);
            refused += got == ANYBLAS_STATUS_INVALID_VALUE;
        }
        routine_release(handle, &run);
    }
    cr_expect_gt(refused, routine_count);
}

Test(differential, refusals_are_the_native_ones)
{
    compare_refusals(NULL);
}

Test(differential, refusals_are_nvidias)
{
    require_nvidias_handle();
    compare_refusals(&nvidias);
}

/* Within a few units in the last place, which another order of operations allows. */
static void expect_rotations_alike(const library *other, double scale)
{
    double ours_says[9], expected[9];
    for (int turn = 0; turn < 2; turn++) {
        double *x = turn ? expected : ours_says;
        memcpy(x, (double[9]){3 * scale, -4, 2, 5}, sizeof expected);
        const library *from = turn ? other : &ours;
        REQUIRE(from ? CALL(from, cublasDrotmg_v2, from->handle, x, x + 2, x + 3, x + 1, x + 4)
                     : anyblasDrotmg(handle, x, x + 2, x + 3, x + 1, x + 4));
        REQUIRE(from ? CALL(from, cublasDrotg_v2, from->handle, x, x + 1, x + 2, x + 3)
                     : anyblasDrotg(handle, x, x + 1, x + 2, x + 3));
    }
    cr_expect_neq(ours_says[2], 2);
    for (int i = 0; i < 5; i++)
        cr_expect_float_eq(ours_says[i], expected[i], 0x1p-48 * (1 + expected[i] * expected[i]),
                           "%d", i);
}

Test(differential, rotations_agree)
{
    if (!device_has_type(CASE_F64))
        cr_skip_test("the device has no f64");
    expect_rotations_alike(nvidias.handle ? &nvidias : NULL, 1);
    expect_rotations_alike(nvidias.handle ? &nvidias : NULL, 100);
}

static void compare_gemm(gemm_case c, bool is_wide)
{
    gemm_run run;
    value_room scalars;
    REQUIRE(gemm_prepare(handle, &c, &run));
    anyblasGemmDescriptor_t x = gemm_arguments_of(&run, &scalars);
    const library *const both[] = {&ours, &nvidias};
    for (int i = 0; i < 2 && both[i]->handle; i++) {
        const library *from = both[i];
        REQUIRE(CALL(from, cublasSetPointerMode_v2, from->handle, c.device_scalars));
        const anyblasStatus_t status = call_gemm(from, c.routine, case_letter(&c), is_wide, &x);
        cr_expect_eq(status, ANYBLAS_STATUS_SUCCESS, "%s gives %d: %s", i ? "cuBLAS" : "ours",
                     status, describe_gemm(&c, NULL).text);
        if (from == &ours)
            expect_result(&run);
        anyblasGemmDescriptor_t bad = x;
        *(is_wide ? &bad.ldc : &bad.k) = -1;
        cr_expect_eq(call_gemm(from, c.routine, case_letter(&c), is_wide, &bad),
                     ANYBLAS_STATUS_INVALID_VALUE);
    }
    gemm_release(&run);
}

Test(differential, gemms_are_right)
{
    static const case_type types[] = {
        CASE_F32, CASE_F64, CASE_C32, CASE_C64, CASE_F16_HALF_SCALARS, CASE_BF16_TO_F32, CASE_I8};
    enum { FORMS = 3, WIDTHS = 2 };
    for (int i = 0; i < COUNT_OF(types) * FORMS * WIDTHS; i++) {
        gemm_case c = {types[i / FORMS / WIDTHS],
                       (gemm_routine)(i % FORMS),
                       .transa = ANYBLAS_OP_T,
                       .m = 12,
                       .n = 8,
                       .k = 16,
                       .alpha = 2,
                       .beta = -1,
                       .b = {.padding = 16}};
        c.batch = c.routine == GEMM_SINGLE ? 0 : 3;
        c.device_scalars = i % 5 == 0;
        if (device_has_type(c.type))
            compare_gemm(c, i % WIDTHS);
    }
}

Test(differential, the_other_forms_of_gemm_are_right)
{
    static const struct {
        const char *name;
        case_type type;
    } forms[] = {
        {"cublasSgemmEx", CASE_BF16}, {"cublasCgemmEx_64", CASE_C32}, {"cublasCgemm3m", CASE_C32}};
    for (int i = 0; i < COUNT_OF(forms); i++) {
        gemm_run run;
        value_room scalars;
        const gemm_case c = {forms[i].type, .m = 12, .n = 8, .k = 16, .alpha = 2, .beta = -1};
        REQUIRE(gemm_prepare(handle, &c, &run));
        const anyblasGemmDescriptor_t x = gemm_arguments_of(&run, &scalars);
        any_routine *gemm = function_of(&ours, forms[i].name);
        REQUIRE(strstr(forms[i].name, "Ex")
                    ? gemm(ours.handle, x.transa, x.transb, x.m, x.n, x.k, x.alpha, x.A, x.Atype,
                           x.lda, x.B, x.Btype, x.ldb, x.beta, x.C, x.Ctype, x.ldc)
                    : gemm(ours.handle, x.transa, x.transb, x.m, x.n, x.k, x.alpha, x.A, x.lda, x.B,
                           x.ldb, x.beta, x.C, x.ldc));
        expect_result(&run);
        gemm_release(&run);
    }
}

/* Two groups share out one batch, so a misread array of int shows. */
Test(differential, grouped_gemm_takes_arrays_of_int)
{
    gemm_run run;
    value_room scalars;
    const gemm_case c = {.routine = GEMM_POINTERS, .m = 5, .n = 6, .k = 7, .batch = 3, .alpha = 2};
    REQUIRE(gemm_prepare(handle, &c, &run));
    const anyblasGemmDescriptor_t x = gemm_arguments_of(&run, &scalars);
    const int plain[] = {0, 0}, m[] = {5, 5}, n[] = {6, 6}, k[] = {7, 7}, sizes[] = {1, 2};
    const float alpha[] = {2, 2}, beta[] = {0, 0};
    cr_expect_eq(CALL(&ours, cublasSgemmGroupedBatched, ours.handle, plain, plain, m, NULL, k,
                      alpha, x.A, m, x.B, k, beta, x.C, m, 2, sizes),
                 ANYBLAS_STATUS_INVALID_VALUE);
    REQUIRE(CALL(&ours, cublasSgemmGroupedBatched, ours.handle, plain, plain, m, n, k, alpha, x.A,
                 m, x.B, k, beta, x.C, m, 2, sizes));
    expect_result(&run);
    gemm_release(&run);
}
