/* Times the selector's queries, with no GPU. */
#include "base/numeric.h"
#include "base/timing.h"
#include "bench/commands/commands.h"
#include "bench/commands/kernel_count.h"
#include "bench/shapes/random.h"
#include "bench/shapes/source.h"
#include "cli/support/failure.h"
#include "cli/support/json.h"

#include <stdio.h>
#include <stdlib.h>

enum { DRAWN = 256, MAX_CACHED = 256, REPEATS = 7, SAMPLE_US = 2000, MAX_LISTED = 4096 };
enum { WORKSPACE_BYTES = ANYBLAS_USUAL_SCRATCH_BYTES };

typedef struct {
    anyblasSelector_t selector;
    shape_list shapes;
    bool is_drawn; /* and not from a file */
    int64_t passes;
    anyblasGemmProblem_t *problems;
    anyblasAlgorithm_t *listed;
} query_bench;

typedef anyblasStatus_t query(const query_bench *bench, const anyblasGemmProblem_t *problem);

static anyblasStatus_t classify(const query_bench *bench, const anyblasGemmProblem_t *problem)
{
    anyblasFamily_t family;
    return anyblasSelectorClassify(bench->selector, problem, &family);
}

static anyblasStatus_t choose(const query_bench *bench, const anyblasGemmProblem_t *problem)
{
    return anyblasSelectorGetHeuristic(bench->selector, problem, bench->listed);
}

static anyblasStatus_t enumerate(const query_bench *bench, const anyblasGemmProblem_t *problem)
{
    int count = 0;
    return anyblasSelectorListAlgorithms(bench->selector, problem, bench->listed, MAX_LISTED,
                                         &count);
}

static const struct {
    const char *title, *key;
    query *ask;
    bool repeats_problems;
} queries[] = {{"new shape", "new_ns", choose, false},
               {"cached shape", "cached_ns", choose, true},
               {"classify", "classify_ns", classify, false},
               {"enumeration", "enumeration_ns", enumerate, false}};

enum { QUERIES = sizeof queries / sizeof *queries };

/* Makes problems that the selector has never seen. Those of a file keep their sizes, and differ
 * from all before by a byte of workspace. */
static void renew_problems(query_bench *bench)
{
    for (int i = 0; i < bench->shapes.count; i++) {
        shape *s = &bench->shapes.at[i];
        if (bench->is_drawn)
            *s = random_shape(s, bench->passes, i, 1);
        bench->problems[i] = shape_problem(s);
        if (!bench->is_drawn)
            bench->problems[i].workspaceBytes =
                (size_t)(WORKSPACE_BYTES + bench->passes * bench->shapes.count + i);
    }
    bench->passes++;
}

/* Short lists are gone through many times, so that reading the clock adds little. */
static double pass_us(const query_bench *bench, query *ask, int problems, int rounds)
{
    const double start = now_us();
    for (int round = 0; round < rounds; round++)
        for (int i = 0; i < problems; i++)
            require(succeeded(ask(bench, &bench->problems[i])));
    return now_us() - start;
}

static double sample_ns(query_bench *bench, query *ask, bool repeats_problems)
{
    const int count = bench->shapes.count;
    const int problems = repeats_problems ? (int)MIN(count, MAX_CACHED) : count;
    const int rounds = repeats_problems ? MAX_CACHED / problems : 1;
    double us = 0, asked = 0;
    while (us < SAMPLE_US) {
        if (!repeats_problems)
            renew_problems(bench);
        us += pass_us(bench, ask, problems, rounds);
        asked += problems * rounds;
    }
    return us * 1e3 / asked;
}

static double time_ns(query_bench *bench, query *ask, bool repeats_problems)
{
    double samples[REPEATS];
    renew_problems(bench);
    sample_ns(bench, ask, repeats_problems); /* to warm up */
    for (int i = 0; i < REPEATS; i++)
        samples[i] = sample_ns(bench, ask, repeats_problems);
    return median(samples, REPEATS);
}

typedef struct {
    const char *target, *origin;
    int configurations;
    double ns[QUERIES];
    kernel_count kernels;
} findings;

static void print_table(const query_bench *bench, const findings *found)
{
    printf("target: %s, %d tile configurations\n", found->target, found->configurations);
    if (bench->is_drawn)
        printf("shapes: random, %s\n", bench->shapes.at->type);
    else
        printf("shapes: %d, from %s\n", bench->shapes.count, found->origin);
    for (int i = 0; i < QUERIES; i++)
        printf("%-12s %10.1f ns\n", queries[i].title, found->ns[i]);
    if (!bench->is_drawn)
        printf("kernels: at most %d: %d main ones, and at most %d that sum splits, repack or make "
               "residues, which "
               "the API does not show\n",
               found->kernels.main + found->kernels.most_helpers, found->kernels.main,
               found->kernels.most_helpers);
}

static void print_json(const query_bench *bench, const findings *found)
{
    json_begin_object(NULL);
    json_string("target", found->target);
    json_integer("configurations", found->configurations);
    json_integer("shapes", bench->shapes.count);
    for (int i = 0; i < QUERIES; i++)
        json_number(queries[i].key, found->ns[i]);
    if (!bench->is_drawn) {
        json_integer("main_kernels", found->kernels.main);
        json_integer("kernels_at_most", found->kernels.main + found->kernels.most_helpers);
    }
    json_end_object();
}

static chosen_shapes shapes_to_ask(const shape_source *source)
{
    if (source->rest.count > 1)
        usage_error("unexpected argument '%s'", source->rest.at[1]);
    if (source->rest.count == 1)
        return choose_shapes(source, DATA_UNIFORM);
    const shape model = model_shape(source);
    chosen_shapes chosen = {.shapes = {allocate(DRAWN, sizeof model), DRAWN}};
    for (int i = 0; i < DRAWN; i++)
        chosen.shapes.at[i] = model;
    return chosen;
}

int dispatch_command(words arguments)
{
    findings found = {.target = "sm_80"};
    shape_source source = {0};
    bool json = false;
    const option options[] = {{"--target", .value = &found.target},
                              {"--type", .value = &source.fields[PROBLEM_TYPE]},
                              {"--group", .value = &source.fields[FIELD_GROUP]},
                              {"--as", .value = &source.as},
                              {"--json", .flag = &json},
                              {0}};
    source.rest = parse_options(arguments, options);
    query_bench bench = {.selector = selector_for_target(found.target),
                         .is_drawn = source.rest.count == 0};
    const chosen_shapes chosen = shapes_to_ask(&source);
    bench.shapes = chosen.shapes;
    bench.problems = allocate((size_t)bench.shapes.count, sizeof *bench.problems);
    bench.listed = allocate(MAX_LISTED, sizeof *bench.listed);

    found.origin = chosen.origin;
    require(succeeded(anyblasSelectorGetAlgorithmCount(bench.selector, &found.configurations)));
    require(bench.is_drawn || count_kernels(bench.selector, bench.shapes, &found.kernels));
    for (int i = 0; i < QUERIES; i++)
        found.ns[i] = time_ns(&bench, queries[i].ask, queries[i].repeats_problems);
    (json ? print_json : print_table)(&bench, &found);
    free(bench.listed);
    free(bench.problems);
    free(bench.shapes.at);
    anyblasSelectorDestroy(bench.selector);
    return EXIT_SUCCESS;
}
