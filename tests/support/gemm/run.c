#include "tests/support/gemm/run.h"

#include "base/error.h"
#include "base/numeric.h"
#include "tests/support/gemm/case_data.h"
#include "tests/support/gemm/reference.h"

#include <math.h>
#include <stdlib.h>

static size_t scalar_bytes(const gemm_case *c)
{
    return (size_t)value_bytes(traits_of(c->type)->scalar);
}

/* B's scale is here twice, because cuBLASLt takes one only at a multiple of 16 bytes. */
static const float scales[] = {0.5F, 8, 0, 0, 8};

static value_room passed_scalars(gemm_case c)
{
    c.alpha /= c.scaled ? scales[0] * scales[1] : 1;
    return case_scalars(&c);
}

anyblasStatus_t gemm_set_scalars(gemm_run *run, double alpha, double beta)
{
    run->spec.alpha = alpha;
    run->spec.beta = beta;
    const value_room scalars = passed_scalars(run->spec);
    return block_write(&run->scalars, 0, &scalars,
                       run->spec.device_scalars ? 2 * scalar_bytes(&run->spec) : 0);
}

/* Moves C's values to a matrix with longer columns, and leaves NaNs in their place. */
static anyblasStatus_t move_c_apart(anyblasHandle_t handle, gemm_run *run)
{
    gemm_case longer = run->spec, emptied = run->spec;
    longer.c.padding += 3;
    longer.c.aligned = false;
    emptied.c_fill = NAN;
    gemm_run with_source = make_operands(&longer), with_nans = make_operands(&emptied);
    run->source = with_source.c;
    with_source.c = (operand){0};
    const anyblasStatus_t status =
        block_write(&run->c.block, 0, with_nans.c.host, operand_bytes(&run->c, run->c.elements));
    gemm_release(&with_source);
    gemm_release(&with_nans);
    TRY(status);
    return operand_send(handle, &run->source);
}

anyblasStatus_t gemm_prepare(anyblasHandle_t handle, const gemm_case *c, gemm_run *run)
{
    *run = make_operands(c);
    operand *const operands[] = {&run->a, &run->b, &run->c};
    for (int i = 0; i < COUNT_OF(operands); i++) {
        TRY(operand_send(handle, operands[i]));
        if (c->routine == GEMM_POINTERS)
            TRY(operand_send_pointers(handle, operands[i]));
    }
    if (c->bias)
        TRY(operand_send(handle, &run->bias));
    if (c->apart)
        TRY(move_c_apart(handle, run));
    if (c->scaled) {
        TRY(block_allocate(handle, sizeof scales, false, &run->scales));
        TRY(block_write(&run->scales, 0, scales, sizeof scales));
    }
    if (c->device_scalars)
        TRY(block_allocate(handle, 2 * scalar_bytes(c), false, &run->scalars));
    return gemm_set_scalars(run, c->alpha, c->beta);
}

static void *argument_for(const gemm_run *run, const operand *x)
{
    return run->spec.routine == GEMM_POINTERS ? x->pointers.address : operand_address(x);
}

anyblasGemmDescriptor_t gemm_arguments_of(const gemm_run *run, value_room *scalars)
{
    const gemm_case *c = &run->spec;
    const case_traits *traits = traits_of(c->type);
    *scalars = passed_scalars(*c);
    const char *alpha = c->device_scalars ? run->scalars.address : scalars;
    const operand *old = c->apart ? &run->source : &run->c;
    const float *scale = run->scales.address;
    return (anyblasGemmDescriptor_t){
        .transa = c->transa,
        .transb = c->transb,
        .m = c->m,
        .n = c->n,
        .k = c->k,
        .batchCount = run->c.count,
        .alpha = alpha,
        .beta = alpha + scalar_bytes(c),
        .A = argument_for(run, &run->a),
        .B = argument_for(run, &run->b),
        .C = argument_for(run, old),
        .lda = run->a.ld,
        .ldb = run->b.ld,
        .ldc = old->ld,
        .strideA = run->a.stride,
        .strideB = run->b.stride,
        .strideC = old->stride,
        .Atype = traits->input,
        .Btype = type_of_b(c->type),
        .Ctype = traits->output,
        .computeType = c->pedantic ? traits->pedantic_compute : traits->compute,
        .bias = operand_address(&run->bias),
        .activation = c->activation,
        .D = c->apart ? operand_address(&run->c) : NULL,
        .ldd = run->c.ld,
        .strideD = run->c.stride,
        .scaleA = scale,
        .scaleB = scale ? scale + (c->m % 16 == 0 ? 4 : 1) : NULL,
    };
}

anyblasStatus_t gemm_queue(anyblasHandle_t handle, const gemm_run *run)
{
    value_room scalars;
    const anyblasGemmDescriptor_t arguments = gemm_arguments_of(run, &scalars);
    return call_entry_point(handle, run->spec.routine, case_letter(&run->spec), &arguments);
}

anyblasStatus_t gemm_queue_in_modes(anyblasHandle_t handle, const gemm_run *run)
{
    const gemm_case *c = &run->spec;
    const anyblasMath_t math =
        case_letter(c) || c->fast ? problem_of_case(c).math : ANYBLAS_DEFAULT_MATH;
    if (math != ANYBLAS_DEFAULT_MATH)
        TRY(anyblasSetMathMode(handle, math));
    if (c->device_scalars)
        TRY(anyblasSetPointerMode(handle, ANYBLAS_POINTER_MODE_DEVICE));
    const anyblasStatus_t status = gemm_queue(handle, run);
    if (c->device_scalars)
        TRY(anyblasSetPointerMode(handle, ANYBLAS_POINTER_MODE_HOST));
    if (math != ANYBLAS_DEFAULT_MATH)
        TRY(anyblasSetMathMode(handle, ANYBLAS_DEFAULT_MATH));
    return status;
}

void gemm_hand_over(gemm_run *run, anyblasHandle_t handle)
{
    operand *const operands[] = {&run->a, &run->b, &run->c, &run->bias};
    for (int i = 0; i < COUNT_OF(operands); i++)
        operands[i]->block.handle = operands[i]->pointers.handle = handle;
    run->scalars.handle = handle;
}

static gemm_outcome failure(anyblasStatus_t status)
{
    return (gemm_outcome){.status = status, .error = INFINITY};
}

gemm_outcome gemm_judge(const gemm_run *run)
{
    void *result = host_array(run->c.elements, operand_bytes(&run->c, 1));
    const anyblasStatus_t status =
        block_read(&run->c.block, 0, result, operand_bytes(&run->c, run->c.elements));
    const gemm_outcome got =
        status == ANYBLAS_STATUS_SUCCESS ? compare_with_reference(run, result) : failure(status);
    free(result);
    return got;
}

void gemm_release(gemm_run *run)
{
    operand_free(&run->a);
    operand_free(&run->b);
    operand_free(&run->c);
    operand_free(&run->bias);
    operand_free(&run->source);
    block_free(&run->scalars);
    block_free(&run->scales);
}

/* Setting the stream again returns the handle to the scratch pool. */
static anyblasStatus_t queue_with_workspace(anyblasHandle_t handle, const gemm_run *run,
                                            device_block *workspace)
{
    anyblasStream_t stream = NULL;
    TRY(anyblasGetStream(handle, &stream));
    TRY(block_allocate(handle, run->spec.workspace, false, workspace));
    TRY(anyblasSetWorkspace(handle, workspace->address, run->spec.workspace));
    const anyblasStatus_t status = gemm_queue_in_modes(handle, run);
    TRY(anyblasSetStream(handle, stream));
    return status;
}

gemm_outcome run_gemm_case(anyblasHandle_t handle, const gemm_case *c)
{
    gemm_run run;
    device_block workspace = {0};
    anyblasStatus_t status = gemm_prepare(handle, c, &run);
    if (status == ANYBLAS_STATUS_SUCCESS)
        status = c->workspace ? queue_with_workspace(handle, &run, &workspace)
                              : gemm_queue_in_modes(handle, &run);
    const gemm_outcome got = status == ANYBLAS_STATUS_SUCCESS ? gemm_judge(&run) : failure(status);
    block_free(&workspace);
    gemm_release(&run);
    return got;
}

bool gemm_is_right(const gemm_outcome *got)
{
    return got->status == ANYBLAS_STATUS_SUCCESS && got->error <= got->error_bound &&
           got->guard_bytes_changed == 0;
}
