/* Failures: a status for the caller, and a message for anyblasGetLastError. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include <anyblas/types.h>

/* Sets this thread's message. The arguments may include the old one. */
__attribute__((format(printf, 1, 2))) void error_set(const char *format, ...);
const char *error_message(void);

/* Sets the message and yields the status: `return FAIL(ANYBLAS_STATUS_..., "why");` */
#define FAIL(status, ...) (error_set(__VA_ARGS__), (anyblasStatus_t)(status))
#define FAIL_OUT_OF_MEMORY() FAIL(ANYBLAS_STATUS_ALLOC_FAILED, "out of host memory")

/* Returns from the enclosing function if `call` fails. */
#define TRY(call)                            \
    do {                                     \
        const anyblasStatus_t try_ = (call); \
        if (try_ != ANYBLAS_STATUS_SUCCESS)  \
            return try_;                     \
    } while (0)

#endif
