/* The seeded contents of a case's operands. */
#ifndef TESTS_CASE_DATA_H
#define TESTS_CASE_DATA_H

#include "gemm_case.h"

/* Lays out and fills the host's copies. */
gemm_run make_operands(const gemm_case *c);

#endif
