/* The shapes that charts are made of. A `style` is a list of style.c's classes. */
#ifndef BENCH_REPORT_PICTURE_SVG_H
#define BENCH_REPORT_PICTURE_SVG_H

#include "bench/report/picture/axis.h"
#include "bench/report/picture/markup.h"

enum { CHART_WIDTH = 880, CHART_MARGIN = 20, LINE_HEIGHT = 18, HEADING_HEIGHT = 62 };

typedef struct {
    double x, y;
} point;

typedef enum { MARK_CIRCLE, MARK_DIAMOND } mark_form;

typedef struct {
    mark_form form;
    double radius;
    const char *style, *colour;
} mark;

/* With its heading, above HEADING_HEIGHT. */
void svg_begin(FILE *out, double height, const char *title, const char *subtitle);
void svg_end(FILE *out);

/* `at` is on the middle of the line of text. */
PRINTF_LIKE(4) void svg_text(FILE *out, point at, const char *style, const char *format, ...);
void svg_line(FILE *out, point from, point to, const char *style, const char *colour);
void svg_box(FILE *out, point from, point to, const char *style, const char *colour);

/* The text shows while the pointer is on it. */
PRINTF_LIKE(4) void svg_mark(FILE *out, point at, mark look, const char *format, ...);

/* Rules across a plot, with their values below it or to its left. */
void svg_columns(FILE *out, const axis *x, double top, double bottom, figure_name *name);
void svg_rows(FILE *out, const axis *y, double left, double right, figure_name *name);

#endif
