/* The seeded contents of a case's operands. */
#ifndef TESTS_SUPPORT_GEMM_CASE_DATA_H
#define TESTS_SUPPORT_GEMM_CASE_DATA_H

#include "tests/support/gemm/case.h"

/* Lays out and fills the host's copies. */
gemm_run make_operands(const gemm_case *c);

#endif
