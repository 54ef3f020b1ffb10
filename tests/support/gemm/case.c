#include "tests/support/gemm/case.h"

#include <math.h>

char case_letter(const gemm_case *c)
{
    if (c->ex || c->routine == GEMM_FUSED)
        return 0;
    return traits_of(c->type)->letter;
}

value_room case_scalars(const gemm_case *c)
{
    const anyblasDataType_t type = traits_of(c->type)->scalar;
    const double scalars[2][2] = {{c->alpha, c->alpha_imaginary}, {c->beta, c->beta_imaginary}};
    const int parts = value_parts(type);
    value_room room = {0};
    for (int i = 0; i < 2 * parts; i++) {
        const double x = scalars[i / parts][i % parts];
        value_write(type, &room, i, type == ANYBLAS_R_32I ? copysign(ceil(fabs(x)), x) : x);
    }
    return room;
}

anyblasGemmProblem_t problem_of_case(const gemm_case *c)
{
    const anyblasGemmProblem_t shape = {.m = c->m,
                                        .n = c->n,
                                        .k = c->k,
                                        .batchCount = c->batch,
                                        .workspaceBytes = c->workspace,
                                        .transa = c->transa,
                                        .transb = c->transb,
                                        .pointerArrays = c->routine == GEMM_POINTERS,
                                        .fused = c->bias || c->activation,
                                        .beta = c->beta,
                                        .activation = c->activation};
    anyblasGemmProblem_t problem = problem_in_type(shape, c->type);
    if (c->pedantic || c->fast)
        problem.math = c->pedantic ? ANYBLAS_PEDANTIC_MATH : ANYBLAS_FAST_MATH;
    return problem;
}
