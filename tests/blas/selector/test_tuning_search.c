/* Which candidate wins, on an interpreted device that is as slow and as wrong as a test says. */
#include "dispatch/tune/race.h"
#include "ptx/gemm/arguments.h"
#include "tests/interpreter/interpreter.h"
#include "tests/support/fixture.h"
#include "tests/support/kernels/catalogue.h"

#include <stdlib.h>

TestSuite(tuning_search, .init = do_without_disk_cache, .fini = close_handle);

enum { M = 19, N = 11, K = 41, CANDIDATES = 3, EVERY_KERNEL_BIT = 0xff };

/* So short that no host could keep up, which makes the tuner queue a blocker. */
static const double slow_ms = 0x1p-20;

/* With no workspace, each candidate is one kernel. They are numbered as they first run. */
static struct stage {
    device_kernel *kernels[8];
    int fast, faulty; /* a bit for each kernel */
    bool skips;       /* a faulty kernel does nothing, in place of losing its last term */
    int last;
    int blockers;
    double clock_ms;
    bool is_timing; /* no result is read then, so kernels need not run */
} stage;

static const backend *real;

static int number_kernel(device_kernel *kernel)
{
    int i = 0;
    while (i + 1 < COUNT_OF(stage.kernels) && stage.kernels[i] && stage.kernels[i] != kernel)
        i++;
    stage.kernels[i] = kernel;
    return i;
}

/* Where each kernel has k among its arguments. */
static struct {
    device_kernel *kernel;
    int words, k_word;
} loaded[64];
static _Atomic int loaded_count;

static anyblasStatus_t staged_load(device *dev, const ir_kernel *program, buffer *binary,
                                   device_kernel **kernel)
{
    const anyblasStatus_t status = real->load(dev, program, binary, kernel);
    const ir_argument_layout *layout = &program->arguments;
    const int i = loaded_count++;
    cr_assert_lt(i, COUNT_OF(loaded));
    loaded[i].kernel = *kernel;
    loaded[i].words = layout->words;
    for (int word = 0; word < layout->words; word++)
        if (layout->source[word] == offsetof(gemm_arguments, k) / sizeof(uint32_t))
            loaded[i].k_word = word;
    return status;
}

static anyblasStatus_t staged_launch(device *dev, anyblasStream_t stream,
                                     const kernel_launch *launch)
{
    int i = loaded_count - 1;
    while (loaded[i].kernel != launch->kernel)
        i--;
    uint32_t arguments[IR_MAX_ARGUMENT_WORDS];
    memcpy(arguments, launch->arguments, (size_t)loaded[i].words * sizeof *arguments);
    uint32_t *k = &arguments[loaded[i].k_word];
    if (*k > K) {
        stage.blockers++;
        stage.clock_ms += 1e3;
        return ANYBLAS_STATUS_SUCCESS;
    }
    stage.last = number_kernel(launch->kernel);
    stage.clock_ms += stage.fast >> stage.last & 1 ? slow_ms / 4 : slow_ms;
    const bool is_faulty = stage.faulty >> stage.last & 1;
    if (stage.is_timing || (is_faulty && stage.skips))
        return ANYBLAS_STATUS_SUCCESS;
    *k -= is_faulty;
    kernel_launch changed = *launch;
    changed.arguments = arguments;
    return real->launch(dev, stream, &changed);
}

static anyblasStatus_t staged_record(device *dev, anyblasStream_t stream, anyblasEvent_t event)
{
    (void)dev, (void)stream;
    stage.is_timing = true;
    *(double *)event = 1 + stage.clock_ms;
    return ANYBLAS_STATUS_SUCCESS;
}

static void open_stage(struct stage wanted)
{
    static backend wrapper;
    close_handle();
    stage = wanted;
    REQUIRE(interpreter_create_handle(&(interpreter_options){.target = "sm_80"}, &handle));
    device *dev = interpreter_device(handle);
    real = dev->backend;
    wrapper = *real;
    loaded_count = 0;
    wrapper.load = staged_load;
    wrapper.launch = staged_launch;
    wrapper.record_event = staged_record;
    dev->backend = &wrapper;
}

static const gemm_case small = {.m = M, .n = N, .k = K, .alpha = 1, .workspace = 1};
static const anyblasTuneOptions_t options = {.candidates = CANDIDATES};

static algorithm_list list_small(anyblasSelector_t selector)
{
    const anyblasGemmProblem_t problem = problem_of_case(&small);
    algorithm_list list;
    REQUIRE(list_algorithms(selector, &problem, &list));
    cr_assert_geq(list.count, CANDIDATES);
    return list;
}

static bool have_same_name(const anyblasAlgorithm_t *x, const anyblasAlgorithm_t *y)
{
    return strcmp(name_of(x).text, name_of(y).text) == 0;
}

static anyblasTuneResult_t expect_winner(struct stage wanted, int rank)
{
    open_stage(wanted);
    anyblasSelector_t selector = NULL;
    REQUIRE(anyblasSelectorCreateFromHandle(&selector, handle));
    const algorithm_list before = list_small(selector);
    const anyblasGemmProblem_t problem = problem_of_case(&small);
    anyblasTuneResult_t result;
    REQUIRE(anyblasTuneGemm(handle, &problem, &options, &result));
    stage.is_timing = false;
    cr_expect(have_same_name(&result.algorithm, &before.items[rank]));

    const algorithm_list after = list_small(selector);
    cr_assert_eq(after.count, before.count);
    for (int i = 0; i < after.count; i++) {
        cr_expect(have_same_name(&after.items[i], &before.items[i == 0 ? rank : i - (i <= rank)]));
        cr_expect_eq(after.items[i].tuned, i == 0);
    }
    free(before.items);
    free(after.items);
    REQUIRE(anyblasSelectorDestroy(selector));
    return result;
}

Test(tuning_search, the_fastest_wins_and_the_blocker_is_not_timed)
{
    const anyblasTuneResult_t result = expect_winner((struct stage){.fast = 1 << 2}, 2);
    cr_expect_gt(stage.blockers, 0);
    cr_expect_float_eq(result.microseconds, 1e3 * slow_ms / 4, 1e-9);
    cr_expect_float_eq(result.untunedMicroseconds, 1e3 * slow_ms, 1e-9);
    cr_expect(result.timed == CANDIDATES && result.rejected == 0);
}

Test(tuning_search, a_call_runs_the_winner_unless_it_is_pinned_or_differs)
{
    expect_winner((struct stage){.fast = 1 << 2}, 2);
    expect_gemm(&small);
    cr_expect_eq(stage.last, 2);
    REQUIRE(anyblasSetWorkspace(handle, NULL, 0));
    gemm_case other = small;
    other.workspace = 0;
    stage.last = 0;
    expect_gemm(&other);
    cr_expect_eq(stage.last, 2, "a workspace of 1 byte stands for none");
    other.pedantic = true;
    expect_gemm(&other);
    cr_expect_eq(stage.last, 0);

    anyblasSelector_t selector = NULL;
    REQUIRE(anyblasSelectorCreateFromHandle(&selector, handle));
    const algorithm_list list = list_small(selector);
    REQUIRE(anyblasSetGemmAlgorithm(handle, &list.items[2]));
    expect_gemm(&small);
    cr_expect_eq(stage.last, 1);
    close_handle();
    free(list.items);

    const algorithm_list later = list_small(selector);
    cr_expect_eq(later.items[0].tuned, 1, "the table outlives the handle");
    free(later.items);
    REQUIRE(anyblasSelectorDestroy(selector));
}

Test(tuning_search, a_tie_keeps_the_selectors_choice)
{
    expect_winner((struct stage){0}, 0);
}

Test(tuning_search, a_wrong_candidate_never_wins)
{
    for (int skips = 0; skips < 2; skips++) {
        const struct stage wanted = {.fast = 1 << 1, .faulty = 1 << 1, .skips = skips};
        const anyblasTuneResult_t result = expect_winner(wanted, 0);
        cr_expect(result.timed == CANDIDATES - 1 && result.rejected == 1);
    }
    cr_expect_eq(expect_winner((struct stage){.faulty = 1}, 1).untunedMicroseconds, 0);
}

Test(tuning_search, one_lost_term_is_seen_in_every_type)
{
    for (case_type type = 0; type < CASE_F16_HALF_SCALARS; type++) {
        open_stage((struct stage){.faulty = EVERY_KERNEL_BIT});
        const anyblasGemmProblem_t problem = problem_in_type(problem_of_case(&small), type);
        const anyblasTuneOptions_t one = {.candidates = 1};
        EXPECT_REFUSAL(anyblasTuneGemm(handle, &problem, &one, NULL),
                       ANYBLAS_STATUS_EXECUTION_FAILED, "wrong result");
        stage.faulty = 0;
        REQUIRE(anyblasTuneGemm(handle, &problem, &one, NULL));
    }
}

/* The distances carry each operand past the period of its values. */
Test(tuning_search, the_check_follows_transposes_distances_and_the_bias)
{
    for (int turn = 0; turn < 6; turn++) {
        const bool is_complex = turn >= 4;
        anyblasGemmProblem_t problem = problem_of_case(&small);
        problem.type = is_complex ? ANYBLAS_C_32F : ANYBLAS_R_32F;
        problem.transa = turn & 1 ? ANYBLAS_OP_T + is_complex : ANYBLAS_OP_N;
        problem.transb = turn & 6 ? ANYBLAS_OP_T + is_complex : ANYBLAS_OP_N;
        problem.lda = problem.ldb = 45;
        problem.strideA = problem.strideB = 65500;
        problem.batchCount = 2;
        problem.fused = turn < 2;
        const anyblasTuneOptions_t one = {.candidates = 1};
        open_stage((struct stage){.faulty = EVERY_KERNEL_BIT});
        EXPECT_REFUSAL(anyblasTuneGemm(handle, &problem, &one, NULL),
                       ANYBLAS_STATUS_EXECUTION_FAILED, "wrong result");
        stage.faulty = 0;
        REQUIRE(anyblasTuneGemm(handle, &problem, &one, NULL));
    }
}

/* The race alone, on given times. Runner 0 always takes 100. */

typedef struct {
    double times[7];
    int winner, samples;
} contest;

static anyblasStatus_t sample_contest(void *context, int runner, int calls, double *microseconds)
{
    (void)calls;
    contest *c = context;
    *microseconds = runner == 0 ? 100 : c->times[c->samples++];
    return ANYBLAS_STATUS_SUCCESS;
}

Test(tuning_search, a_challenger_must_be_faster_beyond_noise)
{
    static const contest contests[] = {
        {{95, 95, 95, 95, 95, 95, 95}, .winner = 1, .samples = 7},
        {{500, 95, 95, 95, 95, 95, 95}, .winner = 1, .samples = 7},
        {{99, 99, 99, 99, 99, 99, 99}, .winner = 0, .samples = 7},
        {{90, 110, 90, 110, 90, 90, 90}, .winner = 0, .samples = 7},
        {{200, 200}, .winner = 0, .samples = 2},
    };
    for (int i = 0; i < COUNT_OF(contests); i++) {
        contest c = contests[i];
        c.samples = 0;
        race_result result;
        REQUIRE(run_race(2, sample_contest, &c, &result));
        cr_expect(result.winner == c.winner && c.samples == contests[i].samples, "contest %d", i);
    }
}
