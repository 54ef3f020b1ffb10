/* usage: predicted_timings TARGET TYPE COUNT FILE
 * Records random shapes of a device that runs as the cost model says, give or take 2%. */
#include "bench/report/timings_file.h"
#include "bench/shapes/random.h"
#include "bench/shapes/source.h"
#include "cli/support/failure.h"

#include <math.h>
#include <stdlib.h>

static void record_shape(timings_file *out, anyblasSelector_t selector, const shape *s)
{
    static int drawn;
    const anyblasGemmProblem_t problem = shape_problem(s);
    int count = 0;
    anyblasAlgorithm_t *listed =
        list_algorithms(anyblasSelectorListAllAlgorithms, selector, &problem, &count);
    require(listed != NULL);
    candidate_list list = {allocate((size_t)count, sizeof *list.at), 0};
    for (int i = 0; i < count; i++) {
        const double us = listed[i].predictedMicroseconds;
        const outcome timed = {.verdict = VERDICT_RIGHT,
                               .device_us = us * (1 + 0.02 * sin(drawn++))};
        if (us <= 2.5 * listed->predictedMicroseconds)
            list.at[list.count++] = (candidate){listed[i], .brief = timed};
    }
    require(timings_file_add(out, &problem, list));
    free(list.at);
    free(listed);
}

int main(int argc, char **argv)
{
    require(argc == 5 || fail("expected TARGET TYPE COUNT FILE"));
    anyblasSelector_t selector = selector_for_target(argv[1]);
    const shape model = model_shape(&(shape_source){.as = argv[2]});
    timings_file out;
    require(
        timings_file_open(&out, argv[4], selector, &(anyblasDeviceInfo_t){.name = "the model"}));
    for (int i = 0; i < count_option("COUNT", argv[3], 0); i++) {
        const shape s = random_shape(&model, 1, i, i % 2 ? 1 : 8);
        record_shape(&out, selector, &s);
    }
    timings_file_close(&out);
    anyblasSelectorDestroy(selector);
    return EXIT_SUCCESS;
}
