/* How the programs report trouble. */
#ifndef CLI_SUPPORT_FAILURE_H
#define CLI_SUPPORT_FAILURE_H

#include <anyblas/anyblas.h>
#include <stdbool.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

enum { EXIT_USAGE = 2, FAILURE_CAPACITY = 512 };

/* Keeps the message as this thread's last failure, and returns false. */
PRINTF_LIKE(1) bool fail(const char *format, ...);
const char *last_failure(void);

/* Whether a library call succeeded. If not, the library's message is the last failure. */
bool succeeded(anyblasStatus_t status);

/* The same for a call of the programs' own copy of the table reader. */
bool parsed_well(anyblasStatus_t status);

/* The name that starts each message on standard error. */
void set_program_name(const char *name);

PRINTF_LIKE(1) void notice(const char *format, ...);
PRINTF_LIKE(1) _Noreturn void usage_error(const char *format, ...);

_Noreturn void exit_with_last_failure(void);

static inline void require(bool ok)
{
    if (!ok)
        exit_with_last_failure();
}

/* Zeroed memory for bookkeeping. Exits if there is none. */
void *allocate(size_t count, size_t size);

#endif
