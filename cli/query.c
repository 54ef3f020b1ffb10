#include "query.h"

#include "failure.h"
#include "math_mode.h"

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

query parse_query(words arguments)
{
    const char *target = NULL;
    const char *math = NULL;
    const char *fields[FIELD_COUNT] = {0};
    const option options[] = {
        {"--target", .value = &target},
        {"--type", .value = &fields[FIELD_TYPE]},
        {"--trans", .value = &fields[FIELD_TRANS]},
        {"--batch", .value = &fields[FIELD_BATCH]},
        {"--math", .value = &math},
        {0},
    };
    const shape s = shape_from_words(parse_options(arguments, options), fields);
    query q = {.type = shape_type(&s), .problem = shape_problem(&s)};
    if (math && !find_math_mode(math, &q.problem.math))
        usage_error("--math is '%s', but must be default, pedantic, fast or tf32", math);
    q.selector = target ? selector_for_target(target) : selector_for_default_device();
    return q;
}
