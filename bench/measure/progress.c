#include "bench/measure/progress.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

static bool disabled;

void disable_progress(void)
{
    disabled = true;
}

void show_progress(const char *format, ...)
{
    if (disabled || !isatty(STDERR_FILENO))
        return;
    char line[80]; /* a line that wrapped could not be erased */
    va_list values;
    va_start(values, format);
    vsnprintf(line, sizeof line, format, values);
    va_end(values);
    fprintf(stderr, "\r\033[K%s", line);
}

void clear_progress(void)
{
    show_progress("%s", "");
}
