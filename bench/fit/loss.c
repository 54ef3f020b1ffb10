#include "bench/fit/loss.h"

#include "cli/support/failure.h"

#include <stdlib.h>

/* An error beyond this is more likely a stray timing, or something that the model does not know,
 * and counts by its size rather than its square (Huber's loss). */
static const double stray_error = 0.15;
/* The first choice is drawn by lot, so that the loss is smooth. An algorithm that is predicted to
 * be slower by this share has 1/e of the chance. */
static const double temperature = 0.03;
static const double nudge = 1e-5;

/* One timing's part in the loss, as a function of the logarithm of its prediction. */
typedef struct {
    double log_us;
    double chance; /* of being chosen */
    double slope, curvature;
    double rivalry; /* more curvature, for moves against the others of its shape */
} part;

/* The errors of a shape's fastest algorithms matter most, and all shapes count alike. */
static double add_errors(const timed_shape *s, part *parts)
{
    double all_weights = 0, loss = 0;
    for (int i = 0; i < s->count; i++)
        all_weights += exp(2 * (s->at->log_us - s->at[i].log_us));
    for (int i = 0; i < s->count; i++) {
        const double weight = exp(2 * (s->at->log_us - s->at[i].log_us)) / all_weights;
        const double error = parts[i].log_us - s->at[i].log_us;
        const double held = MIN(fabs(error), stray_error);
        loss += weight * held * (2 * fabs(error) - held);
        parts[i].curvature = 2 * weight * stray_error / MAX(fabs(error), stray_error);
        parts[i].slope = parts[i].curvature * error;
    }
    return loss;
}

static double add_regret(const timed_shape *s, double weight, part *parts)
{
    double least = INFINITY, all_chances = 0, expected = 0;
    for (int i = 0; i < s->count; i++)
        least = s->at[i].is_weighed ? MIN(least, parts[i].log_us) : least;
    for (int i = 0; i < s->count; i++) {
        parts[i].chance = s->at[i].is_weighed ? exp((least - parts[i].log_us) / temperature) : 0;
        all_chances += parts[i].chance;
    }
    for (int i = 0; i < s->count; i++) {
        parts[i].chance /= all_chances;
        expected += parts[i].chance * s->at[i].log_us;
    }
    for (int i = 0; i < s->count; i++) {
        const double pull = weight * parts[i].chance * (s->at[i].log_us - expected) / temperature;
        parts[i].slope -= pull;
        parts[i].rivalry = fabs(pull) / temperature;
    }
    return weight * (expected - s->at->log_us);
}

/* The derivatives of a logarithm of time that are not 0, by rising index. */
typedef struct {
    int count;
    int index[PROFILE_CONSTANTS];
    double value[PROFILE_CONSTANTS];
} gradient;

static void add_derivative(gradient *g, int index, double value)
{
    if (value == 0)
        return;
    g->index[g->count] = index;
    g->value[g->count++] = value;
}

static void differentiate(cost_profile *costs, const timed_shape *s, const timing *t, gradient *g)
{
    const cost_class which = classify_kernel(&t->plan.kernel);
    const double us = predict_us(costs, s, t);
    g->count = 0;
    for (int i = 0; i < PROFILE_CONSTANTS; i++) {
        double *constant = constant_at(costs, i);
        const double held = *constant;
        if (held == 0 ||
            (label_constant(i).which != which && label_constant(i).which != COST_SHARED))
            continue;
        *constant *= 1 + nudge;
        add_derivative(g, i, (predict_us(costs, s, t) / us - 1) / nudge);
        *constant = held;
    }
}

static void add_square(quadratic *near, const gradient *g, double weight)
{
    for (int i = 0; i < g->count; i++) {
        double *row = near->curvature[g->index[i]];
        const double scaled = weight * g->value[i];
        for (int j = 0; j <= i; j++)
            row[g->index[j]] += scaled * g->value[j];
    }
}

/* Moving all of a shape's predictions together changes no choice, so rivalry counts only a
 * gradient's distance from their mean. */
static void add_shape(cost_profile costs, const timed_shape *s, const part *parts, quadratic *near)
{
    double all_rivalry = 0, sum[PROFILE_CONSTANTS] = {0};
    gradient g;
    for (int i = 0; i < s->count; i++) {
        differentiate(&costs, s, &s->at[i], &g);
        add_square(near, &g, parts[i].curvature + parts[i].rivalry);
        for (int j = 0; j < g.count; j++) {
            near->slope[g.index[j]] += parts[i].slope * g.value[j];
            sum[g.index[j]] += parts[i].rivalry * g.value[j];
        }
        all_rivalry += parts[i].rivalry;
    }
    g.count = 0;
    for (int i = 0; i < PROFILE_CONSTANTS && all_rivalry > 0; i++)
        add_derivative(&g, i, sum[i] / all_rivalry);
    add_square(near, &g, -all_rivalry);
}

double measure_loss(const cost_profile *costs, const timing_set *set, double regret_weight,
                    quadratic *near)
{
    double loss = 0;
    for (const timed_shape *s = set->at; s < set->at + set->count; s++) {
        if (s->is_held_out)
            continue;
        part *parts = allocate((size_t)s->count, sizeof *parts);
        for (int i = 0; i < s->count; i++)
            parts[i].log_us = log(predict_us(costs, s, &s->at[i]));
        loss += add_errors(s, parts);
        loss += add_regret(s, regret_weight, parts);
        if (near)
            add_shape(*costs, s, parts, near);
        free(parts);
    }
    return loss;
}
