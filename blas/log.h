/* The call log that ANYBLAS_LOG asks for: "1" or "stderr", or a file to append to. */
#ifndef BLAS_LOG_H
#define BLAS_LOG_H

#include <stdbool.h>

bool log_is_on(void);

/* Writes one whole line, whatever other threads and processes write. */
__attribute__((format(printf, 1, 2))) void log_line(const char *format, ...);

#endif
