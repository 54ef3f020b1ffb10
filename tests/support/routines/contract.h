/* What the headers promise of a call's operands: their shapes, and which are read and written. */
#ifndef TESTS_SUPPORT_ROUTINES_CONTRACT_H
#define TESTS_SUPPORT_ROUTINES_CONTRACT_H

#include "tests/support/routines/case.h"

array_form form_of(const routine_case *c, role which);

/* The one that takes the result. swap and the rotations also write x. */
role output_of(const routine_case *c);

/* Whether the call has no elements to work on. A reduction then gives 0. */
bool is_empty(const routine_case *c);

bool is_read(const routine_case *c, role which);
bool is_written(const routine_case *c, role which);

/* Whether the routine, in any of its arguments, has f64. */
bool routine_needs_float64(const routine *r);

bool device_can_run(anyblasHandle_t handle, const routine *r);

#endif
