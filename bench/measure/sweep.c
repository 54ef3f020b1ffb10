#include "bench/measure/sweep.h"

#include "bench/measure/progress.h"
#include "bench/measure/trial.h"

#include <math.h>

/* An algorithm this many times slower than the best so far cannot win. */
static const double hopeless = 1.5;
/* Nor is one worth a place in the final beyond this, which allows for a drifting clock. */
static const double distant = 1.2;

enum { LAUNCH_US = 15 /* at most so much of a lone call's time */, FINALISTS = MAX_ENTRANTS - 1 };

static bool is_right(const candidate *c)
{
    return c->brief.verdict == VERDICT_RIGHT;
}

static bool lost_the_device(const workload *work, const candidate *c)
{
    return c->brief.verdict == VERDICT_FAILED && !rig_is_alive(work->rig);
}

static void show_place(const workload *work, candidate_list list, int i)
{
    show_progress("%s: algorithm %d of %d", shape_label(&work->shape).text, i + 1, list.count);
}

/* The call that is checked is also the first to be timed. */
static void check_and_time(workload *work, excerpt *part, candidate *c)
{
    double us = 0;
    if (workload_pin(work, &c->algorithm) && time_one_call(work, part, &us))
        c->brief = workload_judge(work, SIDE_ANYBLAS, part);
    else
        condemn(&c->brief, VERDICT_FAILED);
    c->wholly_checked = part == &work->whole;
    if (is_right(c)) {
        c->brief.device_us = us;
        c->brief.samples = 1;
    }
}

static void time_briefly(workload *work, candidate *c, double best_us)
{
    timing_plan plan = quick_timing;
    if (c->brief.device_us - LAUNCH_US > hopeless * best_us) {
        if (c->brief.device_us >= plan.sample_us)
            return;
        plan.repeats = 1;
    }
    time_on_device(work, &plan, &(entrant){SIDE_ANYBLAS, &c->algorithm, &c->brief}, 1);
}

static bool run_heats(workload *work, candidate_list list)
{
    const bool samples = list.count > 1 && is_worth_sampling(&work->shape);
    excerpt columns = samples ? workload_sample(work) : (excerpt){0};
    double best_us = INFINITY;
    bool alive = true;
    for (int i = 0; alive && i < list.count; i++) {
        candidate *c = &list.at[i];
        show_place(work, list, i);
        check_and_time(work, samples && i > 0 ? &columns : &work->whole, c);
        time_briefly(work, c, best_us);
        if (is_right(c))
            best_us = fmin(best_us, c->brief.device_us);
        alive = !lost_the_device(work, c);
    }
    excerpt_destroy(&columns);
    return alive;
}

static candidate *fastest_outside(candidate_list list, candidate *const *chosen, int count)
{
    candidate *best = NULL;
    for (candidate *c = list.at; c < list.at + list.count; c++) {
        bool is_free = is_right(c);
        for (int i = 0; i < count; i++)
            is_free &= chosen[i] != c;
        if (is_free && (!best || c->brief.device_us < best->brief.device_us))
            best = c;
    }
    return best;
}

static int choose_finalists(candidate_list list, candidate *finalists[FINALISTS])
{
    const candidate *fastest = fastest_outside(list, NULL, 0);
    int count = 0;
    if (is_right(list.at))
        finalists[count++] = list.at;
    while (fastest && count < FINALISTS) {
        candidate *next = fastest_outside(list, finalists, count);
        if (!next || next->brief.device_us > distant * fastest->brief.device_us)
            break;
        finalists[count++] = next;
    }
    return count;
}

/* The least of many noisy times is too low, and clocks drift, so only fresh times are compared. */
static void run_final(workload *work, candidate_list list, outcome sides[SIDE_COUNT])
{
    candidate *finalists[FINALISTS];
    outcome results[FINALISTS];
    entrant entrants[MAX_ENTRANTS];
    const int count = choose_finalists(list, finalists);
    for (int i = 0; i < count; i++) {
        results[i] = finalists[i]->brief;
        entrants[i] = (entrant){SIDE_ANYBLAS, &finalists[i]->algorithm, &results[i]};
    }
    entrants[count] = (entrant){SIDE_PEER, NULL, &sides[SIDE_PEER]};
    time_on_device(work, &careful_timing, entrants, count + 1);

    for (int i = 0; i < list.count; i++)
        list.at[i].final_us = 0;
    for (int i = 0; i < count; i++) {
        finalists[i]->final_us = results[i].device_us;
        if (results[i].verdict != VERDICT_RIGHT)
            finalists[i]->brief = results[i];
    }
    sides[SIDE_ANYBLAS] = count > 0 && finalists[0] == list.at ? results[0] : list.at->brief;
}

static candidate *fastest_in_final(candidate_list list)
{
    candidate *best = NULL;
    for (candidate *c = list.at; c < list.at + list.count; c++)
        if (c->final_us > 0 && (!best || c->final_us < best->final_us))
            best = c;
    return best;
}

/* False if the winner is wrong outside its sampled columns, which puts it out of the running. */
static bool confirm_winner(workload *work, candidate_list list)
{
    candidate *winner = fastest_in_final(list);
    if (!winner || winner->wholly_checked)
        return true;
    const outcome whole = check_anyblas(work, &winner->algorithm);
    winner->wholly_checked = true;
    if (whole.verdict != VERDICT_RIGHT)
        winner->brief = whole;
    return is_right(winner);
}

void sweep_algorithms(workload *work, candidate_list list, outcome sides[SIDE_COUNT])
{
    if (!run_heats(work, list))
        return;
    sides[SIDE_PEER] = check_peer(work);
    do
        run_final(work, list, sides);
    while (!confirm_winner(work, list));
}

void check_algorithms(workload *work, candidate_list list, outcome sides[SIDE_COUNT])
{
    for (int i = 0; i < list.count; i++) {
        show_place(work, list, i);
        list.at[i].brief = check_anyblas(work, &list.at[i].algorithm);
        list.at[i].wholly_checked = true;
        if (lost_the_device(work, &list.at[i]))
            return;
    }
    sides[SIDE_ANYBLAS] = list.at->brief;
    sides[SIDE_PEER] = check_peer(work);
}

const candidate *winner_of(candidate_list list)
{
    return fastest_in_final(list);
}
