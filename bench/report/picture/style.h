/* How the pictures look, in light and in dark. */
#ifndef BENCH_REPORT_PICTURE_STYLE_H
#define BENCH_REPORT_PICTURE_STYLE_H

#include <stdio.h>

/* Each writes a style element. A page needs both. */
void put_chart_style(FILE *out);
void put_page_style(FILE *out);

#endif
