/* What the tests on the pretend driver share. */
#ifndef TESTS_CUDA_CUDA_FIXTURE_H
#define TESTS_CUDA_CUDA_FIXTURE_H

#include "tests/cuda/pretend_driver.h"
#include "tests/support/fixture.h"

#define CUDA(call) cr_assert_eq((call), CUDA_SUCCESS, "%s failed", #call)

extern pretend_state *driver;

/* Sets `driver`, and makes the library's default device a pretend one. */
void start_driver(void);

/* Closes the handle, and fails the test if anything was used after its end. */
void stop_driver(void);

CUcontext primary_context(int gpu);
CUcontext current_context(void);

/* An address with no memory: no kernel runs to miss it. Each number gives another. */
void *absent_operand(uintptr_t number);

/* Queues a TN product of such operands on `handle`. */
anyblasStatus_t multiply(case_type type, int64_t m, int64_t n, int64_t k);

#define PRETEND_SUITE(name) TestSuite(name, .init = start_driver, .fini = stop_driver)

#endif
