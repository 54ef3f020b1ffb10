/* Cases that the tests of several types share. */
#ifndef TESTS_SUPPORT_GEMM_COMMON_CASES_H
#define TESTS_SUPPORT_GEMM_COMMON_CASES_H

#include "tests/support/gemm/case.h"
#include "tests/support/random.h"

/* One problem for each way that the dispatcher has of running them. Their scalars are 0. */
enum { FAMILY_CASES = 6 };
extern const gemm_case family_cases[FAMILY_CASES];

gemm_case random_case(random_source *source, case_type type);

#endif
