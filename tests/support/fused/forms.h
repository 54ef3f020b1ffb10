/* The forms of algorithm that an epilogue, scales or groups take different paths through. */
#ifndef TESTS_SUPPORT_FUSED_FORMS_H
#define TESTS_SUPPORT_FUSED_FORMS_H

#include "tests/support/kernels/catalogue.h"
#include "tests/support/random.h"

/* The bits below these are the kinds of kernel. */
enum {
    FORM_SPLIT = 1 << 6,
    FORM_SLICED = 1 << 7,
    FORM_EMULATED = 1 << 8,
    FORM_WGMMA_SPLIT = 1 << 9,
    FORM_WGMMA_SLICED = 1 << 10,
    FORM_WGMMA_EMULATED = 1 << 11,
    FORM_TAIL = 1 << 12,
    FORM_CLUSTER = 1 << 13,
    FORM_PING_PONG = 1 << 14,
    /* A wgmma kernel that keeps its sums whole, and has a tile wide enough to leave by TMA. */
    FORM_WARPS_DIVIDE_M = 1 << 15,
    FORM_WARPS_DIVIDE_N = 1 << 16,
    FORM_NARROW_WGMMA = 1 << 17,
};

unsigned forms_of(const anyblasAlgorithm_t *x);

/* Every algorithm that the selector lists for the problem, in a seeded order. */
algorithm_list shuffle_algorithms(anyblasSelector_t from, const anyblasGemmProblem_t *problem,
                                  random_source *source);

/* Keeps only enough of the list to have each of its forms so many times. */
void keep_each_form(algorithm_list *list, int times);

#endif
