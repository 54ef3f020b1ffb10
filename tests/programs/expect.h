/* Assertions that report and go on. main returns `failures != 0`. */
#ifndef TESTS_PROGRAMS_EXPECT_H
#define TESTS_PROGRAMS_EXPECT_H

#include "cli/support/failure.h"

#include <stdio.h>

static int failures;

#define EXPECT(condition, subject) expect(condition, #condition, subject, __LINE__)

static inline bool expect(bool holds, const char *condition, const char *subject, int line)
{
    if (!holds) {
        fprintf(stderr, "line %d: expected %s\n  for: %s\n  last failure: %s\n", line, condition,
                subject, last_failure());
        failures++;
    }
    return holds;
}

#endif
