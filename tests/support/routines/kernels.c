#include "tests/support/routines/kernels.h"

#include "base/error.h"
#include "blas/runtime/handle.h"
#include "ptx/routines/spec.h"
#include "tests/interpreter/interpreter.h"
#include "tests/support/lapack/calls.h"
#include "tests/support/memory.h"
#include "tests/support/random.h"
#include "tests/support/routines/contract.h"
#include "tests/support/routines/run.h"
#include "tests/support/routines/sample.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

static anyblasStatus_t skip_launch(device *dev, anyblasStream_t stream, const kernel_launch *grid)
{
    (void)dev, (void)stream, (void)grid;
    return ANYBLAS_STATUS_SUCCESS;
}

static anyblasStatus_t call_family(anyblasHandle_t handle, routine_family family, bool in_full)
{
    case_list cases = {0};
    add_sampled_cases(&cases, family, SCALE_INTERPRETER, in_full);
    add_trivial_cases(&cases, family);
    anyblasStatus_t status = ANYBLAS_STATUS_SUCCESS;
    for (int i = 0; i < cases.count && status == ANYBLAS_STATUS_SUCCESS; i++) {
        if (!device_can_run(handle, cases.items[i].routine))
            continue;
        routine_run run = routine_prepare(&cases.items[i]);
        status = routine_perform(handle, &run);
        routine_release(handle, &run);
    }
    free(cases.items);
    return status;
}

static anyblasStatus_t call_rotations(anyblasHandle_t handle)
{
    float s[5] = {0};
    double d[5] = {0};
    anyblasComplex c = {0};
    anyblasDoubleComplex z = {0};
    TRY(anyblasSrotg(handle, s, s, s, s));
    TRY(anyblasCrotg(handle, &c, &c, s, &c));
    TRY(anyblasSrotmg(handle, s, s, s, s, s));
    if (!(handle->dev->caps.limits.features & IR_FLOAT64))
        return ANYBLAS_STATUS_SUCCESS;
    TRY(anyblasDrotg(handle, d, d, d, d));
    TRY(anyblasZrotg(handle, &z, &z, d, &z));
    return anyblasDrotmg(handle, d, d, d, d, d);
}

/* Nothing runs, so one buffer serves as every operand. */
static anyblasStatus_t call_factorisations(device_batch a, int *integers)
{
    device_batch sides = a, tall = a;
    for (sides.columns = 1; sides.columns <= 16; sides.columns *= 4)
        TRY(call_getrs(ANYBLAS_OP_N, &a, integers, &sides));
    sides.columns = 1;
    tall.columns = MIN(a.rows, 40);
    TRY(call_gels(&tall, &sides, integers));
    device_batch q = tall, tau = sides;
    q.first = integers + 4;
    tau.rows = tall.columns;
    TRY(call_orgqr(&tall, &tau, &q));
    q.columns = a.columns;
    TRY(call_getri(&a, integers, &q, integers));
    TRY(call_potrf(ANYBLAS_FILL_MODE_LOWER, &a, integers));
    return call_getrf(&a, integers, integers);
}

static anyblasStatus_t call_lapack(anyblasHandle_t handle, bool in_full)
{
    enum { MOST_ORDER = 1030 };
    static const int orders[] = {3, 7, 16, 30, 45, 60, 120, 250, 500, 1000, MOST_ORDER};
    const int turn = (int)(test_seed() % LAPACK_TYPES);
    void *memory = NULL;
    TRY(anyblasMalloc(handle, &memory,
                      sizeof(anyblasDoubleComplex) * MOST_ORDER * (MOST_ORDER + 1)));
    for (int i = 0; i < COUNT_OF(orders) * LAPACK_TYPES; i++) {
        const int n = orders[i / LAPACK_TYPES];
        const anyblasDataType_t type = lapack_types[i % LAPACK_TYPES];
        const bool is_sampled =
            n <= 30 && i % LAPACK_TYPES == (i / LAPACK_TYPES + turn) % LAPACK_TYPES;
        if ((in_full || is_sampled) && can_factor(handle, type))
            TRY(call_factorisations((device_batch){handle, type, n, n, 1, n, .first = memory},
                                    memory));
    }
    return anyblasFree(handle, memory);
}

static void add_if_routine(planned_list *list, const kernel_spec *spec)
{
    if (spec->kind < KERNEL_MAP)
        return;
    planned_kernel *kernel = &list->items[list->count++];
    kernel->spec = *spec;
    char name[64];
    kind_of(spec)->describe(spec, name, sizeof name);
    snprintf(kernel->name.text, sizeof kernel->name.text, "routine %s, block %d, result in %s",
             name, spec->side[SIDE_A].block, formats[spec->output].name);
}

anyblasStatus_t list_routine_kernels(const char *target, bool in_full, planned_list *list)
{
    anyblasHandle_t handle = NULL;
    TRY(interpreter_create_handle(&(interpreter_options){.target = target}, &handle));
    static backend idle;
    idle = *handle->dev->backend;
    idle.launch = skip_launch;
    handle->dev->backend = &idle;
    kernel_cache *loaded = &handle->dispatcher->kernels;
    loaded->capacity = INT_MAX;

    TRY(call_rotations(handle));
    TRY(call_lapack(handle, in_full));
    for (int i = 0; i < count_families(); i++)
        TRY(call_family(handle, family_at(i), in_full));
    *list = (planned_list){host_array(loaded->count, sizeof *list->items), 0};
    for (int i = 0; i < KERNEL_CACHE_BUCKETS; i++)
        for (const cached_kernel *kernel = loaded->buckets[i]; kernel; kernel = kernel->next)
            add_if_routine(list, &kernel->spec);
    return anyblasDestroy(handle);
}
