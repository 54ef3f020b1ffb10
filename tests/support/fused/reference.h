/* What a case's arrays must hold after the call, worked out in double or better. */
#ifndef TESTS_SUPPORT_FUSED_REFERENCE_H
#define TESTS_SUPPORT_FUSED_REFERENCE_H

#include "tests/support/fused/arrays.h"

void expect_results(const fused_case *c, tensor arrays[ARRAYS]);

#endif
