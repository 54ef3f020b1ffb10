#include "tests/support/gemm/parts.h"

#include "blas/runtime/handle.h"
#include "blas/selector/problem_shape.h"
#include "dispatch/call_plan.h"
#include "dispatch/launch/call.h"
#include "dispatch/plan/gram.h"

anyblasStatus_t plan_gram_product(anyblasHandle_t handle, const anyblasGemmProblem_t *asked,
                                  gemm_plan *plan)
{
    gemm_problem p;
    anyblasAlgorithm_t algorithm;
    TRY(imagine_problem("test", asked, caps_of(handle), SCRATCH_POOL_CALL_BYTES, &p));
    p.matrix[SIDE_B] = p.matrix[SIDE_A];
    p.symmetry = find_gram_symmetry(&p);
    return choose_plan(handle->dispatcher, &p, &(dispatch_options){.tuning = handle->tuning},
                       &algorithm, plan);
}

static gemm_matrix matrix_of(const operand *x)
{
    return (gemm_matrix){(uintptr_t)operand_address(x), x->ld, x->stride};
}

anyblasStatus_t gemm_queue_part(anyblasHandle_t handle, const gemm_run *run,
                                const anyblasAlgorithm_t *algorithm, c_part part)
{
    const gemm_case *c = &run->spec;
    const anyblasGemmProblem_t asked = problem_of_case(c);
    gemm_problem p;
    TRY(imagine_problem("test", &asked, caps_of(handle), SCRATCH_POOL_CALL_BYTES, &p));
    p.matrix[SIDE_A] = matrix_of(&run->a);
    p.matrix[SIDE_B] = matrix_of(part == MIRRORED_TRIANGLE ? &run->a : &run->b);
    p.matrix[MATRIX_C] = matrix_of(&run->c);
    shape_set_layout(&p.shape, SIDE_A, c->transa, &p.matrix[SIDE_A]);
    shape_set_layout(&p.shape, SIDE_B, c->transb, &p.matrix[SIDE_B]);
    p.scalar[ALPHA] = whole_scalar(p.shape.output, (int)c->alpha);
    p.scalar[BETA] = whole_scalar(p.shape.output, (int)c->beta);
    p.bias = c->bias ? (uintptr_t)operand_address(&run->bias) : 0;
    if (c->apart)
        p.source = matrix_of(&run->source);
    if (c->workspace)
        p.shape.workspace_bytes = (int64_t)c->workspace;
    p.shape.part = part;
    p.symmetry = part == MIRRORED_TRIANGLE ? find_gram_symmetry(&p) : PLAIN_SYMMETRY;
    const dispatch_options options = {handle->stream, .algorithm = algorithm};
    anyblasAlgorithm_t ran;
    TRY(handle_enter(handle));
    const anyblasStatus_t status = dispatch_gemm(handle->dispatcher, &p, &options, &ran);
    handle_leave(handle);
    return status;
}
