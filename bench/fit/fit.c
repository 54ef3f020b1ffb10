/* Levenberg and Marquardt's method, on the logarithms of the constants. */
#include "bench/fit/fit.h"

#include "bench/fit/loss.h"
#include "cli/support/failure.h"
#include "dispatch/select/profile_file.h"

#include <stdlib.h>
#include <string.h>

enum { CONSTANTS = PROFILE_CONSTANTS, MOST_STEPS = 25, MOST_TRIES = 12 };

typedef struct {
    double regret_weight;
    double stiffness; /* the loss for each squared logarithm of a constant over its start */
} phase;

/* Times first, since regret alone cannot tell which algorithms ought to be rivals. One shape's
 * regret is easily fitted away, so the second phase is held closer to its start. */
static const phase phases[] = {{0, 0.01}, {1, 0.2}};

typedef struct {
    const timing_set *set;
    phase phase;
    cost_profile start;
    const char *prefix;
} problem;

typedef struct {
    double at[CONSTANTS];
} logarithms;

bool is_fitted(int constant, const char *prefix)
{
    return strncmp(label_constant(constant).name, prefix, strlen(prefix)) == 0;
}

static void hold_still(quadratic *near, int index)
{
    near->slope[index] = 0;
    for (int i = 0; i < CONSTANTS; i++)
        near->curvature[i][index] = near->curvature[index][i] = 0;
}

static cost_profile move(cost_profile costs, const logarithms *by)
{
    for (int i = 0; i < CONSTANTS; i++)
        *constant_at(&costs, i) = fmin(*constant_at(&costs, i) * exp(by->at[i]), MAX_CONSTANT);
    return costs;
}

static double whole_loss(const problem *p, const logarithms *moved, quadratic *near)
{
    const cost_profile costs = move(p->start, moved);
    double loss = measure_loss(&costs, p->set, p->phase.regret_weight, near);
    for (int i = 0; i < CONSTANTS; i++) {
        loss += p->phase.stiffness * moved->at[i] * moved->at[i];
        if (near) {
            if (!is_fitted(i, p->prefix))
                hold_still(near, i);
            near->slope[i] += 2 * p->phase.stiffness * moved->at[i];
            near->curvature[i][i] += 2 * p->phase.stiffness;
        }
    }
    return loss;
}

/* To the lowest point of the damped quadratic, by Cholesky's factors. */
static logarithms step_down(const quadratic *near, double damping, logarithms from)
{
    double(*factor)[CONSTANTS] = allocate(CONSTANTS, sizeof *factor);
    double step[CONSTANTS];
    for (int i = 0; i < CONSTANTS; i++) {
        step[i] = -near->slope[i];
        for (int j = 0; j <= i; j++) {
            double rest = near->curvature[i][j];
            for (int k = 0; k < j; k++)
                rest -= factor[i][k] * factor[j][k];
            factor[i][j] = j < i ? rest / factor[j][j] : sqrt(rest + damping);
            step[i] -= j < i ? factor[i][j] * step[j] : 0;
        }
        step[i] /= factor[i][i];
    }
    for (int i = CONSTANTS - 1; i >= 0; i--) {
        for (int j = i + 1; j < CONSTANTS; j++)
            step[i] -= factor[j][i] * step[j];
        step[i] /= factor[i][i];
        from.at[i] += step[i];
    }
    free(factor);
    return from;
}

/* Takes one step, damped until it lowers the loss. Returns the share of the loss that it saves. */
static double improve(const problem *p, logarithms *moved, double *damping)
{
    quadratic *near = allocate(1, sizeof *near);
    const double loss = whole_loss(p, moved, near);
    double saved = 0;
    for (int tries = 0; tries < MOST_TRIES && saved == 0; tries++) {
        const logarithms next = step_down(near, *damping, *moved);
        const double next_loss = whole_loss(p, &next, NULL);
        if (next_loss < loss) {
            *moved = next;
            saved = 1 - next_loss / loss;
        }
        *damping *= saved > 0 ? 0.25 : 4;
    }
    free(near);
    return saved;
}

cost_profile fit_profile(const cost_profile *start, const timing_set *set, const char *prefix)
{
    const double negligible = 5e-4;
    cost_profile costs = *start;
    for (int i = 0; i < COUNT_OF(phases); i++) {
        const problem p = {set, phases[i], costs, prefix};
        logarithms moved = {{0}};
        double damping = 0.01 * set->count;
        for (int steps = 0; steps < MOST_STEPS; steps++) {
            /* A step that is damped more than the constants are held says little of what is left.
             */
            const double saved = improve(&p, &moved, &damping);
            if (saved == 0 || (saved < negligible && damping < p.phase.stiffness))
                break;
        }
        costs = move(costs, &moved);
    }
    return costs;
}
