/* One line of progress on standard error, shown only if that is a terminal. */
#ifndef BENCH_MEASURE_PROGRESS_H
#define BENCH_MEASURE_PROGRESS_H

#include "cli/support/failure.h"

PRINTF_LIKE(1) void show_progress(const char *format, ...);
void clear_progress(void);

/* For output that leaves unfinished lines on the terminal, which progress would erase. */
void disable_progress(void);

#endif
