#include "commands.h"
#include "failure.h"
#include "first_call.h"
#include "gemm_run.h"
#include "math_mode.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct {
    gemm_settings settings;
    const char *fields[FIELD_COUNT]; /* they describe one shape, or filter a file */
    const char *first_call;
    words rest;
} request;

static int64_t algorithms_to_try(bool all, const char *top)
{
    int64_t count = all ? INT32_MAX : 0;
    if (top && !parse_count("--top", top, &count))
        usage_error("%s", last_failure());
    return count;
}

static anyblasMath_t parse_math(const char *source, const char *name)
{
    anyblasMath_t math = ANYBLAS_DEFAULT_MATH;
    if (!find_math_mode(name, &math) || math == ANYBLAS_TF32_TENSOR_OP_MATH)
        usage_error("%s is '%s', but must be default, pedantic or fast; for TF32, use --type tf32",
                    source, name);
    return math;
}

/* The report names the mode, so the environment may supply it but not contradict it. */
static anyblasMath_t choose_math(const char *asked)
{
    const char *inherited = getenv("ANYBLAS_MATH");
    if (!inherited || !*inherited)
        return asked ? parse_math("--math", asked) : ANYBLAS_DEFAULT_MATH;
    const anyblasMath_t math = parse_math("ANYBLAS_MATH", inherited);
    if (asked && parse_math("--math", asked) != math)
        usage_error("--math is '%s', but ANYBLAS_MATH is '%s'", asked, inherited);
    return math;
}

static request parse_request(words arguments)
{
    request r = {0};
    bool algorithms = false;
    const char *top = NULL, *math = NULL, *data = NULL;
    const option options[] = {
        {"--trans", .value = &r.fields[FIELD_TRANS]},
        {"--batch", .value = &r.fields[FIELD_BATCH]},
        {"--type", .value = &r.fields[FIELD_TYPE]},
        {"--group", .value = &r.fields[FIELD_GROUP]},
        {"--device", .value = &r.settings.rig.device},
        {"--math", .value = &math},
        {"--data", .value = &data},
        {"--no-workspace", .flag = &r.settings.rig.no_workspace},
        {"--no-peer", .flag = &r.settings.rig.no_peer},
        {"--check-only", .flag = &r.settings.check_only},
        {"--json", .flag = &r.settings.json},
        {"--algorithms", .flag = &algorithms},
        {"--top", .value = &top},
        {"--first-call", .value = &r.first_call},
        {0},
    };
    r.rest = parse_options(arguments, options);
    r.settings.algorithms = algorithms_to_try(algorithms, top);
    r.settings.rig.math = choose_math(math);
    if (data && !find_data_kind(data, &r.settings.rig.data))
        usage_error("--data is '%s', but must be " DATA_KIND_NAMES, data);
    if (r.rest.count != 1 && r.rest.count != 3)
        usage_error("gemm needs a shapes file, or the three sizes M N K");
    return r;
}

static bool passes(const char *filter, const char *value)
{
    return !filter || strcasecmp(filter, value) == 0;
}

/* Keeps the shapes that pass the filters and can run. Returns how many passed but cannot. */
static int filter_shapes(shape_list *shapes, const request *r)
{
    int kept = 0;
    int skipped = 0;
    for (int i = 0; i < shapes->count; i++) {
        const shape s = shapes->at[i];
        if (!passes(r->fields[FIELD_GROUP], s.group) || !passes(r->fields[FIELD_TYPE], s.type))
            continue;
        if (shape_type(&s) && type_has_data(shape_type(&s), r->settings.rig.data))
            shapes->at[kept++] = s;
        else
            skipped++;
    }
    shapes->count = kept;
    return skipped;
}

static bool run_file(request *r)
{
    if (r->fields[FIELD_TRANS] || r->fields[FIELD_BATCH] || r->first_call)
        usage_error("--trans, --batch and --first-call go with M N K, not with a shapes file");
    const char *path = r->rest.at[0];
    shape_list shapes;
    require(read_shapes_file(path, &shapes));
    r->settings.skipped = filter_shapes(&shapes, r);
    if (shapes.count == 0 && r->settings.skipped > 0)
        notice("%s: nothing to run: a type must be %s", path,
               r->settings.rig.data == DATA_UNIFORM ? GEMM_TYPE_NAMES
                                                    : "f32 or c32, for this data");
    else if (shapes.count == 0)
        notice("%s: no shape has the group and type asked for", path);
    const bool right = shapes.count > 0 && run_shapes(shapes, &r->settings);
    free(shapes.at);
    return right;
}

static side first_call_side(const request *r)
{
    if (r->settings.algorithms || r->settings.check_only || r->settings.rig.data != DATA_UNIFORM)
        usage_error("--first-call does not go with --algorithms, --top, --check-only or --data");
    if (strcasecmp(r->first_call, "anyblas") == 0)
        return SIDE_ANYBLAS;
    if (strcasecmp(r->first_call, "cublas") != 0)
        usage_error("--first-call is '%s', but must be anyblas or cublas", r->first_call);
    return SIDE_PEER;
}

static bool run_one_shape(const request *r)
{
    shape s = shape_from_words(r->rest, r->fields);
    if (!type_has_data(shape_type(&s), r->settings.rig.data))
        usage_error("--data %s needs the type f32 or c32", data_kind_name(r->settings.rig.data));
    if (r->first_call)
        return run_first_call(&s, first_call_side(r), &r->settings);
    return run_shapes((shape_list){&s, 1}, &r->settings);
}

int gemm_command(words arguments)
{
    request r = parse_request(arguments);
    const bool right = r.rest.count == 1 ? run_file(&r) : run_one_shape(&r);
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
