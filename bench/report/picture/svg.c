#include "bench/report/picture/svg.h"

#include <math.h>
#include <string.h>

enum { COLUMN_GAP = 44, GAP_PER_LETTER = 8, ROW_GAP = 34 };

void svg_begin(FILE *out, double height, const char *title, const char *subtitle)
{
    fprintf(out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%.0f\" "
            "viewBox=\"0 0 %d %.0f\" role=\"img\" aria-label=\"",
            CHART_WIDTH, height, CHART_WIDTH, height);
    put_text(out, "%s", title);
    fputs("\">\n<rect class=\"paper\" width=\"100%\" height=\"100%\" rx=\"10\"/>\n", out);
    svg_text(out, (point){CHART_MARGIN, 28}, "heading", "%s", title);
    svg_text(out, (point){CHART_MARGIN, 50}, "muted", "%s", subtitle);
}

void svg_end(FILE *out)
{
    fputs("</svg>\n", out);
}

void svg_text(FILE *out, point at, const char *style, const char *format, ...)
{
    fprintf(out, "<text x=\"%.1f\" y=\"%.1f\" class=\"%s\">", at.x, at.y + 4.5, style);
    va_list values;
    va_start(values, format);
    vput_text(out, format, values);
    va_end(values);
    fputs("</text>\n", out);
}

void svg_line(FILE *out, point from, point to, const char *style, const char *colour)
{
    fprintf(out, "<path d=\"M%.1f %.1fL%.1f %.1f\" class=\"%s %s\"/>\n", from.x, from.y, to.x, to.y,
            style, colour);
}

void svg_box(FILE *out, point from, point to, const char *style, const char *colour)
{
    fprintf(out, "<path d=\"M%.1f %.1fH%.1fV%.1fH%.1fz\" class=\"%s %s\"/>\n", from.x, from.y, to.x,
            to.y, from.x, style, colour);
}

void svg_mark(FILE *out, point at, mark look, const char *format, ...)
{
    const double r = look.radius * 1.3; /* gives a diamond the circle's area */
    if (look.form == MARK_CIRCLE)
        fprintf(out, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%.1f\"", at.x, at.y, look.radius);
    else
        fprintf(out, "<path d=\"M%.1f %.1fm0 %.1fl%.1f %.1f %.1f %.1f %.1f %.1fz\"", at.x, at.y, -r,
                r, r, -r, r, -r, -r);
    fprintf(out, " class=\"%s %s\"><title>", look.style, look.colour);
    va_list values;
    va_start(values, format);
    vput_text(out, format, values);
    va_end(values);
    fputs(look.form == MARK_CIRCLE ? "</title></circle>\n" : "</title></path>\n", out);
}

void svg_columns(FILE *out, const axis *x, double top, double bottom, figure_name *name)
{
    double ticks[MAX_TICKS];
    const double widest = (double)strlen(name(100).text) * GAP_PER_LETTER;
    const int count = axis_ticks(x, fmax(COLUMN_GAP, widest), ticks);
    for (int i = 0; i < count; i++) {
        const double place = axis_place(x, ticks[i]);
        svg_line(out, (point){place, top}, (point){place, bottom}, "", "rule");
        svg_text(out, (point){place, bottom + 13}, "muted small middle", "%s", name(ticks[i]).text);
    }
}

void svg_rows(FILE *out, const axis *y, double left, double right, figure_name *name)
{
    double ticks[MAX_TICKS];
    const int count = axis_ticks(y, ROW_GAP, ticks);
    for (int i = 0; i < count; i++) {
        const double place = axis_place(y, ticks[i]);
        svg_line(out, (point){left, place}, (point){right, place}, "", "rule");
        svg_text(out, (point){left - 8, place}, "muted small end", "%s", name(ticks[i]).text);
    }
}
