/* What the tests of formulas, scales and groups share. */
#ifndef TESTS_SUPPORT_FUSED_FIXTURE_H
#define TESTS_SUPPORT_FUSED_FIXTURE_H

#include "tests/support/fixture.h"
#include "tests/support/fused/forms.h"
#include "tests/support/fused/run.h"

/* Makes the call, and fails the test unless it is right. Returns a hash of the results. */
uint64_t expect_fused_call(fused_run *run);

/* The same for a call that has been queued. */
uint64_t expect_fused_result(const fused_run *run);

/* Prepares the case on `handle` too. */
void expect_fused(const fused_case *c);

typedef enum { AT_DEVICE, AT_SM_90A, AT_SM_8X, AT_VULKAN } fused_place;

/* Defines a test of the device, and three in the suite that ends in _interpreted. The body offers
 * cases with the functions below. Only a GPU and sm_90a take them all, unless the run is full. */
#define FUSED_TEST(suite, name)                                           \
    static void name(void);                                               \
    FUSED_TEST_AT(suite, name, name, AT_DEVICE)                           \
    FUSED_TEST_AT(suite##_interpreted, name##_on_sm_90a, name, AT_SM_90A) \
    FUSED_TEST_AT(suite##_interpreted, name##_on_sm_8x, name, AT_SM_8X)   \
    FUSED_TEST_AT(suite##_interpreted, name##_on_vulkan, name, AT_VULKAN) \
    static void name(void)

#define FUSED_TEST_AT(suite, name, body, place) \
    Test(suite, name)                           \
    {                                           \
        run_offered_cases(place, #body, body);  \
    }

void run_offered_cases(fused_place place, const char *name, void (*make_offers)(void));

/* The heuristic's choice runs it, and a seeded algorithm. */
void offer_case(fused_case c);

/* Each form of algorithm runs it or, on a GPU in a full run, every algorithm. */
void offer_to_every_form(fused_case c);

/* The same, but only on a GPU. */
void offer_large_case(fused_case c);

/* These take the members of a case. */
#define OFFER(...) offer_case((fused_case){__VA_ARGS__})
#define OFFER_TO_EVERY_FORM(...) offer_to_every_form((fused_case){__VA_ARGS__})
#define OFFER_LARGE(...) offer_large_case((fused_case){__VA_ARGS__})

/* Fails the test unless, in the interpreter of sm_90a, its cases meet these forms. */
void require_forms_on_sm_90a(unsigned forms);

/* Makes the device launch so few blocks at once that small problems go in pieces. */
void limit_grids_to(uint32_t blocks);

/* How many cases a seeded mixture has. */
int count_mixtures(void);

#define DRAW(array, source) (array)[random_between((source), 0, COUNT_OF(array) - 1)]

/* Leaves the sizes, types, formula, scales and groups, and draws the rest. */
fused_case vary_case(fused_case c, random_source *source);

#endif
