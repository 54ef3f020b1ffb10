#include "tests/support/selector_fixture.h"

anyblasSelector_t selector;
const char *target;

const anyblasGemmProblem_t ordinary = {.m = 512, .n = 512, .k = 512};

void close_selector(void)
{
    if (selector)
        REQUIRE(anyblasSelectorDestroy(selector));
    selector = NULL;
}

void select_for(const char *name)
{
    close_selector();
    target = name;
    REQUIRE(anyblasSelectorCreate(&selector, name));
}

void select_for_sm_80(void)
{
    select_for("sm_80");
}

anyblasAlgorithm_t heuristic(const anyblasGemmProblem_t *problem)
{
    anyblasAlgorithm_t algorithm;
    REQUIRE(anyblasSelectorGetHeuristic(selector, problem, &algorithm));
    return algorithm;
}
