/* The HTML report and the SVG chart, from times that are made up. */
#include "bench/report/picture/markup.h"
#include "bench/report/picture/page.h"
#include "tests/programs/expect.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

label __wrap_peer_label(void);

label __wrap_peer_label(void)
{
    return (label){"cuBLAS <0>"};
}

enum { MANY = 500 };

static request asked;
static rig device = {.home.device = {.name = "a <b> device", .driver = "</dd>&"}};
static shape_result results[MANY];
static candidate candidates[MANY][2];

/* The caller frees the text. */
static char *draw(void (*put)(FILE *, const run_record *), int count)
{
    run_record run = {&asked, &device, results, count, {0}};
    for (int i = 0; i < count; i++)
        tally_add(&run.tally, &results[i]);
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    put(out, &run);
    fclose(out);
    EXPECT(!strstr(text, "nan") && !strstr(text, "inf") && !strstr(text, "=\"-"), text);
    return text;
}

static int occurrences(const char *text, const char *part)
{
    int count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

/* Shape i has an m of i + 1. With a ratio of 0, cuBLAS did not run. */
static void make_up(int i, const char *group, double us, double ratio)
{
    results[i] = (shape_result){.shape = {.m = i + 1, .n = 50, .k = 10, .batch = 1, .type = "f32"},
                                .has_choice = true,
                                .choice = {.predictedMicroseconds = 2 * us},
                                .sides = {{.verdict = VERDICT_RIGHT, .device_us = us},
                                          {.verdict = ratio > 0 ? VERDICT_RIGHT : VERDICT_NOT_RUN,
                                           .device_us = us * ratio}}};
    snprintf(results[i].shape.group, GROUP_CAPACITY, "%s", group);
    device.peer = ratio > 0 ? (peer_handle)&device : NULL;
}

/* Of the first circle whose title names the shape. */
static double circle_x(const char *text, int i)
{
    const char *at = strstr(text, shape_label(&results[i].shape).text);
    while (at && strncmp(at, "cx=\"", 4) != 0)
        at--;
    return at ? strtod(at + 4, NULL) : NAN;
}

static void ratios_lie_on_a_log_axis(void)
{
    const double ratios[] = {0.5, 1, 4, 50};
    for (int i = 0; i < 4; i++)
        make_up(i, "g", 10, ratios[i]);
    char *chart = draw(put_svg_chart, 4);
    const double octave = circle_x(chart, 1) - circle_x(chart, 0);
    EXPECT(octave > 50, chart);
    EXPECT(fabs(circle_x(chart, 2) - circle_x(chart, 1) - 2 * octave) < 0.3, chart);
    EXPECT(circle_x(chart, 3) - circle_x(chart, 2) < 2 * octave && strstr(chart, "→ 50×"), chart);
    EXPECT(strstr(chart, ">3.16×<") && strstr(chart, ">0.50×<"), chart);
    EXPECT(occurrences(chart, "dot behind") == 1 && !strstr(chart, "tensor cores"), chart);
    EXPECT(strstr(chart, "prefers-color-scheme:dark"), chart);
    free(chart);

    results[2].choice.emulation = ANYBLAS_EMULATION_BF16X6;
    results[1].choice.tuned = 1;
    results[0].sides[SIDE_ANYBLAS] = (outcome){.verdict = VERDICT_WRONG};
    chart = draw(put_svg_chart, 4);
    EXPECT(occurrences(chart, "<circle") == 2 && strstr(chart, "on tensor cores"), chart);
    EXPECT(strstr(chart, "were wrong") && strstr(chart, "A tuning file chose"), chart);
    free(chart);
}

/* 1,000 operations on 2,240 bytes, which cuBLAS does in 1 us. */
static void roofs_are_the_best_measured(void)
{
    make_up(0, "g", 2, 0.5);
    char *page = draw(put_html_report, 1);
    EXPECT(strstr(page, ">2.24 GB/s<") && strstr(page, "end\">1 GFLOP/s</text>\n<text"), page);
    EXPECT(occurrences(page, "<svg") == 3 && strstr(page, "predicted 4 µs"), page);
    free(page);

    make_up(0, "g", 2, 0);
    page = draw(put_html_report, 1);
    EXPECT(strstr(page, ">1.12 GB/s<") && !strstr(page, "time over"), page);
    EXPECT(occurrences(page, "<svg") == 3 && strstr(page, "cuBLAS did not run"), page);
    free(page);

    results[0].sides[SIDE_ANYBLAS] = (outcome){.verdict = VERDICT_FAILED};
    page = draw(put_html_report, 1);
    EXPECT(!strstr(page, "<svg") && strstr(page, "0 wrong, 1 failed"), page);
    free(page);
    free(draw(put_svg_chart, 1));
}

static void a_long_sweep_shows_every_shape(void)
{
    for (int i = 0; i < MANY; i++) {
        const double us = exp2(i % 20);
        make_up(i, "g", us, 1.5);
        candidates[i][0] = (candidate){results[i].choice, results[i].sides[0], us, true};
        candidates[i][1] = (candidate){results[i].choice, results[i].sides[0], us / 2, true};
        results[i].candidates = (candidate_list){candidates[i], 2};
        results[i].family = (anyblasFamily_t)(i % 3);
    }
    asked.sweeps = true;
    char *page = draw(put_html_report, MANY);
    asked.sweeps = false;
    EXPECT(occurrences(page, "<svg") == 4 && strstr(page, "<b>0.500</b>"), __func__);
    EXPECT(occurrences(page, "dot behind") == MANY, __func__);
    EXPECT(occurrences(page, "dot ahead") == MANY, __func__);
    EXPECT(occurrences(page, "ring f32") == MANY && strstr(page, "1000 were tried"), __func__);
    free(page);
}

static void hostile_names_stay_text(void)
{
    make_up(0, "</title></text><script>alert('x')</script>", 1, 2);
    make_up(1, "\"><img src=x> %s%n &amp;", 1, 2);
    make_up(2, "aééééééééééééééééééééé", 1, 2);
    snprintf(asked.chosen.origin, sizeof asked.chosen.origin, "%s", "<!--<iframe>.csv");
    for (int i = 0; i < 2; i++) {
        char *text = draw(i == 0 ? put_html_report : put_svg_chart, 3);
        const char *const banned[] = {"<script", "<img",  "<iframe", "<!--",        "<b> ",
                                      "<0>",     "&amp;", "</dd>&",  "\xef\xbf\xbd"};
        for (size_t j = 0; j < sizeof banned / sizeof *banned; j++)
            EXPECT(!strstr(text, banned[j]), banned[j]);
        EXPECT(strstr(text, "&#34;&#62;&#60;img src=x&#62; %s%n &#38;amp;"), text);
        EXPECT(strstr(text, ">aééééééééééééééé…<"), text);
        free(text);
    }
}

static void what_xml_forbids_is_replaced(void)
{
    static const char *const bad[] = {"\x01",
                                      "\x80",
                                      "\xff",
                                      "\xc3",
                                      "\xc0\xbc",
                                      "\xed\xa0\x80",
                                      "\xef\xbf\xbf",
                                      "\xf4\x90\x80\x80",
                                      "\xf8\x90\x80\x80"};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        char text[64] = "";
        FILE *out = fmemopen(text, sizeof text, "w");
        put_text(out, "é€😀%s<", bad[i]);
        fclose(out);
        const size_t replaced = (size_t)occurrences(text, "\xef\xbf\xbd");
        EXPECT(replaced == strlen(bad[i]) && strstr(text, "é€😀") && strstr(text, "&#60;"), text);
    }
}

int main(void)
{
    ratios_lie_on_a_log_axis();
    roofs_are_the_best_measured();
    a_long_sweep_shows_every_shape();
    hostile_names_stay_text();
    what_xml_forbids_is_replaced();
    return failures != 0;
}
