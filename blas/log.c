#include "log.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int log_file = -1;

static void open_log(void)
{
    const char *target = getenv("ANYBLAS_LOG");
    if (!target || !target[0] || strcmp(target, "0") == 0)
        return;
    log_file = STDERR_FILENO;
    if (strcmp(target, "1") == 0 || strcmp(target, "stderr") == 0)
        return;
    const int file = open(target, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (file >= 0)
        log_file = file;
    else
        log_line("cannot open ANYBLAS_LOG=%s, so the log goes to standard error", target);
}

bool log_is_on(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_log);
    return log_file >= 0;
}

void log_line(const char *format, ...)
{
    char line[2048] = "anyblas: ";
    size_t length = strlen(line);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(line + length, sizeof line - length, format, arguments);
    va_end(arguments);
    length = strlen(line);
    line[length++] = '\n';
    const ssize_t written = write(log_file, line, length);
    (void)written; /* a log that cannot be written must not fail the call */
}
