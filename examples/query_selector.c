/* Asks how a few GEMMs would run on an A100. It needs no GPU. */
#include "examples/check.h"

#include <anyblas/anyblas.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { SHOWN = 3 };

static void describe(anyblasSelector_t selector, int64_t m, int64_t n, int64_t k)
{
    const anyblasGemmProblem_t problem = {.m = m, .n = n, .k = k};

    anyblasFamily_t family = ANYBLAS_FAMILY_STANDARD;
    check(anyblasSelectorClassify(selector, &problem, &family));
    printf("\n%" PRId64 "x%" PRId64 "x%" PRId64 ": %s\n", m, n, k, anyblasGetFamilyName(family));

    anyblasAlgorithm_t tile;
    check(anyblasSelectorGetHeuristic(selector, &problem, &tile));
    printf("  block %dx%dx%d, warp %dx%d, stages %d, splits %d\n", tile.blockM, tile.blockN,
           tile.blockK, tile.warpM, tile.warpN, tile.stages, tile.splits);

    /* Any of these can be handed to anyblasSetGemmAlgorithm. */
    anyblasAlgorithm_t best[SHOWN];
    int count = 0;
    check(anyblasSelectorListAlgorithms(selector, &problem, best, SHOWN, &count));
    printf("  %d algorithms can run it, first:\n", count);
    for (int i = 0; i < count && i < SHOWN; i++) {
        char name[96];
        check(anyblasGetAlgorithmName(&best[i], name, sizeof name));
        printf("  %10.1f us predicted  %s\n", best[i].predictedMicroseconds, name);
    }
}

int main(void)
{
    anyblasSelector_t selector = NULL;
    const char *target = NULL;
    int configurations = 0;
    check(anyblasSelectorCreate(&selector, "sm_80"));
    check(anyblasSelectorGetTarget(selector, &target));
    check(anyblasSelectorGetAlgorithmCount(selector, &configurations));
    printf("%s has %d tile configurations\n", target, configurations);

    describe(selector, 4096, 4096, 4096);
    describe(selector, 8, 512, 256);
    describe(selector, 64, 64, 8192);

    check(anyblasSelectorDestroy(selector));
    return EXIT_SUCCESS;
}
