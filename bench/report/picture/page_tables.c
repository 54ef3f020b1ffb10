#include "bench/report/picture/page_tables.h"

#include "bench/report/picture/charts.h"

#include <math.h>

#define NUMBER "td class=n"

/* A heading that starts with a space is a number's. The list ends with NULL. */
static void begin_table(FILE *out, const char *const *headings)
{
    fputs("<table><tr>", out);
    for (; *headings; headings++)
        put_element(out, **headings == ' ' ? "th class=n" : "th", "%s", *headings);
    fputs("</tr>\n", out);
}

static void begin_group_row(FILE *out, const summary *total, int row, int count)
{
    const group_summary *group = summary_row(total, row);
    fputs(group == &total->all ? "<tr class=all>" : "<tr>", out);
    put_element(out, "td", "%s", *group->name ? group->name : "all");
    put_element(out, "td", "%s", group->type);
    put_element(out, NUMBER, "%d", count);
}

static void put_figure_table(FILE *out, const summary *total, const char *kind, figure which)
{
    put_element(out, "h3", "%s", title_for(which));
    begin_table(
        out, (const char *[]){kind, "Type", " Shapes", " Geomean", " Worst", "Worst shape", NULL});
    for (int row = 0; row < summary_rows(total); row++) {
        const figure_summary *sum = &summary_row(total, row)->figures[which];
        if (sum->count == 0)
            continue;
        begin_group_row(out, total, row, sum->count);
        put_element(out, NUMBER, "%s", name_for(which)(geometric_mean(sum)).text);
        put_element(out, NUMBER, "%s", name_for(which)(sum->worst).text);
        put_element(out, "td", "%s", shape_label(&sum->worst_shape).text);
        fputs("</tr>\n", out);
    }
    fputs("</table>\n", out);
}

static void put_prediction_table(FILE *out, const summary *total, const char *kind,
                                 prediction_set which)
{
    put_element(out, "h3", "%s", prediction_title(which));
    begin_table(out, (const char *[]){kind, "Type", " Times", " Predicted over measured", " Off by",
                                      " At worst", NULL});
    for (int row = 0; row < summary_rows(total); row++) {
        const prediction_summary *sum = &summary_row(total, row)->predictions[which];
        if (sum->count == 0)
            continue;
        const prediction_error error = prediction_error_of(sum);
        begin_group_row(out, total, row, sum->count);
        put_element(out, NUMBER, "%s", ratio_name(error.bias).text);
        put_element(out, NUMBER, "%s", ratio_name(error.typical).text);
        put_element(out, NUMBER, "%s", ratio_name(error.worst).text);
        fputs("</tr>\n", out);
    }
    fputs("</table>\n", out);
}

void put_summary_tables(FILE *out, const run_record *run, const summary *total)
{
    if (total->all.figures[FIGURE_GFLOPS].count == 0)
        return;
    const char *kind = run->asked->sweeps ? "Family" : "Group";
    fputs("<section><h2>Summary</h2>\n", out);
    for (figure which = 0; which < FIGURE_COUNT; which++)
        if (total->all.figures[which].count > 0)
            put_figure_table(out, total, kind, which);
    for (prediction_set which = 0; which < PREDICTION_SETS; which++)
        if (total->all.predictions[which].count > 0)
            put_prediction_table(out, total, kind, which);
    fputs("</section>\n", out);
}

void put_worst_choices(FILE *out, const run_record *run)
{
    const shape_result *worst[WORST_LISTED];
    const int count = find_worst_choices(run->results, run->count, worst);
    if (count == 0)
        return;
    fputs("<section><h2>The worst first choices</h2>\n", out);
    begin_table(out,
                (const char *[]){"Shape", " Of the best", "First choice, then the best", NULL});
    for (int i = 0; i < count; i++) {
        fputs("<tr>", out);
        put_element(out, "td", "%s", shape_label(&worst[i]->shape).text);
        put_element(out, NUMBER, "%s", share_name(figure_of(worst[i], FIGURE_CHOICE)).text);
        put_element(out, "td class=lines", "%s\n%s", algorithm_label(&worst[i]->choice).text,
                    algorithm_label(&winner_of(worst[i]->candidates)->algorithm).text);
        fputs("</tr>\n", out);
    }
    fputs("</table></section>\n", out);
}

static void put_time(FILE *out, const outcome *result)
{
    if (result->verdict == VERDICT_WRONG || result->verdict == VERDICT_FAILED)
        put_element(out, "td class='n alarm'",
                    result->verdict == VERDICT_WRONG ? "wrong" : "failed");
    else
        put_element(out, NUMBER, "%s", time_name(measured(result->device_us)).text);
}

static void put_shape_row(FILE *out, const run_record *run, const shape_result *r)
{
    run_tally tally = {0};
    tally_add(&tally, r);
    fputs("<tr>", out);
    put_element(out, "td", "%s", r->shape.group);
    put_element(out, tally.wrong + tally.failed > 0 ? "td class=alarm" : "td", "%s",
                shape_label(&r->shape).text);
    put_time(out, &r->sides[SIDE_ANYBLAS]);
    if (run->rig->peer) {
        put_time(out, &r->sides[SIDE_PEER]);
        put_element(out, NUMBER, "%s", ratio_name(figure_of(r, FIGURE_RATIO)).text);
    }
    const figure last = run->asked->sweeps ? FIGURE_CHOICE : FIGURE_GFLOPS;
    put_element(out, NUMBER, "%s", name_for(last)(figure_of(r, last)).text);
    put_element(out, "td class=lines", "%s%s%s",
                r->has_choice ? algorithm_label(&r->choice).text : "",
                r->choice.tuned ? " (tuned)" : "", tally.imprecise ? " (imprecise)" : "");
    fputs("</tr>\n", out);
}

void put_every_shape(FILE *out, const run_record *run)
{
    const char *last = run->asked->sweeps ? " Of the best" : " Speed";
    const char *alone[] = {"Group", "Shape", " anyblas", last, "Algorithm", NULL};
    const char *beside[] = {"Group",  "Shape", " anyblas",  " cuBLAS",
                            " Ratio", last,    "Algorithm", NULL};
    fputs("<section><details><summary>Every shape</summary>\n", out);
    begin_table(out, run->rig->peer ? beside : alone);
    for (int i = 0; i < run->count; i++)
        put_shape_row(out, run, &run->results[i]);
    fputs("</table></details></section>\n", out);
}
