/* The results of `anyblas-bench gemm`, and their summary by group and type. */
#ifndef BENCH_RESULTS_H
#define BENCH_RESULTS_H

#include "trial.h"

typedef struct {
    shape shape;
    anyblasFamily_t family;
    anyblasAlgorithm_t choice; /* the heuristic's */
    bool has_choice;
    outcome sides[SIDE_COUNT];

    /* With --algorithms, in the selector's order. */
    int algorithm_count;
    anyblasAlgorithm_t *algorithms;
    outcome *outcomes;
} shape_result;

/* In each, more is better. */
typedef enum {
    FIGURE_GFLOPS,
    FIGURE_RATIO,      /* cuBLAS's device time over ours */
    FIGURE_HOST_RATIO, /* cuBLAS's host time over ours */
    FIGURE_ACCURACY,   /* cuBLAS's error over ours, where sums are f32 */
    FIGURE_CHOICE,     /* the best algorithm's time over the first's */
    FIGURE_COUNT
} figure;

/* NaN if it was not measured. */
double figure_of(const shape_result *result, figure which);

/* Whether our error is over twice cuBLAS's. */
bool is_imprecise(const shape_result *result);

/* A time or an error of an outcome; NaN if it was not measured. */
double measured(double value);
double measured_error(const outcome *result);

typedef struct {
    int count;
    double log_sum;
    double worst;
    shape worst_shape;
} figure_summary;

double geometric_mean(const figure_summary *sum);

typedef struct {
    char name[GROUP_CAPACITY];
    char type[TYPE_CAPACITY];
    int shapes;
    figure_summary figures[FIGURE_COUNT];
} group_summary;

typedef struct {
    group_summary *groups; /* in order of first appearance */
    int group_count;
    group_summary all;
    int wrong, failed; /* outcomes */
    int imprecise;     /* shapes */
    int skipped;       /* shapes of types that the library, or the data, lacks */
} summary;

/* `groups` must have room for one more. */
void summary_add(summary *total, const shape_result *result);

#endif
