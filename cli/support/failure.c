#include "cli/support/failure.h"

#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *program_name = "anyblas";
static _Thread_local char failure[FAILURE_CAPACITY];

bool fail(const char *format, ...)
{
    /* Formatted aside, so that the new message can quote the last one. */
    char message[FAILURE_CAPACITY];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    memcpy(failure, message, sizeof failure);
    return false;
}

const char *last_failure(void)
{
    return failure;
}

bool succeeded(anyblasStatus_t status)
{
    if (status == ANYBLAS_STATUS_SUCCESS)
        return true;
    const char *reason = anyblasGetLastError();
    return fail("%s", *reason ? reason : anyblasGetStatusString(status));
}

bool parsed_well(anyblasStatus_t status)
{
    return status == ANYBLAS_STATUS_SUCCESS || fail("%s", error_message());
}

void set_program_name(const char *name)
{
    program_name = name;
}

__attribute__((format(printf, 1, 0))) static void print_line(const char *format, va_list values)
{
    fprintf(stderr, "%s: ", program_name);
    vfprintf(stderr, format, values);
    fputc('\n', stderr);
}

void notice(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    print_line(format, values);
    va_end(values);
}

void usage_error(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    print_line(format, values);
    va_end(values);
    fprintf(stderr, "Try '%s --help'.\n", program_name);
    exit(EXIT_USAGE);
}

void exit_with_last_failure(void)
{
    notice("%s", failure);
    exit(EXIT_FAILURE);
}

void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size);
    if (memory)
        return memory;
    notice("out of host memory");
    exit(EXIT_FAILURE);
}
