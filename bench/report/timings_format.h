/* What the writer and the reader of timings files agree on. docs/selector.md has the format. */
#ifndef BENCH_REPORT_TIMINGS_FORMAT_H
#define BENCH_REPORT_TIMINGS_FORMAT_H

#include "base/tables/problem_row.h"

enum {
    TIMINGS_DEVICE = PROBLEM_FIELDS,
    TIMINGS_TILE,
    TIMINGS_ALGORITHM,
    TIMINGS_TIMES,
    TIMINGS_FIELDS
};

static const char *const timings_headings[TIMINGS_FIELDS] = {PROBLEM_HEADINGS, "device", "tile",
                                                             "algorithm", "times"};

/* After a tile's number: so many splits of every tile, or of the last wave's; and the time. */
enum { MARK_SPLITS = '/', MARK_LAST_WAVE = '~', MARK_TIME = ':' };

#endif
