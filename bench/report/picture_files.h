/* The files of --html and --svg. */
#ifndef BENCH_REPORT_PICTURE_FILES_H
#define BENCH_REPORT_PICTURE_FILES_H

#include "bench/report/report.h"

bool write_pictures(const run_record *run);

#endif
