/* The GEMM in long double that results are judged against. */
#ifndef TESTS_REFERENCE_H
#define TESTS_REFERENCE_H

#include "gemm_case.h"

/* `result` is the whole of C's allocation after the call. It is overwritten. */
gemm_outcome compare_with_reference(const gemm_run *run, void *result);

#endif
