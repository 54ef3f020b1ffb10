/* The frame of a scatter chart: two logarithmic axes, and a legend at the right. */
#ifndef BENCH_REPORT_PICTURE_PLOT_H
#define BENCH_REPORT_PICTURE_PLOT_H

#include "bench/report/picture/svg.h"

typedef struct {
    const char *title;
    span values;
    figure_name *name;
} dimension;

typedef struct {
    FILE *out;
    axis x, y;
    double legend_y;
} plot;

/* svg_end ends it. */
plot plot_begin(FILE *out, const char *title, const char *subtitle, dimension x, dimension y);
point plot_place(const plot *p, double x, double y);

/* The part of the line y = slope * x, up to a height of `most`, that lies within the axes. */
void plot_slope(const plot *p, double slope, double most, const char *style, const char *colour);

/* Each adds a line to the legend. */
void legend_heading(plot *p, const char *text);
void legend_mark(plot *p, mark look, const char *text);
void legend_line(plot *p, const char *style, const char *colour, const char *text,
                 const char *value);

#endif
