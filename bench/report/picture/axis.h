/* A logarithmic axis. */
#ifndef BENCH_REPORT_PICTURE_AXIS_H
#define BENCH_REPORT_PICTURE_AXIS_H

/* Starts zeroed. */
typedef struct {
    double low, high;
} span;

/* Ignores what is not positive, as NaN is not. */
void span_include(span *values, double value);

typedef struct {
    span values;
    double from, to; /* where their ends lie in the picture */
} axis;

/* Leaves a margin at each end, and spans a factor of at least `least`. */
axis axis_over(span values, double least, double from, double to);
double axis_place(const axis *a, double value);

enum { MAX_TICKS = 32 };

/* Round values, in no order, that lie at least `gap` apart in the picture. Returns their number. */
int axis_ticks(const axis *a, double gap, double ticks[MAX_TICKS]);

#endif
