#include "tests/support/kernels/listed.h"

#include "tests/support/fixture.h"
#include "tests/support/kernels/catalogue.h"

#include <stdlib.h>

bool find_listed(const char *target, const anyblasGemmProblem_t *problem, likeness *is_like,
                 anyblasAlgorithm_t *wanted)
{
    anyblasSelector_t selector = NULL;
    algorithm_list list;
    REQUIRE(target ? anyblasSelectorCreate(&selector, target)
                   : anyblasSelectorCreateFromHandle(&selector, handle));
    REQUIRE(list_algorithms(selector, problem, &list));
    REQUIRE(anyblasSelectorDestroy(selector));
    int i = 0;
    while (i < list.count && !is_like(&list.items[i], wanted))
        i++;
    if (i < list.count)
        *wanted = list.items[i];
    free(list.items);
    return i < list.count;
}

static bool is_same_kind(const anyblasAlgorithm_t *listed, const anyblasAlgorithm_t *wanted)
{
    return listed->kernel == wanted->kernel;
}

bool pin_kind(const gemm_case *c, anyblasKernelKind_t kind)
{
    const anyblasGemmProblem_t problem = problem_of_case(c);
    anyblasAlgorithm_t algorithm = {.kernel = kind};
    const bool found = find_listed(NULL, &problem, is_same_kind, &algorithm);
    REQUIRE(anyblasSetGemmAlgorithm(handle, found ? &algorithm : NULL));
    return found;
}
