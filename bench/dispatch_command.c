/* Times the selector's queries, with no GPU. */
#include "commands.h"
#include "failure.h"
#include "json.h"
#include "random.h"
#include "statistics.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { PROBLEMS = 256, REPEATS = 7, SAMPLE_US = 2000, MAX_LISTED = 4096 };

typedef struct {
    anyblasSelector_t selector;
    anyblasGemmProblem_t *problems;
    anyblasAlgorithm_t *listed;
} query_bench;

typedef anyblasStatus_t query(const query_bench *bench, const anyblasGemmProblem_t *problem);

static anyblasStatus_t classify(const query_bench *bench, const anyblasGemmProblem_t *problem)
{
    anyblasFamily_t family;
    return anyblasSelectorClassify(bench->selector, problem, &family);
}

static anyblasStatus_t heuristic(const query_bench *bench, const anyblasGemmProblem_t *problem)
{
    return anyblasSelectorGetHeuristic(bench->selector, problem, bench->listed);
}

static anyblasStatus_t enumerate(const query_bench *bench, const anyblasGemmProblem_t *problem)
{
    int count = 0;
    return anyblasSelectorListAlgorithms(bench->selector, problem, bench->listed, MAX_LISTED,
                                         &count);
}

/* Log-uniform from 4 to 32768. */
static int64_t random_size(int64_t index)
{
    const double fraction = (double)(random_bits(SEED_PROBLEMS, index) >> 32) * 0x1p-32;
    return llround(exp2(2 + 13 * fraction));
}

static anyblasGemmProblem_t *random_problems(void)
{
    anyblasGemmProblem_t *problems = allocate(PROBLEMS, sizeof *problems);
    for (int64_t i = 0; i < PROBLEMS; i++)
        problems[i] = (anyblasGemmProblem_t){.m = random_size(3 * i),
                                             .n = random_size(3 * i + 1),
                                             .k = random_size(3 * i + 2),
                                             .transa = i & 1 ? ANYBLAS_OP_T : ANYBLAS_OP_N,
                                             .transb = i & 2 ? ANYBLAS_OP_T : ANYBLAS_OP_N};
    return problems;
}

static double sample_ns(const query_bench *bench, query *ask)
{
    const double start = now_us();
    int queries = 0;
    do {
        for (int i = 0; i < PROBLEMS; i++)
            require(succeeded(ask(bench, &bench->problems[i])));
        queries += PROBLEMS;
    } while (now_us() - start < SAMPLE_US);
    return (now_us() - start) * 1e3 / queries;
}

static double time_ns(const query_bench *bench, query *ask)
{
    double samples[REPEATS];
    for (int i = 0; i < REPEATS; i++)
        samples[i] = sample_ns(bench, ask);
    return median(samples, REPEATS);
}

static void report(const query_bench *bench, const char *target, bool json)
{
    int configurations = 0;
    require(succeeded(anyblasSelectorGetAlgorithmCount(bench->selector, &configurations)));
    const double classify_ns = time_ns(bench, classify);
    const double heuristic_ns = time_ns(bench, heuristic);
    const double enumeration_ns = time_ns(bench, enumerate);
    if (!json) {
        printf("target: %s, %d tile configurations, %d random shapes\n", target, configurations,
               PROBLEMS);
        printf("classify    %10.1f ns\nheuristic   %10.1f ns\nenumeration %10.1f ns\n", classify_ns,
               heuristic_ns, enumeration_ns);
        return;
    }
    json_begin_object(NULL);
    json_string("target", target);
    json_integer("configurations", configurations);
    json_integer("shapes", PROBLEMS);
    json_number("classify_ns", classify_ns);
    json_number("heuristic_ns", heuristic_ns);
    json_number("enumeration_ns", enumeration_ns);
    json_end_object();
}

int dispatch_command(words arguments)
{
    const char *target = "sm_80";
    bool json = false;
    const option options[] = {{"--target", .value = &target}, {"--json", .flag = &json}, {0}};
    expect_no_words(parse_options(arguments, options));

    query_bench bench = {.selector = selector_for_target(target)};
    bench.problems = random_problems();
    bench.listed = allocate(MAX_LISTED, sizeof *bench.listed);
    report(&bench, target, json);
    free(bench.listed);
    free(bench.problems);
    anyblasSelectorDestroy(bench.selector);
    return EXIT_SUCCESS;
}
