/* The call log that ANYBLAS_LOG asks for: "1" or "stderr", or a file to append to. A file whose
 * name ends in ".csv" is a shapes file. */
#ifndef BLAS_RUNTIME_LOG_H
#define BLAS_RUNTIME_LOG_H

#include <stdbool.h>

bool log_is_on(void);

/* The rest need the log to be on. */

bool log_takes_shapes(void);

/* Writes one whole line, whatever other threads and processes write. In a shapes file it is a
 * comment. */
__attribute__((format(printf, 1, 2))) void log_line(const char *format, ...);

#endif
