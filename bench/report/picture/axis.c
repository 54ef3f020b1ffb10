#include "bench/report/picture/axis.h"

#include <math.h>
#include <stdbool.h>

void span_include(span *values, double value)
{
    if (value > 0)
        *values =
            (span){values->low > 0 ? fmin(values->low, value) : value, fmax(values->high, value)};
}

axis axis_over(span values, double least, double from, double to)
{
    if (values.low == 0)
        values = (span){1, 1};
    const double width = log(values.high / values.low);
    const double margin = exp(fmax(0.04 * width, (log(least) - width) / 2));
    return (axis){{values.low / margin, values.high * margin}, from, to};
}

double axis_place(const axis *a, double value)
{
    const double share = log(value / a->values.low) / log(a->values.high / a->values.low);
    return a->from + share * (a->to - a->from);
}

static bool has_room(const axis *a, double gap, const double *ticks, int count, double value)
{
    bool room = count < MAX_TICKS && value >= a->values.low && value <= a->values.high;
    for (int i = 0; room && i < count; i++)
        room = fabs(axis_place(a, value) - axis_place(a, ticks[i])) >= gap;
    return room;
}

int axis_ticks(const axis *a, double gap, double ticks[MAX_TICKS])
{
    /* Roundest first. Each needs a decade to be so many gaps long, so that all decades match. */
    static const struct {
        double digits, gaps;
    } steps[] = {{1, 0},  {2, 3.4}, {5, 3.4}, {3, 2.1},  {1.5, 8},  {7, 8},    {4, 11},
                 {9, 22}, {8, 18},  {6, 15},  {1.2, 13}, {2.5, 13}, {1.1, 27}, {9.5, 45}};
    const double decade = fabs(axis_place(a, 10) - axis_place(a, 1));
    const int first = (int)floor(log10(a->values.low)), last = (int)ceil(log10(a->values.high));
    int count = 0;
    for (unsigned i = 0; i < sizeof steps / sizeof *steps; i++) {
        for (int power = first; power <= last && decade >= steps[i].gaps * gap; power++) {
            const double value = steps[i].digits * pow(10, power);
            if (has_room(a, gap, ticks, count, value))
                ticks[count++] = value;
        }
    }
    return count;
}
