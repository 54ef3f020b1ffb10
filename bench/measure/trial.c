#include "trial.h"

#include "precompile.h"
#include "progress.h"

#include <string.h>

enum { HOPELESS_SLOWDOWN = 3 };

void compare_sides(workload *work, const timing_plan *plan, outcome sides[SIDE_COUNT])
{
    sides[SIDE_ANYBLAS] = workload_check(work, SIDE_ANYBLAS);
    sides[SIDE_PEER] = work->rig->peer ? workload_check(work, SIDE_PEER) : (outcome){0};
    if (!plan)
        return;
    time_on_device(work, plan, sides);
    time_on_host(work, sides);
}

static outcome try_algorithm(workload *work, const timing_plan *plan,
                             const anyblasAlgorithm_t *algorithm, double best_us)
{
    outcome sides[SIDE_COUNT] = {0};
    if (succeeded(anyblasSetGemmAlgorithm(work->rig->home.handle, algorithm)))
        sides[SIDE_ANYBLAS] = workload_check(work, SIDE_ANYBLAS);
    else
        condemn(&sides[SIDE_ANYBLAS], VERDICT_FAILED);
    if (plan) {
        timing_plan impatient = *plan;
        impatient.cutoff_us = HOPELESS_SLOWDOWN * best_us;
        time_on_device(work, &impatient, sides);
    }
    return sides[SIDE_ANYBLAS];
}

void sweep_algorithms(workload *work, const timing_plan *plan, const anyblasAlgorithm_t *algorithms,
                      int count, outcome *outcomes)
{
    memset(outcomes, 0, (size_t)count * sizeof *outcomes);
    precompile_algorithms(work->rig, &work->shape, algorithms, count);
    for (int i = 0; i < count; i++) {
        show_progress("%s: algorithm %d of %d", shape_label(&work->shape).text, i + 1, count);
        const int best = fastest_outcome(outcomes, i);
        const double best_us = best < 0 ? 0 : outcomes[best].device_us;
        outcomes[i] = try_algorithm(work, plan, &algorithms[i], best_us);
        if (outcomes[i].verdict == VERDICT_FAILED && !rig_is_alive(work->rig))
            break;
    }
    anyblasSetGemmAlgorithm(work->rig->home.handle, NULL);
    clear_progress();
}

int fastest_outcome(const outcome *outcomes, int count)
{
    int best = -1;
    for (int i = 0; i < count; i++) {
        const double us = outcomes[i].device_us;
        if (us > 0 && (best < 0 || us < outcomes[best].device_us))
            best = i;
    }
    return best;
}
