#include "bench/report/picture/charts.h"

#include <math.h>
#include <string.h>

figure main_figure(const summary *total)
{
    return total->all.figures[FIGURE_RATIO].count > 0 ? FIGURE_RATIO : FIGURE_GFLOPS;
}

const char *title_for(figure which)
{
    return which == FIGURE_GFLOPS ? "speed" : figure_title(which);
}

figure_name *name_for(figure which)
{
    return which == FIGURE_GFLOPS ? rate_name : which == FIGURE_CHOICE ? share_name : ratio_name;
}

mark_form form_of(const anyblasAlgorithm_t *algorithm)
{
    return algorithm->emulation ? MARK_DIAMOND : MARK_CIRCLE;
}

PRINTF_LIKE(2) static void append(caption *c, const char *format, ...)
{
    const size_t used = strlen(c->text);
    va_list values;
    va_start(values, format);
    vsnprintf(c->text + used, sizeof c->text - used, format, values);
    va_end(values);
}

caption describe(const shape_result *result)
{
    caption c = {""};
    append(&c, "%s (%s)\nanyblas: %s, %s\n%s%s", shape_label(&result->shape).text,
           result->shape.group, time_name(measured(result->sides[SIDE_ANYBLAS].device_us)).text,
           rate_name(figure_of(result, FIGURE_GFLOPS)).text, algorithm_label(&result->choice).text,
           result->choice.tuned ? " (tuned)" : "");
    if (!isnan(figure_of(result, FIGURE_RATIO)))
        append(&c, "\ncuBLAS: %s, %s ours", time_name(result->sides[SIDE_PEER].device_us).text,
               ratio_name(figure_of(result, FIGURE_RATIO)).text);
    const candidate *winner = winner_of(result->candidates);
    if (winner)
        append(&c, "\nbest: %s, %s", time_name(winner->final_us).text,
               algorithm_label(&winner->algorithm).text);
    return c;
}
