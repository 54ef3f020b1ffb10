#include "tests/support/routines/run.h"

#include "base/error.h"
#include "tests/support/routines/contract.h"

#include <string.h>

static bool is_on_host(const routine_case *c, role which)
{
    return ROLE_ALPHA <= which && which <= ROLE_RESULT && !c->device_scalars;
}

static bool is_pointer_array(const routine_case *c, role which)
{
    return which < ROLE_ALPHA && c->routine->traits & HAS_POINTER_ARRAYS;
}

/* A call is given the host's `after` for a scalar, so that `before` stays as it was. */
static anyblasStatus_t send_array(anyblasHandle_t handle, const routine_case *c, role which,
                                  array *x)
{
    if (is_on_host(c, which)) {
        memcpy(x->after, x->before.host, operand_bytes(&x->before, x->before.elements));
        return ANYBLAS_STATUS_SUCCESS;
    }
    TRY(array_send(handle, x));
    if (is_pointer_array(c, which))
        return operand_send_pointers(handle, &x->before);
    if (which == ROLE_WORKSPACE)
        return anyblasSetWorkspace(handle, operand_address(&x->before),
                                   c->workspace == WORKSPACE_EMPTY ? 0 : SMALL_WORKSPACE_BYTES);
    return ANYBLAS_STATUS_SUCCESS;
}

anyblasStatus_t routine_send(anyblasHandle_t handle, routine_run *run)
{
    for (role which = ROLE_A; which < ROLES; which++)
        if (array_exists(&run->arrays[which]))
            TRY(send_array(handle, &run->spec, which, &run->arrays[which]));
    return anyblasSetPointerMode(handle, run->spec.device_scalars ? ANYBLAS_POINTER_MODE_DEVICE
                                                                  : ANYBLAS_POINTER_MODE_HOST);
}

static void *address_for_call(const routine_case *c, role which, const array *x)
{
    const bool is_unused = is_empty(c) || (!is_read(c, which) && !is_written(c, which));
    if (which < ROLE_ALPHA && c->null_unread && is_unused)
        return NULL;
    if (is_on_host(c, which))
        return (char *)x->after + operand_bytes(&x->before, x->before.first);
    return is_pointer_array(c, which) ? x->before.pointers.address : operand_address(&x->before);
}

call_arguments call_arguments_of(const routine_run *run)
{
    const routine_case *c = &run->spec;
    call_arguments a = {c->side, c->uplo, c->trans, c->transb, c->diag,  c->m,
                        c->n,    c->k,    c->kl,    c->ku,     c->batch, .type = c->routine->type};
    a.result_type = run->arrays[ROLE_RESULT].form.type;
    for (role which = ROLE_A; which < ROLES; which++) {
        const role source = which == ROLE_C && c->in_place ? c->in_place : which;
        const array *x = &run->arrays[source];
        if (!array_exists(x))
            continue;
        a.address[which] = address_for_call(c, source, x);
        a.step[which] = array_step(x);
        a.stride[which] = array_stride(x);
    }
    return a;
}

anyblasStatus_t routine_fetch(routine_run *run)
{
    for (role which = ROLE_A; which < ROLES; which++)
        if (array_exists(&run->arrays[which]) && !is_on_host(&run->spec, which))
            TRY(array_fetch(&run->arrays[which]));
    return ANYBLAS_STATUS_SUCCESS;
}

void routine_release(anyblasHandle_t handle, routine_run *run)
{
    anyblasStream_t stream = NULL;
    anyblasGetStream(handle, &stream);
    anyblasSetStream(handle, stream); /* forgets the workspace */
    anyblasSetPointerMode(handle, ANYBLAS_POINTER_MODE_HOST);
    for (role which = ROLE_A; which < ROLES; which++)
        array_free(&run->arrays[which]);
}

anyblasStatus_t routine_perform(anyblasHandle_t handle, routine_run *run)
{
    TRY(routine_send(handle, run));
    const call_arguments arguments = call_arguments_of(run);
    TRY(run->spec.routine->call(handle, &arguments));
    return routine_fetch(run);
}

routine_outcome routine_finish(anyblasHandle_t handle, routine_run *run)
{
    const anyblasStatus_t status = routine_perform(handle, run);
    const routine_outcome got =
        status == ANYBLAS_STATUS_SUCCESS ? routine_judge(run) : (routine_outcome){.status = status};
    routine_release(handle, run);
    return got;
}

routine_outcome run_routine_case(anyblasHandle_t handle, const routine_case *c)
{
    routine_run run = routine_prepare(c);
    return routine_finish(handle, &run);
}

bool routine_is_right(const routine_outcome *got)
{
    return got->status == ANYBLAS_STATUS_SUCCESS && !got->wrong_values && !got->stray_bytes;
}
