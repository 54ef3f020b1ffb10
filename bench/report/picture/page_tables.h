/* The tables of the HTML report. Each writes a section, unless it has nothing to show. */
#ifndef BENCH_REPORT_PICTURE_PAGE_TABLES_H
#define BENCH_REPORT_PICTURE_PAGE_TABLES_H

#include "bench/report/report.h"

#include <stdio.h>

void put_summary_tables(FILE *out, const run_record *run, const summary *total);
void put_worst_choices(FILE *out, const run_record *run);
void put_every_shape(FILE *out, const run_record *run);

#endif
