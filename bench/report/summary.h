/* The results of many shapes, taken together. */
#ifndef BENCH_REPORT_SUMMARY_H
#define BENCH_REPORT_SUMMARY_H

#include "bench/report/results.h"

typedef struct {
    int wrong, failed;    /* outcomes */
    int imprecise, tuned; /* shapes */
    int tried, left_out;  /* algorithms */
} run_tally;

void tally_add(run_tally *tally, const shape_result *result);

typedef struct {
    int count;
    double log_sum;
    double worst;
    shape worst_shape;
} figure_summary;

double geometric_mean(const figure_summary *sum);

/* Of predicted over measured times. */
typedef struct {
    int count;
    double log_sum, distance_sum, greatest_distance; /* a distance is the size of a log */
} prediction_summary;

typedef struct {
    double bias;           /* the ratios' geometric mean */
    double typical, worst; /* factors, too high or too low; the first is a geometric mean */
} prediction_error;

prediction_error prediction_error_of(const prediction_summary *sum);

typedef enum { OF_FIRST_CHOICES, OF_ALL_ALGORITHMS, PREDICTION_SETS } prediction_set;

const char *prediction_title(prediction_set which);

/* The name is a group's or a family's. It, or the type, is empty where it stands for any. */
typedef struct {
    char name[GROUP_CAPACITY];
    char type[TYPE_CAPACITY];
    int shapes;
    figure_summary figures[FIGURE_COUNT];
    prediction_summary predictions[PREDICTION_SETS];
} group_summary;

typedef enum {
    BY_GROUP, /* each type of each group */
    BY_FAMILY /* each type of each family; and where types differ, each family and each type */
} grouping;

typedef struct {
    group_summary *groups; /* for the caller to free */
    int group_count;
    group_summary all;
} summary;

/* Groups are in order of first appearance. */
summary summarise(const shape_result *results, int count, grouping by);

/* NULL if there is none. */
group_summary *find_group(const summary *total, const char *name, const char *type);

/* For a group that has a name and a type. */
bool is_in_group(const shape_result *result, grouping by, const group_summary *group);

/* The rows of a table: the groups, unless there is only one, and then all. */
static inline int summary_rows(const summary *total)
{
    return total->group_count > 1 ? total->group_count + 1 : 1;
}

static inline const group_summary *summary_row(const summary *total, int row)
{
    return row + 1 < summary_rows(total) ? &total->groups[row] : &total->all;
}

typedef struct {
    const shape *shape; /* NULL unless several kinds of data were timed */
    double slowdown;    /* its time over that of the same shape on normal data */
} slowest_data;

slowest_data find_slowest_data(const shape_result *results, int count);

enum { WORST_LISTED = 10 };

/* Finds the shapes whose first choice fell furthest short of the best, worst first. */
int find_worst_choices(const shape_result *results, int count,
                       const shape_result *worst[WORST_LISTED]);

#endif
