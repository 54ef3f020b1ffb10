/* The sweep, on a Vulkan device whose clock and faults follow a script. Linked with --wrap. */
#include "bench/report/results.h"
#include "tests/programs/expect.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

__typeof__(anyblasGemmEx) __real_anyblasGemmEx, __wrap_anyblasGemmEx;
__typeof__(anyblasSetGemmAlgorithm) __wrap_anyblasSetGemmAlgorithm;
__typeof__(anyblasEventRecord) __wrap_anyblasEventRecord;
__typeof__(anyblasEventElapsedTime) __wrap_anyblasEventElapsedTime;

typedef enum { HONEST, DROPS_A_TERM, WRITES_NOTHING, SKIPS_AN_UNSAMPLED_COLUMN } fault;

/* Times are in hours, beside which the host is never slow. */
typedef struct {
    double hours;
    fault fault;
    double later_hours; /* if not 0, its time once the last algorithm has run */
    int calls;
} role;

enum { MAX_ROLES = 6, SKIPPED = 77 };

static const double hour_us = 3.6e9;
static rig bench;
static candidate candidates[MAX_ROLES];
static role *script, *playing, *last_role;
static int64_t unsampled_column;
static double clock_hours, marks[EVENT_COUNT];

/* Every role runs the selector's own choice. */
anyblasStatus_t __wrap_anyblasSetGemmAlgorithm(anyblasHandle_t handle,
                                               const anyblasAlgorithm_t *algorithm)
{
    (void)handle;
    playing = &script[(const candidate *)algorithm - candidates];
    return ANYBLAS_STATUS_SUCCESS;
}

/* For f32 NN. */
anyblasStatus_t __wrap_anyblasGemmEx(anyblasHandle_t handle, anyblasOperation_t transa,
                                     anyblasOperation_t transb, int64_t m, int64_t n, int64_t k,
                                     const void *alpha, const void *A, anyblasDataType_t Atype,
                                     int64_t lda, const void *B, anyblasDataType_t Btype,
                                     int64_t ldb, const void *beta, void *C,
                                     anyblasDataType_t Ctype, int64_t ldc,
                                     anyblasComputeType_t computeType, anyblasGemmAlgo_t algo)
{
    const bool is_later = playing->later_hours > 0 && last_role->calls > 0;
    clock_hours += is_later ? playing->later_hours : playing->hours;
    playing->calls++;
    const int64_t gap = playing->fault == SKIPS_AN_UNSAMPLED_COLUMN ? unsampled_column : n;
    const int64_t starts[] = {0, gap + 1}, ends[] = {gap, n};
    for (int i = 0; i < 2 && playing->fault != WRITES_NOTHING && starts[i] < n; i++)
        require(succeeded(__real_anyblasGemmEx(
            handle, transa, transb, m, ends[i] - starts[i], k - (playing->fault == DROPS_A_TERM),
            alpha, A, Atype, lda, (const float *)B + starts[i] * ldb, Btype, ldb, beta,
            (float *)C + starts[i] * ldc, Ctype, ldc, computeType, algo)));
    return ANYBLAS_STATUS_SUCCESS;
}

static double *mark_of(anyblasEvent_t event)
{
    int i = 0;
    while (bench.home.events[i] != event)
        i++;
    return &marks[i];
}

anyblasStatus_t __wrap_anyblasEventRecord(anyblasHandle_t handle, anyblasEvent_t event)
{
    (void)handle;
    *mark_of(event) = clock_hours;
    return ANYBLAS_STATUS_SUCCESS;
}

anyblasStatus_t __wrap_anyblasEventElapsedTime(anyblasHandle_t handle, float *milliseconds,
                                               anyblasEvent_t start, anyblasEvent_t end)
{
    (void)handle;
    *milliseconds = (float)((*mark_of(end) - *mark_of(start)) * hour_us * 1e-3);
    return ANYBLAS_STATUS_SUCCESS;
}

static shape_result play(role *roles, int count)
{
    shape_result result = {.shape = {.m = 256, .n = 260, .k = 8, .batch = 1, .type = "f32"},
                           .candidates = {candidates, count}};
    memset(candidates, 0, sizeof candidates);
    script = roles;
    last_role = &roles[count - 1];
    workload work;
    require(workload_open(&work, &bench, &result.shape));
    excerpt sampled = workload_sample(&work);
    unsampled_column = sampled.offsets[2] / sampled.span_bytes + 1;
    EXPECT(sampled.offsets[3] / sampled.span_bytes > unsampled_column, __func__);
    excerpt_destroy(&sampled);
    sweep_algorithms(&work, result.candidates, result.sides);
    workload_close(&work);
    return result;
}

static void wrong_algorithms_are_caught_and_never_win(void)
{
    role roles[] = {{.hours = 8},
                    {.hours = 1, .fault = DROPS_A_TERM},
                    {.hours = 6},
                    {.hours = 1, .fault = WRITES_NOTHING},
                    {.hours = 5, .fault = SKIPS_AN_UNSAMPLED_COLUMN}};
    const shape_result result = play(roles, 5);
    for (int i = 0; i < 5; i++) {
        const bool honest = roles[i].fault == HONEST;
        EXPECT(candidates[i].brief.verdict == (honest ? VERDICT_RIGHT : VERDICT_WRONG), __func__);
        EXPECT((candidate_us(&candidates[i]) > 0) == honest, __func__);
    }
    EXPECT(!candidates[1].wholly_checked && candidates[4].wholly_checked, __func__);
    EXPECT(winner_of(result.candidates) == &candidates[2], __func__);
    EXPECT(candidates[0].wholly_checked && candidates[2].wholly_checked, __func__);
    EXPECT(figure_of(&result, FIGURE_CHOICE) == 0.75, __func__);
}

static void a_wrong_first_choice_has_no_share(void)
{
    role roles[] = {{.hours = 1, .fault = SKIPS_AN_UNSAMPLED_COLUMN}, {.hours = 2}};
    const shape_result result = play(roles, 2);
    EXPECT(result.sides[SIDE_ANYBLAS].verdict == VERDICT_WRONG, __func__);
    EXPECT(winner_of(result.candidates) == &candidates[1], __func__);
    EXPECT(isnan(figure_of(&result, FIGURE_CHOICE)), __func__);
}

static void the_final_decides_and_the_hopeless_run_once(void)
{
    role roles[] = {{.hours = 16, .later_hours = 20},
                    {.hours = 14, .later_hours = 19},
                    {.hours = 15},
                    {.hours = 20},
                    {.hours = 22}};
    const shape_result result = play(roles, 5);
    EXPECT(winner_of(result.candidates) == &candidates[2], __func__);
    EXPECT(figure_of(&result, FIGURE_CHOICE) == 0.75, __func__);
    EXPECT(candidates[1].brief.device_us == 14 * hour_us, __func__);
    EXPECT(candidates[1].final_us == 19 * hour_us, __func__);
    EXPECT(roles[3].calls == 4 && candidates[3].final_us == 0, __func__);
    EXPECT(roles[4].calls == 1 && candidates[4].brief.device_us == 22 * hour_us, __func__);
}

int main(void)
{
    const bool is_open = rig_open(&bench, &(rig_options){.device = "vulkan", .no_peer = true});
    if (is_open) {
        wrong_algorithms_are_caught_and_never_win();
        a_wrong_first_choice_has_no_share();
        the_final_decides_and_the_hopeless_run_once();
    }
    rig_close(&bench);
    return is_open ? failures != 0 : SKIPPED;
}
