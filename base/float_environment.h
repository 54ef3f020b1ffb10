/* The library, the compilers and the drivers compute in the default floating-point environment,
 * whatever traps, rounding or flushing the caller has chosen. Threads that they start inherit it.
 */
#ifndef BASE_FLOAT_ENVIRONMENT_H
#define BASE_FLOAT_ENVIRONMENT_H

#include <fenv.h>
#include <stdbool.h>

typedef struct {
    bool was_default;
    int flags;    /* if it was */
    fenv_t whole; /* if not */
} float_environment;

/* Yields the caller's. Restoring it also drops the flags that were raised meanwhile. */
float_environment float_environment_reset(void);
void float_environment_restore(const float_environment *saved);

/* The two of them, from here to the end of the enclosing block. */
#define USE_DEFAULT_FLOAT_ENVIRONMENT()                         \
    __attribute__((cleanup(float_environment_restore), unused)) \
    const float_environment callers_environment_ = float_environment_reset()

#endif
