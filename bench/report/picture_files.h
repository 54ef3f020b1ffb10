/* The files of --html and --svg. */
#ifndef BENCH_REPORT_PICTURE_FILES_H
#define BENCH_REPORT_PICTURE_FILES_H

#include "bench/report/report.h"

/* Whether they can be written, without overwriting each other or the shapes file, which may be
 * NULL. It leaves every file as it was. */
bool can_write_pictures(const request *asked, const char *shapes_path);

bool write_pictures(const run_record *run);

#endif
