/* The charts of a run. Each writes one svg element. */
#ifndef BENCH_REPORT_PICTURE_CHARTS_H
#define BENCH_REPORT_PICTURE_CHARTS_H

#include "bench/report/picture/svg.h"
#include "bench/report/report.h"

/* A dot for each shape, in a row for each group. `which` is a ratio, the choice or the speed. A
 * chart that stands alone carries its style. */
void draw_strips(FILE *out, const run_record *run, const summary *total, figure which,
                 bool stands_alone);

void draw_roofline(FILE *out, const run_record *run);
void draw_predictions(FILE *out, const run_record *run);

/* The ratio to cuBLAS or, without cuBLAS, the speed. */
figure main_figure(const summary *total);

const char *title_for(figure which);
figure_name *name_for(figure which);

/* A shape's mark, which is a diamond if tensor cores stood in for f32. */
mark_form form_of(const anyblasAlgorithm_t *algorithm);

typedef struct {
    char text[512];
} caption;

/* What the pointer shows of a shape. */
caption describe(const shape_result *result);

#endif
