/* Calls that run short of memory, or whose kernels fail to load, seen through a spy. */
#include "tests/support/routines/contract.h"
#include "tests/support/routines/fixture.h"
#include "tests/support/routines/run.h"
#include "tests/support/spy.h"

static void open_watched_handle(void)
{
    device *watched = NULL;
    REQUIRE(spy_install(&watched));
    open_handle();
}

TestSuite(routine_failures, .init = open_watched_handle, .fini = close_handle);

/* Each has several kernels, and takes scratch. */
static routine_case long_case(int index)
{
    static const struct {
        const char *name;
        int64_t m, n;
    } all[] = {{"anyblasSdot", 1, 100000}, {"anyblasSgemv", 2, 100000}, {"anyblasSsymv", 900, 900},
               {"anyblasStrmv", 900, 900}, {"anyblasSsymm", 200, 50},   {"anyblasSsyr2k", 100, 200},
               {"anyblasStrmm", 300, 40},  {"anyblasStrsm", 300, 40}};
    if (index == COUNT_OF(all))
        return (routine_case){0};
    routine_case c = plain_case(routine_named(all[index].name), all[index].m, all[index].n);
    use_integers(&c);
    c.in_place = c.routine->does == DOES_TRMM ? ROLE_B : ROLE_NONE;
    c.device_scalars = true;
    return c;
}

static void fill_memory(void)
{
    spy.scratch_fault = ANYBLAS_STATUS_ALLOC_FAILED;
    spy.spared_scratch_bytes = SMALL_WORKSPACE_BYTES;
}

Test(routine_failures, with_memory_full_a_routine_needs_only_the_reserve)
{
    fill_memory();
    routine_case c;
    for (int i = 0; (c = long_case(i)).routine; i++)
        expect_routine(&c);
    cr_expect_eq(spy.scratch_blocks, 0);
}

Test(routine_failures, with_memory_full_gemm_needs_nothing)
{
    const gemm_case deep = {.m = 2, .n = 1, .k = 400000, .alpha = 1, .data = DATA_INTEGERS};
    expect_gemm(&deep);
    const int loads = spy.loads;
    spy.scratch_fault = ANYBLAS_STATUS_ALLOC_FAILED;
    expect_gemm(&deep);
    cr_expect_gt(loads, 1, "the usual plan should be split");
}

/* Lets one more kernel load in each attempt, and returns the number that failed. */
static int count_failures(anyblasStatus_t (*attempt)(const void *), const void *what)
{
    spy.load_fault = ANYBLAS_STATUS_ALLOC_FAILED;
    for (int failures = 0;; failures++) {
        const int launches = spy.launches;
        spy.spared_loads = spy.loads + (failures > 0);
        const anyblasStatus_t status = attempt(what);
        if (status == ANYBLAS_STATUS_SUCCESS)
            return failures;
        cr_assert_eq(status, ANYBLAS_STATUS_ALLOC_FAILED);
        cr_assert_eq(spy.launches, launches);
        cr_assert_eq(spy.scratch_blocks, 0);
    }
}

static anyblasStatus_t attempt_routine(const void *c)
{
    const routine_outcome got = run_routine_case(handle, c);
    cr_expect(got.status != ANYBLAS_STATUS_SUCCESS || routine_is_right(&got));
    return got.status;
}

Test(routine_failures, a_routine_loads_every_kernel_before_its_first_launch)
{
    routine_case c;
    for (int i = 0; (c = long_case(i)).routine; i++)
        cr_expect_gt(count_failures(attempt_routine, &c), 0, "%s", c.routine->name);
}

static anyblasStatus_t attempt_gemm(const void *c)
{
    return run_gemm_case(handle, c).status;
}

Test(routine_failures, so_does_a_gemm_that_sums_its_splits)
{
    const gemm_case deep = {.m = 2, .n = 1, .k = 400000, .alpha = 1, .data = DATA_INTEGERS};
    cr_expect_gt(count_failures(attempt_gemm, &deep), 1);
}

/* Its two groups need different kernels. */
static anyblasStatus_t attempt_groups(const void *arrays)
{
    static const anyblasOperation_t operations[] = {ANYBLAS_OP_N, ANYBLAS_OP_T};
    static const int64_t sizes[] = {40, 40}, counts[] = {1, 1};
    static const float scalars[] = {1, 1};
    float *const *pointers = arrays;
    return anyblasSgemmGroupedBatched(handle, operations, operations, sizes, sizes, sizes, scalars,
                                      arrays, sizes, arrays, sizes, scalars, pointers + 2, sizes, 2,
                                      counts);
}

Test(routine_failures, so_does_a_grouped_gemm)
{
    operand matrices = operand_lay_out(ANYBLAS_R_32F, 40, 40, 4, (arrangement){0}, false);
    REQUIRE(operand_send(handle, &matrices));
    REQUIRE(operand_send_pointers(handle, &matrices));
    cr_expect_gt(count_failures(attempt_groups, matrices.pointers.address), 1);
    operand_free(&matrices);
}

Test(routine_failures, an_increment_of_0_takes_one_launch)
{
    for (const routine *r = routines; r < routines + routine_count; r++) {
        if (r->does > DOES_ROTM || r->does == DOES_SCAL || r->type != ANYBLAS_R_32F)
            continue;
        routine_case c = plain_case(r, 1, 100000);
        c.incy = 0;
        routine_run run = routine_prepare(&c);
        const int launches = spy.launches;
        REQUIRE(routine_perform(handle, &run));
        cr_expect_eq(spy.launches - launches, 1, "%s", r->name);
        routine_release(handle, &run);
    }
}

/* A step of LAPACK's getf2, whose x and y border the block that they update. */
Test(routine_failures, vectors_beside_their_matrix_need_no_copy)
{
    enum { N = 40 };
    const routine_case c = plain_case(routine_named("anyblasSger"), N, N);
    routine_run run = routine_prepare(&c);
    REQUIRE(routine_send(handle, &run));
    const call_arguments given = call_arguments_of(&run);
    float *a = given.address[ROLE_A];
    const int64_t ld = given.step[ROLE_A];
    const float alpha = -1;
    const int launches = spy.launches;
    REQUIRE(anyblasSger(handle, N - 1, N - 1, &alpha, a + 1, 1, a + ld, ld, a + ld + 1, ld));
    cr_expect_eq(spy.launches, launches + 1);
    REQUIRE(routine_fetch(&run));
    routine_release(handle, &run);
}
