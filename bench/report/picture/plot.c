#include "bench/report/picture/plot.h"

#include <math.h>

enum { LEFT = 108, RIGHT = 660, TOP = HEADING_HEIGHT + 32, BOTTOM = 470, HEIGHT = BOTTOM + 56 };
enum { LEGEND_X = RIGHT + 24, KEY_WIDTH = 26, LEAST_SPAN = 10 };

plot plot_begin(FILE *out, const char *title, const char *subtitle, dimension x, dimension y)
{
    const plot p = {out, axis_over(x.values, LEAST_SPAN, LEFT, RIGHT),
                    axis_over(y.values, LEAST_SPAN, BOTTOM, TOP), TOP};
    svg_begin(out, HEIGHT, title, subtitle);
    svg_columns(out, &p.x, TOP, BOTTOM, x.name);
    svg_rows(out, &p.y, LEFT, RIGHT, y.name);
    svg_line(out, (point){LEFT, BOTTOM}, (point){RIGHT, BOTTOM}, "", "plain");
    svg_line(out, (point){LEFT, BOTTOM}, (point){LEFT, TOP}, "", "plain");
    svg_text(out, (point){(LEFT + RIGHT) / 2.0, BOTTOM + 36}, "small middle", "%s", x.title);
    svg_text(out, (point){LEFT - 8, TOP - 14}, "small end", "%s", y.title);
    return p;
}

point plot_place(const plot *p, double x, double y)
{
    return (point){axis_place(&p->x, x), axis_place(&p->y, y)};
}

void plot_slope(const plot *p, double slope, double most, const char *style, const char *colour)
{
    const double from = fmax(p->x.values.low, p->y.values.low / slope);
    const double to = fmin(p->x.values.high, fmin(most, p->y.values.high) / slope);
    if (from < to)
        svg_line(p->out, plot_place(p, from, slope * from), plot_place(p, to, slope * to), style,
                 colour);
}

void legend_heading(plot *p, const char *text)
{
    p->legend_y += p->legend_y > TOP ? LINE_HEIGHT / 2.0 : 4;
    svg_text(p->out, (point){LEGEND_X, p->legend_y}, "small strong", "%s", text);
    p->legend_y += LINE_HEIGHT;
}

static void end_entry(plot *p, const char *text)
{
    svg_text(p->out, (point){LEGEND_X + KEY_WIDTH, p->legend_y}, "small", "%s", text);
    p->legend_y += LINE_HEIGHT;
}

void legend_mark(plot *p, mark look, const char *text)
{
    svg_mark(p->out, (point){LEGEND_X + 9, p->legend_y}, look, "%s", text);
    end_entry(p, text);
}

void legend_line(plot *p, const char *style, const char *colour, const char *text,
                 const char *value)
{
    const double y = p->legend_y;
    svg_line(p->out, (point){LEGEND_X, y}, (point){LEGEND_X + 18, y}, style, colour);
    svg_text(p->out, (point){CHART_WIDTH - CHART_MARGIN, y}, "muted small end", "%s", value);
    end_entry(p, text);
}
