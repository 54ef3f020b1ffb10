/* What the tests of the selector share: one selector, for a named target. */
#ifndef TESTS_SUPPORT_SELECTOR_FIXTURE_H
#define TESTS_SUPPORT_SELECTOR_FIXTURE_H

#include "tests/support/fixture.h"
#include "tests/support/kernels/catalogue.h"

extern anyblasSelector_t selector;
extern const char *target;

/* An ordinary problem, for tests that need any. */
extern const anyblasGemmProblem_t ordinary;

/* Replaces the selector. */
void select_for(const char *name);
void select_for_sm_80(void);
void close_selector(void);

#define SELECTOR_SUITE(name) TestSuite(name, .init = select_for_sm_80, .fini = close_selector)

anyblasAlgorithm_t heuristic(const anyblasGemmProblem_t *problem);

#endif
