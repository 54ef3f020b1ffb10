/* A kept verdict must stand for nothing but what was checked. */
#include "base/error.h"
#include "tests/interpreter/interpreter.h"
#include "tests/support/fixture.h"
#include "tests/support/kernels/rehearsal.h"
#include "tests/support/kernels/verdicts.h"

#include <stdlib.h>
#include <sys/stat.h>

TestSuite(interpreter_verdicts, .init = do_without_disk_cache);

Test(interpreter_verdicts, a_pass_is_kept_for_its_own_checker_and_key_alone)
{
    const file_path folder = scratch_folder();
    setenv("ANYBLAS_TEST_VERDICTS", folder.text, 1);
    cr_assert_eq(mkdir(path_join(folder.text, "one").text, 0700), 0);
    cr_expect_not(has_passed("one", 1));
    keep_pass("one", 1);
    keep_pass("absent", 2);
    cr_expect(has_passed("one", 1));
    cr_expect_not(has_passed("one", 2) || has_passed("absent", 1) || has_passed("absent", 2));
    unsetenv("ANYBLAS_TEST_VERDICTS");
    cr_expect_not(has_passed("one", 1));
}

/* Each stands for a change to the library. */
typedef enum { AS_IT_IS, OTHER_IR, OTHER_GRID, OTHER_ARGUMENTS, REFUSAL, CHANGES } change;

static change current;
static backend plain;

static anyblasStatus_t load_changed(device *dev, const ir_kernel *kernel, buffer *binary,
                                    device_kernel **loaded)
{
    ir_kernel changed = *kernel;
    changed.instruction_count -= current == OTHER_IR;
    return plain.load(dev, &changed, binary, loaded);
}

static anyblasStatus_t launch_changed(device *dev, anyblasStream_t stream,
                                      const kernel_launch *grid)
{
    static const char zeros[4096];
    kernel_launch changed = *grid;
    changed.blocks += current == OTHER_GRID;
    changed.arguments = current == OTHER_ARGUMENTS ? zeros : grid->arguments;
    TRY(plain.launch(dev, stream, &changed));
    return current == REFUSAL ? ANYBLAS_STATUS_INTERNAL_ERROR : ANYBLAS_STATUS_SUCCESS;
}

static uint64_t rehearse(const kernel_variant *kernel, change what)
{
    static backend changed;
    const sweep_options options = {.fenced = true, .light = true};
    REQUIRE(rehearsal_create_handle(&(interpreter_options){.target = "sm_90a"}, &handle));
    current = what;
    changed = plain = *interpreter_device(handle)->backend;
    changed.load = load_changed;
    changed.launch = launch_changed;
    interpreter_device(handle)->backend = &changed;
    const uint64_t hash = rehearse_sweep(handle, kernel, options);
    cr_expect_eq(rehearse_sweep(handle, kernel, options), hash, "it depends on earlier sweeps");
    close_handle();
    return hash;
}

Test(interpreter_verdicts, a_rehearsal_repeats_until_anything_that_reaches_the_device_changes)
{
    anyblasSelector_t selector = NULL;
    kernel_variant kernel = {.type = CASE_BF16};
    kernel.problem =
        problem_in_type((anyblasGemmProblem_t){.m = 256, .n = 256, .k = 256}, kernel.type);
    REQUIRE(anyblasSelectorCreate(&selector, "sm_90a"));
    REQUIRE(anyblasSelectorGetHeuristic(selector, &kernel.problem, &kernel.algorithm));
    REQUIRE(anyblasSelectorDestroy(selector));

    setenv("ANYBLAS_TEST_SEED", "1", 1);
    const uint64_t hash = rehearse(&kernel, AS_IT_IS);
    for (change what = AS_IT_IS; what < CHANGES; what++)
        cr_expect_eq(rehearse(&kernel, what) == hash, what == AS_IT_IS, "change %d", what);
    setenv("ANYBLAS_TEST_SEED", "2", 1);
    cr_expect_neq(rehearse(&kernel, AS_IT_IS), hash, "other data");
}
