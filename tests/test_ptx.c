/* Every kernel assembles under NVIDIA's ptxas, for every target, with no spills or warnings. */
#include "catalogue.h"
#include "fixture.h"
#include "plan.h"
#include "random.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static file_path folder;

/* Returns what ptxas said about `source`. */
static buffer assemble(const char *target, const buffer *source, bool *assembled)
{
    if (!folder.text[0])
        folder = scratch_folder();
    file_path input = path_join(folder.text, "kernel.ptx");
    const file_path log = path_join(folder.text, "log");
    cr_assert(write_file(input.text, source->data, source->size));
    char architecture[64];
    snprintf(architecture, sizeof architecture, "--gpu-name=%s", target);
    char *const command[] = {"ptxas", "-v", architecture, "-o", "/dev/null", input.text, NULL};

    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, log.text, O_WRONLY | O_CREAT | O_TRUNC,
                                     0600);
    posix_spawn_file_actions_adddup2(&files, STDERR_FILENO, STDOUT_FILENO);
    pid_t child = 0;
    const int error = posix_spawnp(&child, command[0], &files, NULL, command, environ);
    posix_spawn_file_actions_destroy(&files);
    if (error == ENOENT)
        cr_skip_test("ptxas is not on PATH");
    int status = 0;
    cr_assert(error == 0 && waitpid(child, &status, 0) == child);
    *assembled = status == 0;
    return read_file(log.text);
}

/* Notices such as C7510 mean that ptxas quietly made the kernel slower. */
static bool is_clean(const char *log)
{
    return strstr(log, " 0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads") &&
           !strstr(log, "warning") && !strstr(log, "(C75");
}

static void expect_clean_source(const char *target, const char *name, const buffer *source)
{
    bool assembled = false;
    buffer log = assemble(target, source, &assembled);
    if (strstr(log.data, "is not defined for option"))
        cr_skip_test("this ptxas is too old for %s", target);
    cr_expect(assembled && is_clean(log.data), "%s, %s:\n%s", target, name, log.data);
    buffer_free(&log);
}

/* For the kernels that no query of the selector emits. */
static void expect_clean_spec(const device_caps *caps, const char *name, const kernel_spec *spec)
{
    ir_kernel kernel;
    buffer source = {0};
    REQUIRE(kernel_generate(spec, &caps->limits, &kernel));
    REQUIRE(caps_print_kernel(caps, &kernel, &source));
    expect_clean_source(caps->target, name, &source);
    buffer_free(&source);
    ir_kernel_free(&kernel);
}

/* Each target takes another size of reduction, and between them they take every one. */
static void expect_clean_helpers(const device_caps *caps, int row)
{
    static const int slices[] = {1, 8, 32};
    static const format outputs[] = {FORMAT_F32, FORMAT_F16, FORMAT_BF16, FORMAT_F64,
                                     FORMAT_S32, FORMAT_C32, FORMAT_C64};
    static const format repacked[] = {FORMAT_F16, FORMAT_S8, FORMAT_TF32};
    enum { FUSIBLE_OUTPUTS = 4 };
    for (int i = 0; i < COUNT_OF(slices) * (COUNT_OF(outputs) + FUSIBLE_OUTPUTS); i++) {
        const int form = i / COUNT_OF(slices);
        const kernel_spec reduce = {.kind = KERNEL_REDUCE,
                                    .output = outputs[form % COUNT_OF(outputs)],
                                    .slices = slices[i % COUNT_OF(slices)],
                                    .fused = form >= COUNT_OF(outputs)};
        if (testing_in_full() || (i + form + row) % COUNT_OF(slices) == 0)
            expect_clean_spec(caps, "reduce", &reduce);
    }
    /* The last is the one that transposes. */
    for (int i = 0; i <= COUNT_OF(repacked); i++) {
        kernel_spec repack = {.kind = KERNEL_REPACK};
        repack.input = repacked[MIN(i, COUNT_OF(repacked) - 1)];
        repack.output = formats[repack.input].sum;
        repack.side[SIDE_A].k_major = i < COUNT_OF(repacked);
        expect_clean_spec(caps, "repack", &repack);
    }
}

static void expect_clean_kernel(anyblasSelector_t selector, const char *target,
                                const kernel_variant *kernel)
{
    const kernel_name name = name_of_variant(kernel);
    buffer source = {0};
    REQUIRE(emit_source(selector, &kernel->problem, &kernel->algorithm, &source));
    expect_clean_source(target, name.text, &source);

    const bool copies_asynchronously = strstr(source.data, "cp.async");
    if (strcmp(target, "sm_75") == 0)
        cr_expect(!copies_asynchronously, "%s uses cp.async on sm_75", name.text);
    else if (kernel->algorithm.kernel == ANYBLAS_KERNEL_TILED &&
             value_bytes(kernel->problem.type) >= 4)
        cr_expect(copies_asynchronously, "%s does not use cp.async on %s", name.text, target);

    const anyblasKernel_t kind = kernel->algorithm.kernel;
    cr_expect_eq(strstr(source.data, "mma.sync") != NULL, kind == ANYBLAS_KERNEL_MMA, "%s",
                 name.text);
    cr_expect_eq(strstr(source.data, "wgmma.mma_async") != NULL, kind == ANYBLAS_KERNEL_WARPGROUP,
                 "%s", name.text);
    buffer_free(&source);
}

/* Only packed kernels have a form of their own for pointer arrays, which are never aligned. */
static void expect_clean_pointer_form(anyblasSelector_t selector, const char *target,
                                      kernel_variant kernel)
{
    anyblasGemmProblem_t *p = &kernel.problem;
    p->pointerArrays = 1;
    if (kernel.algorithm.kernel == ANYBLAS_KERNEL_PACKED && p->alignmentA && p->alignmentB &&
        !p->fused)
        expect_clean_kernel(selector, target, &kernel);
}

/* Each target takes one row of the sample, so that between them they cover every pair. */
static void expect_clean_kernels(const char *target, int row)
{
    anyblasSelector_t selector = NULL;
    variant_list kernels;
    device_caps caps;
    REQUIRE(caps_for_target(target, &caps));
    REQUIRE(anyblasSelectorCreate(&selector, target));
    REQUIRE(sample_variants(selector, row, 1, &kernels));
    cr_assert_gt(kernels.count, 0);
    for (int i = 0; i < kernels.count; i++) {
        expect_clean_kernel(selector, target, &kernels.items[i]);
        expect_clean_pointer_form(selector, target, kernels.items[i]);
    }
    expect_clean_helpers(&caps, row);
    free(kernels.items);
    REQUIRE(anyblasSelectorDestroy(selector));
}

ParameterizedTestParameters(ptx, kernels_assemble_cleanly)
{
    int count = 0;
    while (anyblasGetTargetName(count) && is_ptx_target(anyblasGetTargetName(count)))
        count++;
    return make_shards(count);
}

ParameterizedTest(shard *part, ptx, kernels_assemble_cleanly)
{
    expect_clean_kernels(anyblasGetTargetName(part->index), part->index);
}

Test(ptx, the_sm_targets_are_listed_first_so_that_none_is_missed)
{
    for (int i = 1; anyblasGetTargetName(i); i++)
        cr_expect_geq(is_ptx_target(anyblasGetTargetName(i - 1)),
                      is_ptx_target(anyblasGetTargetName(i)));
}

/* The largest register tile, in far too few registers. */
Test(ptx, a_spill_would_be_noticed)
{
    anyblasSelector_t selector = NULL;
    buffer source = {0}, squeezed = {0};
    REQUIRE(anyblasSelectorCreate(&selector, "sm_80"));
    REQUIRE(emit_source(selector, &(anyblasGemmProblem_t){.m = 4096, .n = 4096, .k = 4096}, NULL,
                        &source));
    const char *body = strstr(source.data, "\n{");
    cr_assert(body);
    buffer_printf(&squeezed, "%.*s\n.maxnreg 48%s", (int)(body - source.data), source.data, body);

    bool assembled = false;
    buffer log = assemble("sm_80", &squeezed, &assembled);
    cr_expect(assembled && !is_clean(log.data), "%s", log.data);
    buffer_free(&log);
    buffer_free(&source);
    buffer_free(&squeezed);
    REQUIRE(anyblasSelectorDestroy(selector));
}
