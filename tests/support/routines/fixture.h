/* What the Criterion tests of routines share. All of it uses the fixture's `handle`. */
#ifndef TESTS_SUPPORT_ROUTINES_FIXTURE_H
#define TESTS_SUPPORT_ROUTINES_FIXTURE_H

#include "tests/support/fixture.h"
#include "tests/support/routines/sample.h"

bool can_run(const routine *r);

/* Each fails the test, describing the case, unless it is right. */
routine_outcome expect_routine(const routine_case *c);

/* Takes a run that has been prepared and not sent, and releases it. */
routine_outcome expect_prepared(routine_run *run);

/* Runs the shard's share of those that the device has the types for, and frees the list. */
void expect_cases(case_list *list, shard part);

#define WHOLE ((shard){0, 1})

#endif
