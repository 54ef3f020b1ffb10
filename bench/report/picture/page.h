/* A run as a picture: each of these is a whole file, with no script and no link. */
#ifndef BENCH_REPORT_PICTURE_PAGE_H
#define BENCH_REPORT_PICTURE_PAGE_H

#include "bench/report/report.h"

#include <stdio.h>

void put_html_report(FILE *out, const run_record *run);

/* The ratio to cuBLAS or, without cuBLAS, the speed. */
void put_svg_chart(FILE *out, const run_record *run);

#endif
