/* The log as a shapes file: one line of headings, and each distinct line once, whatever threads and
 * processes append to it. */
#ifndef BLAS_RUNTIME_SHAPES_LOG_H
#define BLAS_RUNTIME_SHAPES_LOG_H

#include <anyblas/selector.h>

/* Returns why it cannot be used, or NULL. A file that has other headings is left as it is. */
const char *shapes_log_open(const char *path);

/* The line has no line end. Once the file is as large as readers take, lines are dropped. */
void shapes_log_append(const char *line);

/* The same for a problem's row, in the columns that the file has. */
void shapes_log_add(const anyblasGemmProblem_t *problem);

#endif
