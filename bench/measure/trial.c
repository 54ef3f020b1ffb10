#include "bench/measure/trial.h"

outcome check_anyblas(workload *work, const anyblasAlgorithm_t *algorithm)
{
    if (workload_pin(work, algorithm))
        return workload_check(work, SIDE_ANYBLAS);
    outcome refused = {0};
    condemn(&refused, VERDICT_FAILED);
    return refused;
}

outcome check_peer(workload *work)
{
    return work->rig->peer ? workload_check(work, SIDE_PEER) : (outcome){0};
}

void compare_sides(workload *work, const timing_plan *plan, const anyblasAlgorithm_t *algorithm,
                   outcome sides[SIDE_COUNT])
{
    sides[SIDE_ANYBLAS] = check_anyblas(work, algorithm);
    sides[SIDE_PEER] = check_peer(work);
    if (!plan)
        return;
    const entrant entrants[SIDE_COUNT] = {{SIDE_ANYBLAS, algorithm, &sides[SIDE_ANYBLAS]},
                                          {SIDE_PEER, algorithm, &sides[SIDE_PEER]}};
    time_on_device(work, plan, entrants, SIDE_COUNT);
    time_on_host(work, entrants);
}
