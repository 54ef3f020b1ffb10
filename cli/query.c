#include "cli/query.h"

#include "cli/support/failure.h"

#include <stdlib.h>

static anyblasSelector_t selector_for_default_device(void)
{
    anyblasHandle_t handle = NULL;
    require(succeeded(anyblasCreate(&handle)) ||
            fail("%s\nWith --target, no device is needed.", last_failure()));
    anyblasSelector_t selector = NULL;
    const bool created = succeeded(anyblasSelectorCreateFromHandle(&selector, handle));
    anyblasDestroy(handle);
    require(created);
    return selector;
}

static void load_tuning_file(anyblasSelector_t selector, const char *path)
{
    anyblasTuningCounts_t counts;
    require(succeeded(anyblasSelectorLoadTuning(selector, path, &counts)));
    if (counts.stale + counts.foreign > 0)
        notice("%s: rows skipped: %d stale, and %d of another device; ANYBLAS_LOG=1 says why", path,
               counts.stale, counts.foreign);
}

/* What a new handle would have. */
static anyblasMath_t inherited_math(void)
{
    const char *name = getenv("ANYBLAS_MATH");
    return name && name[0] ? require_math("ANYBLAS_MATH", name) : ANYBLAS_DEFAULT_MATH;
}

query parse_query(words arguments, bool *as_json)
{
    const char *target = NULL, *math = NULL, *algorithm = NULL, *tuning = NULL;
    const char *fields[FIELD_COUNT] = {0};
    const option options[] = {
        {"--target", .value = &target},
        {"--type", .value = &fields[FIELD_TYPE]},
        {"--trans", .value = &fields[FIELD_TRANS]},
        {"--batch", .value = &fields[FIELD_BATCH]},
        {"--math", .value = &math},
        {"--algorithm", .value = &algorithm},
        {"--tuning", .value = &tuning},
        {as_json ? "--json" : NULL, .flag = as_json},
        {0},
    };
    query q = {.shape = shape_from_words(parse_options(arguments, options), fields)};
    q.problem = math ? shape_problem(&q.shape) : shape_problem_in_mode(&q.shape, inherited_math());
    q.is_custom = algorithm != NULL;
    if (math)
        q.problem.math = require_math("--math", math);
    if (algorithm && !succeeded(anyblasParseAlgorithmName(algorithm, &q.algorithm)))
        usage_error("%s", last_failure());
    q.selector = target ? selector_for_target(target) : selector_for_default_device();
    if (tuning)
        load_tuning_file(q.selector, tuning);
    require(succeeded(algorithm
                          ? anyblasSelectorCheckAlgorithm(q.selector, &q.problem, &q.algorithm)
                          : anyblasSelectorGetHeuristic(q.selector, &q.problem, &q.algorithm)));
    return q;
}
