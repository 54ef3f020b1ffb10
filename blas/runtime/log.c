#include "blas/runtime/log.h"

#include "base/notice.h"
#include "base/tables/cells.h"
#include "blas/runtime/shapes_log.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int log_file = -1;
static bool takes_shapes;

static bool is_csv(const char *path)
{
    const char *extension = strrchr(path, '.');
    return extension && is_word(extension, ".csv");
}

static void fall_back(const char *target, const char *cause)
{
    log_file = STDERR_FILENO;
    log_line("cannot open ANYBLAS_LOG=%s, so the log goes to standard error: %s", target, cause);
}

static void open_shapes_log(const char *path)
{
    const char *fault = shapes_log_open(path);
    takes_shapes = !fault;
    if (fault)
        fall_back(path, fault);
}

/* Opening a named pipe that nobody reads would wait for ever. Writing waits, to lose no line. */
static void open_text_log(const char *path)
{
    log_file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_NONBLOCK | O_CLOEXEC, 0666);
    if (log_file < 0 || fcntl(log_file, F_SETFL, O_APPEND) != 0)
        fall_back(path, strerror(errno));
}

static void open_log(void)
{
    const char *target = getenv("ANYBLAS_LOG");
    if (!target || !target[0] || strcmp(target, "0") == 0)
        return;
    if (strcmp(target, "1") == 0 || strcmp(target, "stderr") == 0)
        log_file = STDERR_FILENO;
    else if (is_csv(target))
        open_shapes_log(target);
    else
        open_text_log(target);
}

bool log_is_on(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_log);
    return log_file >= 0 || takes_shapes;
}

bool log_takes_shapes(void)
{
    return takes_shapes;
}

void log_line(const char *format, ...)
{
    char line[2048];
    size_t length = (size_t)snprintf(line, sizeof line, "%sanyblas: ", takes_shapes ? "# " : "");
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(line + length, sizeof line - length, format, arguments);
    va_end(arguments);
    /* Text from a file or a compiler must not break the line, nor steer a terminal. */
    for (; line[length]; length++)
        if ((unsigned char)line[length] < ' ')
            line[length] = ' ';
    if (takes_shapes) {
        shapes_log_append(line);
        return;
    }
    line[length++] = '\n';
    write_all(log_file, line, length); /* a log that cannot be written must not fail the call */
}
