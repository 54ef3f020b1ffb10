/* The routines command of anyblas-solo. */
#ifndef TESTS_TOOLS_SOLO_ROUTINES_H
#define TESTS_TOOLS_SOLO_ROUTINES_H

#include "tests/support/kernels/choice.h"
#include "tests/support/kernels/sweep.h"

/* Runs the chosen cases of levels 1 to 3, and counts the failures. Names are matched against a
 * case's description. `list` only prints them. */
int run_routine_cases(anyblasHandle_t handle, const kernel_choice *choice, sweep_options options,
                      bool list);

#endif
