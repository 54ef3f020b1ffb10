/* The routines' plans for other targets, in the interpreter, which also finds races and stray
 * accesses. Operands are fenced, so that the bounds which it checks are their own. */
#include "tests/interpreter/interpreter.h"
#include "tests/support/routines/fixture.h"

#include <math.h>

TestSuite(interpreter_routines, .init = do_without_disk_cache, .fini = close_handle);

/* Small limits bring the plans for huge problems within reach. */
static void shrink_limits(device_caps *caps)
{
    caps->max_blocks = 3;
    caps->max_loop_trips = 4096;
}

static const interpreter_options places[] = {
    {"sm_75", .compute_units = 4},
    {"sm_90a", .compute_units = 4},
    {"amd-gcn", 64, .compute_units = 4},
    {"intel-arc", 8, .compute_units = 4},
    {"apple-m", 32, .compute_units = 4},
    {"vulkan-gpu", 128, .compute_units = 4, .adjust = shrink_limits},
};

/* The targets share the sample out. In a full run each takes all of it. */
SHARDED_TEST(interpreter_routines, sampled_cases_are_right, COUNT_OF(places))
{
    REQUIRE(interpreter_create_handle(&places[part->index], &handle));
    case_list cases = {0};
    for (int i = 0; i < count_families(); i++) {
        add_sampled_cases(&cases, family_at(i), SCALE_INTERPRETER, false);
        add_trivial_cases(&cases, family_at(i));
    }
    for (int i = 0; i < cases.count; i++)
        cases.items[i].fenced = true;
    expect_cases(&cases, testing_in_full() ? WHOLE : *part);
}

static void leave_least_shared_memory(device_caps *caps)
{
    caps->limits.max_shared_bytes = 16 << 10;
}

Test(interpreter_routines, vulkans_least_shared_memory_is_enough_for_c32)
{
    const interpreter_options least = {"vulkan-gpu", .adjust = leave_least_shared_memory};
    REQUIRE(interpreter_create_handle(&least, &handle));
    case_list all = {0}, cases = {0};
    for (int i = 0; i < count_families(); i++)
        add_sampled_cases(&all, family_at(i), SCALE_INTERPRETER, false);
    for (const routine_case *c = all.items; c < all.items + all.count; c++)
        if (c->routine->type == ANYBLAS_C_32F)
            add_case(&cases, *c);
    free(all.items);
    expect_cases(&cases, WHOLE);
}

/* Only this kernel stages its triangle in a loop, and few targets have the shared memory for it. */
Test(interpreter_routines, the_largest_c64_triangle_is_staged_whole)
{
    REQUIRE(interpreter_create_handle(&(interpreter_options){.target = "sm_90a"}, &handle));
    random_source source = random_start(1);
    const char *const names[] = {"anyblasZtrsm", "anyblasZtrsmBatched"};
    case_list cases = {0};
    for (int i = 0; i < COUNT_OF(names); i++) {
        add_case(&cases, random_form(routine_named(names[i]), 128, 128, &source));
        add_case(&cases, random_form(routine_named(names[i]), 99, 101, &source));
    }
    expect_cases(&cases, WHOLE);
}

/* Only without limits on launches is what lies beside the diagonal blocks one GEMM. */
SHARDED_TEST(interpreter_routines, a_triangles_stair_is_right_in_every_form, 2)
{
    REQUIRE(interpreter_create_handle(&places[part->index], &handle));
    const char *const names[] = {"anyblasStrmm", "anyblasDtrmm", "anyblasCtrmm"};
    random_source source = random_start((uint64_t)part->index);
    case_list cases = {0};
    for (int form = 0; form < 8; form++) {
        const int64_t order = random_between(&source, 65, 200);
        const bool is_left = form & 1;
        routine_case c = random_form(routine_named(names[form % COUNT_OF(names)]),
                                     is_left ? order : 20, is_left ? 20 : order, &source);
        c.side = is_left ? ANYBLAS_SIDE_LEFT : ANYBLAS_SIDE_RIGHT;
        c.uplo = form & 2 ? ANYBLAS_FILL_MODE_UPPER : ANYBLAS_FILL_MODE_LOWER;
        c.trans = form & 4 ? ANYBLAS_OP_C : ANYBLAS_OP_N;
        c.special = form % 2 == part->index ? INFINITY : 0;
        add_case(&cases, c);
    }
    expect_cases(&cases, WHOLE);
}

SHARDED_TEST(interpreter_routines, offsets_beyond_32_bits, 2)
{
    REQUIRE(interpreter_create_handle(&places[1 + part->index], &handle));
    case_list cases = {0};
    for (int i = 0; i < count_families(); i++)
        add_far_cases(&cases, family_at(i));
    expect_cases(&cases, WHOLE);
}
