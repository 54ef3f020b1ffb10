/* Profiles of the cost model as files, and devices' figures as text. */
#include "dispatch/select/figures.h"
#include "dispatch/select/profile_file.h"
#include "tests/interpreter/interpreter.h"
#include "tests/support/fixture.h"
#include "tests/support/kernels/catalogue.h"
#include "tests/support/mangle.h"

#include <pthread.h>
#include <stdlib.h>

#define START "name,class,value\ntarget,,sm_80\n"

static file_path path;

static const char *saved(const char *text)
{
    if (!path.text[0])
        path = path_join(scratch_folder().text, "profile.csv");
    cr_assert(write_file(path.text, text, strlen(text)));
    return path.text;
}

Test(profile_files, rows_replace_the_shipped_constants)
{
    target_profile read;
    REQUIRE(read_profile(saved("# An A100\nValue;Name;Class\nsm_80;target\n1,25;Multiply;wgmma\n"
                               "4.11e+05;start;tiled\n.5E-2;reduce_trip\n0;banks;matrices\n"),
                         &read));
    cost_profile expected = cuda_costs;
    expected.of[COST_WGMMA].multiply = 1.25;
    expected.of[COST_TILED].start = 411000;
    expected.reduce_trip = 0.005;
    expected.of[COST_MATRICES].banks = 0;
    cr_expect_str_eq(read.typical.target, "sm_80");
    for (int i = 0; i < PROFILE_CONSTANTS; i++)
        cr_expect_eq(*constant_at(&read.costs, i), *constant_at(&expected, i), "%s",
                     label_constant(i).name);
}

Test(profile_files, a_bad_file_is_explained_and_writes_nothing)
{
    static const struct {
        const char *text, *cause;
    } refused[] = {
        {"", "name, class and value"},
        {"name,value\n", "'class'"},
        {"name,class,value\n", "no rows"},
        {"name,class,value\nstart,tiled,1\n", "csv:2: the first row"},
        {"name,class,value\ntarget,,sm_1\n", "unknown target"},
        {START "target,,sm_86\n", "csv:3: the first row"},
        {START "start,tiled\n", "a value"},
        {START "begin,tiled,1\n", "'begin'"},
        {START "start,,1\n", "'start'"},
        {START "reduce_start,tiled,1\n", "'tiled'"},
        {START "start,tiled,1\nstart,tiled,2\n", "csv:4: an earlier row"},
        {START "start,tiled,-1\n", "'-1'"},
        {START "start,tiled,nan\n", "'nan'"},
        {START "start,tiled,.\n", "'.'"},
        {START "start,tiled,1e\n", "'1e'"},
        {START "start,tiled,2e9\n", "'2e9'"},
        {START "start,tiled,1 us\n", "'1 us'"},
    };
    for (int i = 0; i < COUNT_OF(refused); i++) {
        target_profile read = {0};
        EXPECT_INVALID(read_profile(saved(refused[i].text), &read), refused[i].cause);
        cr_expect(!read.typical.target[0] && read.costs.reduce_start == 0, "case %d", i);
    }
}

Test(profile_files, a_damaged_file_is_refused_or_in_range)
{
    int taken = 0;
    for (uint64_t seed = 0; seed < 500; seed++) {
        const mangled text = mangle(START "start,tiled,1.5e3\nwarm_bytes,,100000\n", seed);
        target_profile read;
        cr_assert(write_file(saved(""), text.bytes, text.size));
        if (read_profile(path.text, &read) != ANYBLAS_STATUS_SUCCESS)
            continue;
        taken++;
        for (int i = 0; i < PROFILE_CONSTANTS; i++)
            if (!(*constant_at(&read.costs, i) >= 0 &&
                  *constant_at(&read.costs, i) <= MAX_CONSTANT))
                cr_assert_fail("seed %lu", seed);
    }
    cr_expect(taken > 0 && taken < 500);
}

static const anyblasGemmProblem_t square = {.m = 2048, .n = 2048, .k = 2048, .type = ANYBLAS_R_16F};
static const char slow_tensor_cores[] = START "multiply,matrices,1e6\n";

/* FMAs are weighed beside tensor cores only for thin shapes. */
static const anyblasGemmProblem_t thin = {.m = 2048, .n = 2048, .k = 32, .type = ANYBLAS_R_16F};

static bool chooses_tensor_cores(anyblasSelector_t selector)
{
    anyblasAlgorithm_t chosen;
    REQUIRE(anyblasSelectorGetHeuristic(selector, &thin, &chosen));
    REQUIRE(anyblasSelectorDestroy(selector));
    return runs_on_tensor_cores(&chosen);
}

static anyblasSelector_t selector_for(const char *target)
{
    anyblasSelector_t selector = NULL;
    REQUIRE(anyblasSelectorCreate(&selector, target));
    return selector;
}

Test(profile_files, the_variable_serves_its_own_target_once_it_can_be_read)
{
    const interpreter_options a100 = {.target = "sm_80"};
    anyblasSelector_t selector = NULL;
    setenv("ANYBLAS_PROFILE", saved(START "multiply,matrices,1e6\nslow,,1\n"), 1);
    EXPECT_INVALID(anyblasSelectorCreate(&selector, "sm_80"), "ANYBLAS_PROFILE");
    EXPECT_INVALID(interpreter_create_handle(&a100, &handle), "ANYBLAS_PROFILE");
    cr_expect(!selector && !handle);

    saved(slow_tensor_cores);
    REQUIRE(interpreter_create_handle(&a100, &handle));
    REQUIRE(anyblasSelectorCreateFromHandle(&selector, handle));
    cr_expect(!chooses_tensor_cores(selector));
    cr_expect(!chooses_tensor_cores(selector_for("sm_80")));
    cr_expect(chooses_tensor_cores(selector_for("sm_86")));
    REQUIRE(anyblasDestroy(handle));
}

/* Else a device's cache of plans would mix two models. */
Test(profile_files, the_first_selector_settles_the_profile)
{
    unsetenv("ANYBLAS_PROFILE");
    cr_expect(chooses_tensor_cores(selector_for("sm_80")));
    setenv("ANYBLAS_PROFILE", saved(slow_tensor_cores), 1);
    cr_expect(chooses_tensor_cores(selector_for("sm_80")));
}

static void *predict_square(void *microseconds)
{
    anyblasSelector_t selector = NULL;
    anyblasAlgorithm_t chosen = {0};
    if (anyblasSelectorCreate(&selector, "sm_80") == ANYBLAS_STATUS_SUCCESS) {
        anyblasSelectorGetHeuristic(selector, &square, &chosen);
        anyblasSelectorDestroy(selector);
    }
    *(double *)microseconds = chosen.predictedMicroseconds;
    return NULL;
}

Test(profile_files, threads_that_start_together_all_get_the_profile)
{
    pthread_t threads[8];
    double microseconds[COUNT_OF(threads)];
    setenv("ANYBLAS_PROFILE", saved(slow_tensor_cores), 1);
    for (int i = 0; i < COUNT_OF(threads); i++)
        cr_assert_eq(pthread_create(&threads[i], NULL, predict_square, &microseconds[i]), 0);
    for (int i = 0; i < COUNT_OF(threads); i++) {
        pthread_join(threads[i], NULL);
        cr_expect_gt(microseconds[i], 1e6);
    }
}

Test(figures, a_device_comes_back_from_its_text)
{
    device_caps caps, parsed;
    REQUIRE(caps_for_target("nvidia-vulkan", &caps));
    caps.units = 28;
    caps.memory_gb_per_s = 636.364;
    caps.max_blocks = UINT32_MAX;
    caps.limits.matrices[1] = (ir_matrix_shape){IR_BF16, 16, 8, 16};
    buffer text = {0};
    REQUIRE(append_figures(&text, &caps));
    cr_expect_str_eq(text.data, "nvidia-vulkan units=28 memory_mb_per_s=636364 "
                                "max_blocks=4294967295 matrix1_n=8");
    REQUIRE(parse_figures(text.data, &parsed));
    cr_expect(parsed.units == 28 && parsed.memory_gb_per_s == caps.memory_gb_per_s &&
              parsed.max_blocks == UINT32_MAX && parsed.limits.matrices[1].n == 8 &&
              parsed.clock_ghz == caps.clock_ghz);
    buffer_free(&text);

    EXPECT_INVALID(parse_figures((char[]){"sm_80 units=0"}, &parsed), "units");
    EXPECT_INVALID(parse_figures((char[]){"sm_80 units"}, &parsed), "'units'");
    EXPECT_INVALID(parse_figures((char[]){"sm_80 cores=4"}, &parsed), "'cores=4'");
    EXPECT_INVALID(parse_figures((char[]){"amd-rdna3 matrix0_k=0"}, &parsed), "matrix0");
}

Test(figures, a_selector_has_those_of_its_device)
{
    const char *figures = NULL;
    anyblasSelector_t selector = selector_for("sm_80");
    REQUIRE(anyblasSelectorGetFigures(selector, &figures));
    cr_expect_str_eq(figures, "sm_80");
    EXPECT_INVALID(anyblasSelectorGetFigures(selector, NULL), "figures");
    EXPECT_INVALID(anyblasSelectorGetFigures(NULL, &figures), "selector");
    anyblasSelectorDestroy(selector);

    REQUIRE(interpreter_create_handle(&(interpreter_options){.target = "sm_80", .compute_units = 3},
                                      &handle));
    REQUIRE(anyblasSelectorCreateFromHandle(&selector, handle));
    REQUIRE(anyblasDestroy(handle));
    REQUIRE(anyblasSelectorGetFigures(selector, &figures));
    cr_expect(strstr(figures, "sm_80 units=3") == figures, "%s", figures);
    anyblasSelectorDestroy(selector);
}
