/* Runs a case on a device, and judges it. */
#ifndef TESTS_SUPPORT_ROUTINES_RUN_H
#define TESTS_SUPPORT_ROUTINES_RUN_H

#include "tests/support/routines/case.h"

routine_outcome run_routine_case(anyblasHandle_t handle, const routine_case *c);

bool routine_is_right(const routine_outcome *got);

typedef struct {
    char text[1024];
} routine_report;

/* All that is needed to repeat a failure. Call it before the library's last error changes.
 * `got` is NULL for a case that has not run. */
routine_report describe_routine(const routine_case *c, const routine_outcome *got);

/* run_routine_case in steps, for tests that do something between them. */

/* Makes the data, on the host alone. */
routine_run routine_prepare(const routine_case *c);

/* Copies it to the device, and sets the handle's pointer mode and workspace. */
anyblasStatus_t routine_send(anyblasHandle_t handle, routine_run *run);

call_arguments call_arguments_of(const routine_run *run);

/* Fills every array's `after`. */
anyblasStatus_t routine_fetch(routine_run *run);

/* Sends, makes the call and fetches. */
anyblasStatus_t routine_perform(anyblasHandle_t handle, routine_run *run);

/* For a run that has been fetched. It spoils `after`. */
routine_outcome routine_judge(routine_run *run);

/* Frees the run, and gives the handle its default modes. */
void routine_release(anyblasHandle_t handle, routine_run *run);

/* All the steps after routine_prepare. */
routine_outcome routine_finish(anyblasHandle_t handle, routine_run *run);

#endif
