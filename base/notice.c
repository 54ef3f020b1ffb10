#include "base/notice.h"

#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool write_in_parts(int file, const char *bytes, size_t count)
{
    for (size_t done = 0; done < count;) {
        const ssize_t wrote = write(file, bytes + done, count - done);
        if (wrote <= 0 && (wrote == 0 || errno != EINTR))
            return false;
        done += wrote > 0 ? (size_t)wrote : 0;
    }
    return true;
}

/* Takes back a blocked signal that a write has raised. One that was pending is the program's. */
static void withdraw(int number, const sigset_t *earlier)
{
    sigset_t pending, only;
    sigpending(&pending);
    sigemptyset(&only);
    sigaddset(&only, number);
    if (sigismember(&pending, number) && !sigismember(earlier, number))
        sigwait(&only, &number);
}

bool write_all(int file, const void *bytes, size_t count)
{
    sigset_t fatal, usual, earlier;
    sigemptyset(&fatal);
    sigaddset(&fatal, SIGPIPE);
    sigaddset(&fatal, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &fatal, &usual);
    sigpending(&earlier);
    const bool written = write_in_parts(file, bytes, count);
    const int cause = errno;
    if (!written && (cause == EPIPE || cause == EFBIG))
        withdraw(cause == EPIPE ? SIGPIPE : SIGXFSZ, &earlier);
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    errno = cause;
    return written;
}

void print_notice(const char *format, ...)
{
    char line[2048] = "anyblas: ";
    size_t length = strlen(line);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(line + length, sizeof line - length, format, arguments);
    va_end(arguments);
    length = strlen(line);
    line[length++] = '\n';
    write_all(STDERR_FILENO, line, length);
}

bool is_switched_on(const char *variable)
{
    const char *text = getenv(variable);
    if (!text || !text[0] || strcmp(text, "0") == 0)
        return false;
    if (strcmp(text, "1") == 0)
        return true;
    print_notice("%s is '%.40s', but must be 0 or 1; it is ignored", variable, text);
    return false;
}
