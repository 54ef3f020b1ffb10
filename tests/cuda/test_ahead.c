/* Kernels that other threads compile before a call needs them. */
#include "tests/cuda/cuda_fixture.h"

#include <dirent.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static const int widths[] = {7, 19, 33, 60, 100, 170, 290, 450, 700, 1100, 1900, 3000};

static void start_with_compiler(void)
{
    start_driver();
    driver->has_compiler_library = true;
    setenv("ANYBLAS_CACHE_DIR", scratch_folder().text, 1);
    setenv("ANYBLAS_COMPILE_THREADS", "2", 1);
}

TestSuite(cuda_ahead, .init = start_with_compiler, .fini = stop_driver);

static int count_threads(void)
{
    int count = -2;
    DIR *tasks = opendir("/proc/self/task");
    while (readdir(tasks))
        count++;
    closedir(tasks);
    return count;
}

static anyblasStatus_t run_layer(int width)
{
    return multiply(CASE_BF16, 4096, width, 4096);
}

/* Returns how many compiles the caller waited for, after its first call and a pause. */
static int run_every_width(pretend_launch launches[COUNT_OF(widths)])
{
    const int threads = count_threads();
    open_handle();
    REQUIRE(run_layer(1));
    while (count_threads() > threads)
        usleep(1000);
    const int compiles = driver->compiles;
    for (int i = 0; i < COUNT_OF(widths); i++) {
        REQUIRE(run_layer(widths[i]));
        launches[i] = pretend_launched(-1);
    }
    return driver->compiles - compiles;
}

Test(cuda_ahead, a_layer_has_its_kernels_for_other_widths)
{
    pretend_launch launches[COUNT_OF(widths)];
    cr_expect_leq(run_every_width(launches), 1);
    cr_expect_geq(driver->compiles_ahead, COUNT_OF(widths) / 2);
    cr_expect_leq(pretend_count(PRETEND_MODULE), COUNT_OF(widths) + 2);
}

static void expect_none_ahead(void)
{
    pretend_launch launches[COUNT_OF(widths)];
    run_every_width(launches);
    cr_expect_eq(driver->compiles_ahead, 0);
}

Test(cuda_ahead, the_user_can_forbid_it)
{
    setenv("ANYBLAS_COMPILE_THREADS", "0", 1);
    expect_none_ahead();
    anyblasHandle_t other = NULL;
    setenv("ANYBLAS_COMPILE_THREADS", "many", 1);
    EXPECT_INVALID(anyblasCreate(&other), "ANYBLAS_COMPILE_THREADS");
}

Test(cuda_ahead, it_needs_a_disk_cache)
{
    do_without_disk_cache();
    expect_none_ahead();
}

Test(cuda_ahead, it_leaves_a_limited_address_space_to_the_program)
{
    cr_assert_eq(setrlimit(RLIMIT_AS, &(struct rlimit){1L << 46, RLIM_INFINITY}), 0);
    expect_none_ahead();
}

Test(cuda_ahead, a_driver_without_the_library_compiles_for_itself)
{
    driver->has_compiler_library = false;
    expect_none_ahead();
}

Test(cuda_ahead, it_stops_at_a_cache_that_cannot_be_written)
{
    pretend_launch launches[COUNT_OF(widths)];
    setenv("ANYBLAS_CACHE_DIR", "/dev/null/kernels", 1);
    capture_stderr();
    run_every_width(launches);
    cr_expect_leq(driver->compiles_ahead, 2);
}

/* A child that has not started the driver runs the same calls with nothing compiled ahead. */
Test(cuda_ahead, it_changes_no_choice_of_kernel)
{
    pretend_launch with[COUNT_OF(widths)];
    const file_path record = path_join(scratch_folder().text, "launches");
    const pid_t child = fork();
    if (child == 0) {
        do_without_disk_cache();
        run_every_width(with);
        _exit(!write_file(record.text, with, sizeof with));
    }
    run_every_width(with);
    waitpid(child, NULL, 0);
    buffer saved = read_file(record.text);
    cr_assert_eq(saved.size, sizeof with);
    const pretend_launch *without = (void *)saved.data;
    for (int i = 0; without && i < COUNT_OF(widths); i++) {
        cr_expect_str_eq(with[i].name, without[i].name);
        cr_expect_eq(with[i].blocks, without[i].blocks);
    }
    buffer_free(&saved);
}

Test(cuda_ahead, a_context_may_end_while_it_compiles)
{
    driver->compile_microseconds = 20000;
    open_handle();
    for (int i = 0; i < COUNT_OF(widths); i++) {
        REQUIRE(run_layer(widths[i]));
        CUDA(cuDevicePrimaryCtxReset(0));
    }
    cr_expect_eq(driver->stale_uses, 0);
}

/* A child would hang as it exits, on a lock that the real compiler held. */
Test(cuda_ahead, a_fork_waits_for_the_compiles_under_way)
{
    driver->compile_microseconds = 50000;
    open_handle();
    REQUIRE(run_layer(1));
    while (driver->compiles_under_way == 0 && driver->compiles_ahead == 0)
        usleep(100);
    const pid_t child = fork();
    if (child == 0)
        _exit(driver->compiles_under_way);
    int status = -1;
    waitpid(child, &status, 0);
    cr_expect_eq(status, 0);
    REQUIRE(run_layer(3000));
}
