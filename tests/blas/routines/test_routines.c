/* Every routine of levels 1 to 3, on the device. */
#include "tests/interpreter/interpreter.h"
#include "tests/support/kernels/catalogue.h"
#include "tests/support/routines/contract.h"
#include "tests/support/routines/fixture.h"
#include "tests/support/routines/run.h"

#include <math.h>

DEVICE_SUITE(routines);

/* A shard takes whole families, whose members share kernels. */
enum { SHARDS = 6 };

SHARDED_TEST(routines, sampled_cases_are_right, count_kernel_shards(SHARDS))
{
    const bool in_full = testing_in_full();
    case_list cases = {0};
    for (int i = in_full ? 0 : part->index; i < count_families(); i += in_full ? 1 : SHARDS)
        add_sampled_cases(&cases, family_at(i), scale_for(handle), in_full);
    expect_cases(&cases, in_full ? *part : WHOLE);
}

Test(routines, zeros_leave_operands_unread)
{
    case_list cases = {0};
    for (int i = 0; i < count_families(); i++)
        add_trivial_cases(&cases, family_at(i));
    expect_cases(&cases, WHOLE);
}

SHARDED_TEST(routines, large_cases_are_right, 4)
{
    if (runs_on_cpu(handle) && !testing_in_full())
        cr_skip_test("thousands a side need a GPU, or a full run");
    case_list cases = {0};
    for (int i = 0; i < count_families(); i++)
        add_large_cases(&cases, family_at(i));
    expect_cases(&cases, *part);
}

Test(routines, bits_repeat_on_another_stream_and_with_device_scalars)
{
    anyblasStream_t stream = NULL;
    REQUIRE(anyblasStreamCreate(handle, &stream));
    for (int i = 0; i < count_families(); i++) {
        const routine *r = family_at(i).members;
        if (!can_run(r))
            continue;
        routine_case c = plain_case(r, 70, level_of(r) == 1 ? 50000 : 67);
        REQUIRE(anyblasSetStream(handle, NULL));
        const uint64_t first = expect_routine(&c).result_hash;
        REQUIRE(anyblasSetStream(handle, stream));
        cr_expect_eq(expect_routine(&c).result_hash, first, "%s", r->name);
        c.device_scalars = true;
        cr_expect_eq(expect_routine(&c).result_hash, first, "%s with device scalars", r->name);
    }
    REQUIRE(anyblasStreamDestroy(handle, stream));
}

/* Nothing but the stream orders the two calls. */
Test(routines, a_result_on_the_device_feeds_the_next_call)
{
    enum { N = 20000 };
    routine_case c = plain_case(routine_named("anyblasSdot"), 0, N);
    c.device_scalars = true;
    routine_run run = routine_prepare(&c);
    for (int i = 0; i < N; i++) {
        array_set(&run.arrays[ROLE_X], (cell){.row = i}, 2);
        array_set(&run.arrays[ROLE_Y], (cell){.row = i}, 3);
    }
    REQUIRE(routine_send(handle, &run));
    const call_arguments a = call_arguments_of(&run);
    REQUIRE(c.routine->call(handle, &a));
    REQUIRE(anyblasSscal(handle, N, a.address[ROLE_RESULT], a.address[ROLE_X], 1));
    REQUIRE(routine_fetch(&run));
    const array *x = &run.arrays[ROLE_X];
    cr_expect(array_get(x, x->after, (cell){0}) == 2 * 6 * N);
    cr_expect(array_get(x, x->after, (cell){.row = N - 1}) == 2 * 6 * N);
    routine_release(handle, &run);
}

Test(routines, a_zero_on_the_diagonal_is_no_error)
{
    static const char *const solves[] = {"anyblasStrsv", "anyblasCtbsv", "anyblasStpsv",
                                         "anyblasStrsm"};
    for (int i = 0; i < COUNT_OF(solves); i++) {
        const routine_case c = plain_case(routine_named(solves[i]), 70, 70);
        routine_run run = routine_prepare(&c);
        array_set(&run.arrays[ROLE_A], (cell){0, 40, 40}, 0);
        REQUIRE(routine_perform(handle, &run));
        const array *x = &run.arrays[output_of(&c)];
        cr_expect(isfinite(cabsl(array_get(x, x->after, (cell){.row = 39}))), "%s", solves[i]);
        cr_expect(!isfinite(cabsl(array_get(x, x->after, (cell){.row = 40}))), "%s", solves[i]);
        routine_release(handle, &run);
    }
}

/* As the reference BLAS returns at once. Only the kernel can see these scalars. */
Test(routines, an_update_of_nothing_keeps_a_hermitian_diagonal)
{
    static const char *const updates[] = {"anyblasCherk", "anyblasCher2k"};
    for (int i = 0; i < COUNT_OF(updates); i++) {
        routine_case c = plain_case(routine_named(updates[i]), 8, 70);
        c.alpha = 0;
        c.beta = 1;
        c.device_scalars = true;
        routine_run run = routine_prepare(&c);
        array *x = &run.arrays[ROLE_C];
        array_set(x, (cell){0, 40, 40}, 2 + 3 * I);
        REQUIRE(routine_perform(handle, &run));
        cr_expect(array_get_stored(x, x->after, (cell){0, 40, 40}) == 2 + 3 * I, "%s", updates[i]);
        routine_release(handle, &run);
    }
}

/* Lavapipe 22.3 silently ends loops after 65,535 trips. */
Test(routines, long_loops)
{
    case_list cases = {0};
    add_long_cases(&cases);
    expect_cases(&cases, WHOLE);
}

Test(routines, more_blocks_than_a_grid_axis_holds)
{
    case_list cases = {0};
    add_wide_cases(&cases);
    expect_cases(&cases, WHOLE);
}
