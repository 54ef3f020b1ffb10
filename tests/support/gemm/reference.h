/* The GEMM in long double that results are judged against. */
#ifndef TESTS_SUPPORT_GEMM_REFERENCE_H
#define TESTS_SUPPORT_GEMM_REFERENCE_H

#include "tests/support/gemm/case.h"

/* `result` is the whole of C's allocation after the call. It is overwritten. */
gemm_outcome compare_with_reference(const gemm_run *run, void *result);

#endif
