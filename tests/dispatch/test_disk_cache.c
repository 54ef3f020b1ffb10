/* Compiled kernels on disk. Each visit is a new process, so that memory holds nothing. */
#include "tests/support/fixture.h"
#include "tests/support/spy.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WRONG = 100, MAX_ENTRIES = 4 };

static const gemm_case small = {.m = 64, .n = 64, .k = 64, .alpha = 1};
static file_path folder;

static int multiply_and_count_compiles(const gemm_case *c)
{
    device *watched = NULL;
    gemm_outcome got = {.status = spy_install(&watched)};
    if (got.status == ANYBLAS_STATUS_SUCCESS)
        got.status = anyblasCreate(&handle);
    if (got.status == ANYBLAS_STATUS_SUCCESS)
        got = run_gemm_case(handle, c);
    if (gemm_is_right(&got))
        return spy.compiles;
    fprintf(stderr, "%s\n", describe_gemm(c, &got).text);
    return WRONG;
}

static pid_t start_visit(const gemm_case *c)
{
    const pid_t child = fork();
    cr_assert_geq(child, 0);
    if (child == 0)
        _exit(multiply_and_count_compiles(c));
    return child;
}

/* How many kernels it compiled. Its result must have been right. */
static int finish_visit(pid_t child)
{
    int status = 0;
    cr_assert_eq(waitpid(child, &status, 0), child);
    cr_assert(WIFEXITED(status) && WEXITSTATUS(status) != WRONG, "wait status %#x", status);
    return WEXITSTATUS(status);
}

static int visit(void)
{
    return finish_visit(start_visit(&small));
}

static int count_entries(void)
{
    return list_files(folder.text, NULL, 0);
}

static void use_empty_cache(void)
{
    folder = scratch_folder();
    setenv("ANYBLAS_CACHE_DIR", path_join(folder.text, "not/yet/made").text, 1);
}

TestSuite(disk_cache, .init = use_empty_cache);

Test(disk_cache, two_processes_may_fill_it_at_once_and_a_third_compiles_nothing)
{
    const pid_t first = start_visit(&small), second = start_visit(&small);
    const int by_first = finish_visit(first), by_second = finish_visit(second);
    cr_expect_gt(count_entries(), 0);
    cr_expect_leq(count_entries(), by_first + by_second);
    cr_expect_eq(visit(), 0);
}

typedef enum { CUT_SHORT, EMPTIED, ONE_BIT_FLIPPED, LENGTHENED, DAMAGE_COUNT } damage;

static void spoil(const char *path, damage kind)
{
    buffer entry = read_file(path);
    cr_assert_gt(entry.size, 100);
    if (kind == CUT_SHORT || kind == EMPTIED)
        entry.size = kind == EMPTIED ? 0 : entry.size - 4;
    else if (kind == ONE_BIT_FLIPPED)
        entry.data[entry.size - entry.size / 8] ^= 1;
    else
        buffer_printf(&entry, "tail");
    cr_assert(write_file(path, entry.data, entry.size));
    buffer_free(&entry);
}

Test(disk_cache, a_damaged_entry_is_compiled_again_and_replaced)
{
    file_path entries[MAX_ENTRIES];
    cr_assert_gt(visit(), 0);
    cr_assert_gt(list_files(folder.text, entries, MAX_ENTRIES), 0);
    for (damage kind = CUT_SHORT; kind < DAMAGE_COUNT; kind++) {
        spoil(entries[0].text, kind);
        cr_expect_eq(visit(), 1, "damage %d", kind);
    }
    cr_expect_eq(visit(), 0);
}

Test(disk_cache, an_entry_under_another_kernels_name_is_not_used)
{
    const gemm_case deep = {.m = 2, .n = 1, .k = 400000, .alpha = 1, .data = DATA_INTEGERS};
    file_path entries[MAX_ENTRIES];
    cr_assert_eq(finish_visit(start_visit(&deep)), 2, "the product and its reduction");
    cr_assert_eq(list_files(folder.text, entries, MAX_ENTRIES), 2);
    buffer other = read_file(entries[1].text);
    cr_assert(write_file(entries[0].text, other.data, other.size));
    buffer_free(&other);
    cr_expect_eq(finish_visit(start_visit(&deep)), 1);
}

/* The file is sparse, so it takes no room. */
static void plant_file(const char *name, int mebibytes, time_t written)
{
    const file_path path = path_join(folder.text, name);
    const struct timespec times[] = {{.tv_sec = written}, {.tv_sec = written}};
    cr_assert(write_file(path.text, "", 0));
    cr_assert_eq(truncate(path.text, (off_t)mebibytes << 20), 0);
    cr_assert_eq(utimensat(AT_FDCWD, path.text, times, 0), 0);
}

Test(disk_cache, a_compile_trims_it_to_256_mib_oldest_first_and_spares_other_files)
{
    static const struct {
        const char *name;
        int mebibytes;
        time_t written;
        bool stays;
    } files[] = {
        {"000000000000000a.kernel", 155, 5, true},
        {"000000000000000b.kernel", 1, 3, false},
        {"000000000000000c.kernel", 100, 4, true},
        {"000000000000000d.kernel.Ab12Cd", 100, 2, false},
        {"000000000000000e.kernel.txt", 300, 1, true},
        {"linux.kernel", 300, 1, true},
    };
    setenv("ANYBLAS_CACHE_DIR", folder.text, 1);
    for (int i = 0; i < COUNT_OF(files); i++)
        plant_file(files[i].name, files[i].mebibytes, files[i].written);
    const pid_t first = start_visit(&small), second = start_visit(&small);
    cr_expect_gt(finish_visit(first) + finish_visit(second), 0);
    for (int i = 0; i < COUNT_OF(files); i++)
        cr_expect_eq(access(path_join(folder.text, files[i].name).text, F_OK) == 0, files[i].stays,
                     "%s", files[i].name);

    plant_file(files[1].name, 300, 1);
    const int before = count_entries();
    cr_expect_eq(visit(), 0);
    cr_expect_eq(count_entries(), before, "a warm start must not search the folder");
}

/* Unlike a read-only folder, a path under a file stops root too. */
Test(disk_cache, a_folder_that_cannot_be_written_is_done_without)
{
    const file_path file = path_join(folder.text, "file");
    cr_assert(write_file(file.text, "", 0));
    setenv("ANYBLAS_CACHE_DIR", path_join(file.text, "cache").text, 1);
    cr_expect_gt(visit(), 0);
    cr_expect_eq(count_entries(), 1);
}

/* The limit holds for the call alone, because some drivers keep device memory in files. */
Test(disk_cache, a_full_disk_leaves_no_partial_entry, .fini = close_handle)
{
    gemm_run run;
    struct rlimit usual;
    open_handle();
    REQUIRE(gemm_prepare(handle, &small, &run));
    cr_assert_eq(getrlimit(RLIMIT_FSIZE, &usual), 0);
    signal(SIGXFSZ, SIG_IGN);
    cr_assert_eq(setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, usual.rlim_max}), 0);
    const anyblasStatus_t status = gemm_queue(handle, &run);
    cr_assert_eq(setrlimit(RLIMIT_FSIZE, &usual), 0);

    REQUIRE(status);
    expect_result(&run);
    cr_expect_eq(count_entries(), 0);
    gemm_release(&run);
}

Test(disk_cache, defaults_to_xdg_cache_home_and_then_home)
{
    unsetenv("ANYBLAS_CACHE_DIR");
    setenv("HOME", folder.text, 1);
    setenv("XDG_CACHE_HOME", path_join(folder.text, "xdg").text, 1);
    const int compiles = visit();
    cr_expect_eq(list_files(path_join(folder.text, "xdg/anyblas").text, NULL, 0), compiles);
    unsetenv("XDG_CACHE_HOME");
    cr_expect_gt(visit(), 0);
    cr_expect_eq(list_files(path_join(folder.text, ".cache/anyblas").text, NULL, 0), compiles);
}

Test(disk_cache, with_no_home_nothing_lands_in_the_working_folder)
{
    unsetenv("ANYBLAS_CACHE_DIR");
    unsetenv("XDG_CACHE_HOME");
    unsetenv("HOME");
    /* Drivers would look the home up, and put their own caches there. */
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
    setenv("CUDA_CACHE_DISABLE", "1", 1);
    cr_assert_eq(chdir(folder.text), 0);
    cr_expect_gt(visit(), 0);
    cr_expect_eq(count_entries(), 0);
}
