#include "gemm_case.h"

#include "error.h"
#include "numeric.h"
#include "random.h"
#include "reference.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static float next_value(gemm_data data, random_source *source)
{
    /* No zero, so that every term counts. */
    static const float integers[] = {-3, -2, -1, 1, 2, 3};
    if (data == DATA_RANDOM)
        return random_float(source);
    return data == DATA_ONES ? 1 : integers[random_between(source, 0, COUNT_OF(integers) - 1)];
}

/* Fills the matrices with `constant` or, if that is 0, with data. */
static void fill(operand *x, gemm_data data, float constant, random_source *source)
{
    for (int64_t matrix = 0; matrix < x->count; matrix++) {
        float *values = x->host + operand_start(x, matrix);
        for (int64_t j = 0; j < x->columns; j++)
            for (int64_t i = 0; i < x->rows; i++)
                values[i + j * x->ld] = constant != 0 ? constant : next_value(data, source);
    }
}

/* Stores an operand that is rows x columns after `op`. */
static operand lay_out(const gemm_case *c, anyblasOperation_t op, int64_t rows, int64_t columns,
                       arrangement where)
{
    const bool plain = op == ANYBLAS_OP_N;
    return operand_lay_out(plain ? rows : columns, plain ? columns : rows, MAX(c->batch, 1), where,
                           c->fenced);
}

static gemm_run make_on_host(const gemm_case *c)
{
    gemm_run run = {.spec = *c};
    run.a = lay_out(c, c->transa, c->m, c->k, c->a);
    run.b = lay_out(c, c->transb, c->k, c->n, c->b);
    run.c = lay_out(c, ANYBLAS_OP_N, c->m, c->n, c->c);

    random_source source = random_start((uint64_t)(c->m * 1000003 + c->n * 1009 + c->k));
    fill(&run.a, c->data, c->alpha == 0 ? NAN : 0, &source);
    fill(&run.b, c->data, c->alpha == 0 ? NAN : 0, &source);
    fill(&run.c, c->data, c->beta == 0 && c->c_fill == 0 ? NAN : c->c_fill, &source);
    return run;
}

anyblasStatus_t gemm_set_scalars(gemm_run *run, float alpha, float beta)
{
    const float scalars[] = {alpha, beta};
    run->spec.alpha = alpha;
    run->spec.beta = beta;
    return block_write(&run->scalars, 0, scalars, run->spec.device_scalars ? sizeof scalars : 0);
}

anyblasStatus_t gemm_prepare(anyblasHandle_t handle, const gemm_case *c, gemm_run *run)
{
    *run = make_on_host(c);
    operand *const operands[] = {&run->a, &run->b, &run->c};
    for (int i = 0; i < COUNT_OF(operands); i++) {
        TRY(operand_send(handle, operands[i]));
        if (c->routine == GEMM_POINTERS)
            TRY(operand_send_pointers(handle, operands[i]));
    }
    if (c->device_scalars)
        TRY(block_allocate(handle, 2 * sizeof(float), false, &run->scalars));
    return gemm_set_scalars(run, c->alpha, c->beta);
}

anyblasStatus_t gemm_queue(anyblasHandle_t handle, const gemm_run *run)
{
    const gemm_case *s = &run->spec;
    const operand *a = &run->a, *b = &run->b, *c = &run->c;
    const float *alpha = s->device_scalars ? run->scalars.address : &s->alpha;
    const float *beta = s->device_scalars ? alpha + 1 : &s->beta;
    switch (s->routine) {
    case GEMM_STRIDED:
        return anyblasSgemmStridedBatched(handle, s->transa, s->transb, s->m, s->n, s->k, alpha,
                                          operand_address(a), a->ld, a->stride, operand_address(b),
                                          b->ld, b->stride, beta, operand_address(c), c->ld,
                                          c->stride, c->count);
    case GEMM_POINTERS:
        return anyblasSgemmBatched(handle, s->transa, s->transb, s->m, s->n, s->k, alpha,
                                   a->pointers.address, a->ld, b->pointers.address, b->ld, beta,
                                   c->pointers.address, c->ld, c->count);
    default:
        return anyblasSgemm(handle, s->transa, s->transb, s->m, s->n, s->k, alpha,
                            operand_address(a), a->ld, operand_address(b), b->ld, beta,
                            operand_address(c), c->ld);
    }
}

void gemm_hand_over(gemm_run *run, anyblasHandle_t handle)
{
    operand *const operands[] = {&run->a, &run->b, &run->c};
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
    float *result = host_array(run->c.elements, sizeof(float));
    const anyblasStatus_t status =
        block_read(&run->c.block, 0, result, (size_t)run->c.elements * sizeof(float));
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
    block_free(&run->scalars);
}

static anyblasStatus_t queue_in_pointer_mode(anyblasHandle_t handle, const gemm_run *run)
{
    if (!run->spec.device_scalars)
        return gemm_queue(handle, run);
    TRY(anyblasSetPointerMode(handle, ANYBLAS_POINTER_MODE_DEVICE));
    const anyblasStatus_t status = gemm_queue(handle, run);
    TRY(anyblasSetPointerMode(handle, ANYBLAS_POINTER_MODE_HOST));
    return status;
}

gemm_outcome run_gemm_case(anyblasHandle_t handle, const gemm_case *c)
{
    gemm_run run;
    anyblasStatus_t status = gemm_prepare(handle, c, &run);
    if (status == ANYBLAS_STATUS_SUCCESS)
        status = queue_in_pointer_mode(handle, &run);
    const gemm_outcome got = status == ANYBLAS_STATUS_SUCCESS ? gemm_judge(&run) : failure(status);
    gemm_release(&run);
    return got;
}

bool gemm_is_right(const gemm_outcome *got)
{
    return got->status == ANYBLAS_STATUS_SUCCESS && got->error <= got->error_bound &&
           got->guard_bytes_changed == 0;
}

typedef struct {
    char text[96];
} arrangement_text;

static arrangement_text describe_arrangement(arrangement where)
{
    static const char *const orders[] = {"", " backward", " shared", " uneven"};
    arrangement_text out;
    snprintf(out.text, sizeof out.text, "offset %d padding %d%s gap %d%s", where.offset,
             where.padding, where.aligned ? " aligned" : "", where.gap, orders[where.order]);
    return out;
}

gemm_report describe_gemm(const gemm_case *c, const gemm_outcome *got)
{
    static const char *const routines[] = {"Sgemm", "SgemmStridedBatched", "SgemmBatched"};
    gemm_report out;
    const int used = snprintf(out.text, sizeof out.text,
                              "%s %c%c %" PRId64 "x%" PRId64 "x%" PRId64 " batch %" PRId64
                              ", %s alpha %g beta %g, A(%s) B(%s) C(%s): ",
                              routines[c->routine], "NTC"[c->transa], "NTC"[c->transb], c -> m,
                              c -> n, c -> k, c -> batch, c -> device_scalars ? "device" : "host",
                              c->alpha, c->beta, describe_arrangement(c->a).text,
                              describe_arrangement(c->b).text, describe_arrangement(c->c).text);
    char *rest = out.text + used;
    const size_t room = sizeof out.text - (size_t)used;
    if (got->status != ANYBLAS_STATUS_SUCCESS)
        snprintf(rest, room, "%s, %s", anyblasGetStatusName(got->status), anyblasGetLastError());
    else
        snprintf(rest, room,
                 "error %g against a bound of %g at C[%" PRId64 "](%" PRId64 ", %" PRId64
                 "), %zu guard bytes changed",
                 got->error, got->error_bound, got->product, got->row, got->column,
                 got->guard_bytes_changed);
    return out;
}
