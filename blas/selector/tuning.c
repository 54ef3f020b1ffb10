/* The public face of tuning. */
#include "blas/runtime/handle.h"
#include "blas/selector/problem_shape.h"
#include "blas/selector/tuning_file.h"
#include "blas/selector/tuning_search.h"

#include <math.h>

enum { USUAL_CANDIDATES = 16 };

_Static_assert(sizeof(anyblasTuneOptions_t) == 128 && sizeof(anyblasTuneResult_t) == 512 &&
                   sizeof(anyblasTuningCounts_t) == 128,
               "public structs grow into their reserved words, never in size");

static anyblasStatus_t keep_winner(anyblasHandle_t handle, const anyblasGemmProblem_t *problem,
                                   const gemm_shape *shape, anyblasTuneResult_t *found)
{
    tuned_choice choice = {.problem = *problem,
                           .nanoseconds = llround(1e3 * found->microseconds),
                           .untuned_nanoseconds = llround(1e3 * found->untunedMicroseconds)};
    TRY(plan_tuned_choice(shape, &handle->dev->caps, &found->algorithm, &choice));
    found->algorithm = choice.algorithm;
    return tuning_table_add(handle->tuning, &choice, 1);
}

anyblasStatus_t anyblasTuneGemm(anyblasHandle_t handle, const anyblasGemmProblem_t *problem,
                                const anyblasTuneOptions_t *options, anyblasTuneResult_t *result)
{
    REQUIRE_HANDLE(handle);
    REQUIRE_POINTER(problem);
    const anyblasTuneOptions_t chosen = options ? *options : (anyblasTuneOptions_t){0};
    REQUIRE(chosen.candidates >= 0, "candidates must not be negative");
    REQUIRE(all_zero(chosen.reserved, COUNT_OF(chosen.reserved)),
            "the options' reserved words must be 0");
    device *dev = handle->dev;
    gemm_problem imagined;
    TRY(imagine_problem(__func__, problem, &dev->caps, scratch_pool_bytes(dev), &imagined));
    release_formula(imagined.formula);
    if (!is_plain(&imagined.shape))
        return FAIL(ANYBLAS_STATUS_NOT_SUPPORTED,
                    "anyblasTuneGemm: it takes no epilogue, scale mode or grouping");
    REQUIRE(problem->m > 0 && problem->n > 0 && problem->k > 0, "m, n and k must be at least 1");
    TRY(handle_enter(handle));
    dispatcher *d = handle->dispatcher;
    anyblasStream_t stream = handle->stream;
    handle_leave(handle);
    VISIT_CONTEXT(handle, stream);
    if (is_capturing(dev, stream))
        return FAIL(ANYBLAS_STATUS_NOT_SUPPORTED,
                    "anyblasTuneGemm: it must wait for the device, so not during a capture");

    anyblasTuneResult_t found;
    TRY(search_algorithms(d, &imagined, chosen.candidates ? chosen.candidates : USUAL_CANDIDATES,
                          &found));
    if (d == handle->whole)
        TRY(keep_winner(handle, problem, &imagined.shape, &found));
    if (result)
        *result = found;
    return ANYBLAS_STATUS_SUCCESS;
}

anyblasStatus_t anyblasLoadTuning(anyblasHandle_t handle, const char *path,
                                  anyblasTuningCounts_t *counts)
{
    REQUIRE_HANDLE(handle);
    REQUIRE_POINTER(path);
    const tuning_scope scope = scope_of_device(handle->dev);
    return load_tuning(handle->tuning, &scope, path, counts);
}

anyblasStatus_t anyblasSaveTuning(anyblasHandle_t handle, const char *path)
{
    REQUIRE_HANDLE(handle);
    REQUIRE_POINTER(path);
    const tuning_scope scope = scope_of_device(handle->dev);
    return save_tuning(handle->tuning, &scope, path);
}
