#include "commands.h"
#include "failure.h"
#include "query.h"

#include <stdio.h>
#include <stdlib.h>

static void print_class(const query *q)
{
    anyblasFamily_t family = ANYBLAS_FAMILY_STANDARD;
    const char *target = NULL;
    require(succeeded(anyblasSelectorClassify(q->selector, &q->problem, &family)));
    require(succeeded(anyblasSelectorGetTarget(q->selector, &target)));
    printf("family: %s\n", anyblasGetFamilyName(family));
    printf("target: %s\n", target);
}

static void print_arithmetic(const gemm_type *type, const anyblasAlgorithm_t *choice)
{
    const char *sum = scalar_name(type->sum);
    const scalar input = type->input.scalar;
    if (choice->emulation == ANYBLAS_EMULATION_BF16X6)
        puts("arithmetic: bf16x6, each f32 split in three for six tensor-core products");
    else if (choice->emulation == ANYBLAS_EMULATION_F16X3)
        puts("arithmetic: f16x3, each f32 scaled and split in two for three tensor-core products");
    else if (choice->kernel == ANYBLAS_KERNEL_MMA || choice->kernel == ANYBLAS_KERNEL_WARPGROUP)
        printf("arithmetic: %s tensor cores, summed in %s\n",
               input == SCALAR_F32 ? "tf32" : scalar_name(input), sum);
    else if (choice->kernel == ANYBLAS_KERNEL_COOPERATIVE)
        printf("arithmetic: %s cooperative matrices, summed in %s\n", scalar_name(input), sum);
    else
        printf("arithmetic: %s FMA\n", sum);
}

static void print_heuristic(const query *q)
{
    anyblasAlgorithm_t choice;
    require(succeeded(anyblasSelectorGetHeuristic(q->selector, &q->problem, &choice)));
    print_arithmetic(q->type, &choice);
    printf("algorithm: %s\n", algorithm_label(&choice).text);
    printf("block: %dx%dx%d\n", choice.blockM, choice.blockN, choice.blockK);
    if (choice.kernel == ANYBLAS_KERNEL_PACKED)
        printf("products per block: %d\n", choice.products);
    else
        printf("warp: %dx%d\n", choice.warpM, choice.warpN);
    printf("stages: %d\n", choice.stages);
    printf("splits: %d%s\n", choice.splits, choice.splitsLastWave ? ", in the last wave" : "");
    if (choice.kernel == ANYBLAS_KERNEL_WARPGROUP)
        printf("cluster: %d\n", choice.cluster);
    printf("repacks: %s\n", (const char *[]){"no", "A", "B", "A and B"}[choice.repacks]);
}

static void print_ranking(const query *q)
{
    int count = 0;
    anyblasAlgorithm_t *ranked = list_algorithms(q->selector, &q->problem, &count);
    require(ranked != NULL);
    printf("\n%4s %12s %15s  %s\n", "rank", "predicted us", "workspace bytes", "algorithm");
    for (int i = 0; i < count; i++)
        printf("%4d %12.2f %15zu  %s\n", i + 1, ranked[i].predictedMicroseconds,
               ranked[i].workspaceBytes, algorithm_label(&ranked[i]).text);
    free(ranked);
}

int explain_command(words arguments)
{
    const query q = parse_query(arguments);
    print_class(&q);
    print_heuristic(&q);
    print_ranking(&q);
    anyblasSelectorDestroy(q.selector);
    return EXIT_SUCCESS;
}
