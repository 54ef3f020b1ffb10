#include "tests/support/fused/run.h"

#include "tests/support/fixture.h"
#include "tests/support/fused/reference.h"

#include <stdlib.h>

/* The interpreter catches a read past an array's end. Elsewhere, guards catch the writes. */
static bool has_fences(anyblasHandle_t on)
{
    anyblasDeviceInfo_t info;
    REQUIRE(anyblasGetDevice(on, &info));
    return strcmp(info.backend, "interpreter") == 0;
}

static void *put(const fused_run *run, device_block *block, const void *data, size_t bytes)
{
    if (!block->address)
        REQUIRE(block_allocate(run->handle, bytes, false, block));
    REQUIRE(block_write(block, 0, data, bytes));
    return block->address;
}

void fused_restore(fused_run *run)
{
    for (int i = 0; i < ARRAYS; i++)
        if (tensor_exists(&run->arrays[i]))
            REQUIRE(operand_send(run->handle, &run->arrays[i].store));
}

void fused_refill(fused_run *run)
{
    const fused_case *c = &run->spec;
    fill_arrays(c, run->arrays);
    expect_results(c, run->arrays);
    fused_restore(run);
    if (c->ends)
        put(run, &run->ends, c->ends, (size_t)c->batch * sizeof *c->ends);
}

static bool has_float_scalars(const fused_case *c)
{
    return c->type == CASE_I8 && output_type(c) != ANYBLAS_R_32I;
}

/* Listed, there is an alpha and a beta for each group, and then arrays of their addresses. */
static void pass_scalars(fused_run *run)
{
    const fused_case *c = &run->spec;
    const anyblasDataType_t type =
        has_float_scalars(c) ? ANYBLAS_R_32F : traits_of(c->type)->scalar;
    const int64_t count = c->listed_scalars ? c->batch : 1, bytes = value_bytes(type);
    void *values = host_array(2 * count, (size_t)bytes);
    for (int64_t i = 0; i < count; i++) {
        value_write(type, values, i, part_of(c, i).alpha);
        value_write(type, values, count + i, part_of(c, i).beta);
    }
    memcpy(&run->host_scalars, values, 2 * (size_t)bytes);
    const char *on_device = put(run, &run->scalars, values, (size_t)(2 * count * bytes));
    free(values);
    run->call.alpha = c->device_scalars ? on_device : (const char *)&run->host_scalars;
    run->call.beta = (const char *)run->call.alpha + bytes;
    if (!c->listed_scalars)
        return;
    const char **addresses = host_array(2 * count, sizeof *addresses);
    for (int64_t i = 0; i < 2 * count; i++)
        addresses[i] = on_device + i * bytes;
    void **list = put(run, &run->scalar_lists, addresses, 2 * (size_t)count * sizeof *addresses);
    free(addresses);
    run->call.alpha = list, run->call.beta = list + count;
    run->sizes.listsAlpha = run->sizes.listsBeta = 1;
}

static int64_t listed_size(const fused_run *run, int list, int64_t group)
{
    enum { FIRST_LD = 3 };
    const group_case *g = &run->spec.groups[group];
    const int64_t given[SIZE_LISTS] = {g->m, g->n, g->k, g->lda, g->ldb, g->ldc};
    return list < FIRST_LD || given[list] ? given[list] : run->arrays[list - FIRST_LD].lds[group];
}

static void pass_sizes(fused_run *run)
{
    const fused_case *c = &run->spec;
    anyblasGroupSizes_t *sizes = &run->sizes;
    anyblasSizeList_t *const lists[SIZE_LISTS] = {&sizes->m,   &sizes->n,   &sizes->k,  &sizes->lda,
                                                  &sizes->ldb, &sizes->ldc, &sizes->ldd};
    const size_t bytes = c->wide_lists ? sizeof(int64_t) : sizeof(int32_t);
    char *values = host_array(c->batch, bytes);
    for (int list = 0; list < SIZE_LISTS - !c->apart; list++) {
        for (int64_t group = 0; group < c->batch; group++) {
            const int64_t size = listed_size(run, list, group);
            memcpy(values + (size_t)group * bytes, &size, bytes);
        }
        lists[list]->address = put(run, &run->lists[list], values, (size_t)c->batch * bytes);
        lists[list]->type = c->wide_lists ? ANYBLAS_R_64I : ANYBLAS_R_32I;
    }
    free(values);
    sizes->listsScaleA = run->arrays[ARRAY_SCALE_A].form.listed;
    sizes->listsScaleB = run->arrays[ARRAY_SCALE_B].form.listed;
    run->call.groupSizes = sizes;
}

static void *pass_array(const fused_run *run, tensor *t, int64_t *stride)
{
    if (!tensor_exists(t))
        return NULL;
    *stride = t->form.listed ? 0 : tensor_stride(t);
    if (!t->form.listed)
        return operand_address(&t->store);
    REQUIRE(operand_send_pointers(run->handle, &t->store));
    return t->store.pointers.address;
}

static void *pass_matrix(fused_run *run, int array, int64_t *ld, int64_t *stride)
{
    tensor *t = &run->arrays[array];
    *ld = t->lds ? 0 : tensor_ld(t);
    return pass_array(run, t, stride);
}

static const float *pass_scale(fused_run *run, int array, scale_case scale,
                               anyblasScaleLayout_t *layout)
{
    tensor *t = &run->arrays[array];
    layout->mode = mode_of(scale);
    if (scale.kind >= BY_1X128 && scale.order != SCALES_PACKED) {
        layout->rowStride = t->form.transposed ? tensor_ld(t) : 1;
        layout->depthStride = t->form.transposed ? 1 : tensor_ld(t);
    }
    return pass_array(run, t, &layout->stride);
}

static void pass_formula(fused_run *run)
{
    const formula *f = run->spec.formula;
    const int count = count_operands(f);
    for (int i = 0; i < count; i++) {
        const operand_case *x = &f->operands[i];
        const tensor *t = &run->arrays[array_of_operand(&run->spec, i)];
        const bool has_ld = x->broadcast == ANYBLAS_PER_ELEMENT && t->form.placed != PLACED_TIGHT;
        run->operands[i] = (anyblasOperand_t){x->name,
                                              t->form.type,
                                              x->broadcast,
                                              operand_address(&t->store),
                                              .ld = has_ld ? tensor_ld(t) : 0,
                                              .stride = tensor_stride(t)};
    }
    run->call.epilogue = f->text;
    run->call.operands = f->text ? run->operands : NULL;
    run->call.operandCount = f->text ? count : 0;
    run->call.bias = f->text ? NULL : run->operands[0].address;
    run->call.activation = f->activation;
}

static void make_call(fused_run *run)
{
    const fused_case *c = &run->spec;
    const case_traits *traits = traits_of(c->type);
    anyblasGemmDescriptor_t *d = &run->call;
    d->transa = c->transa, d->transb = c->transb;
    d->m = c->m, d->n = c->n, d->k = c->k, d->batchCount = count_products(c);
    d->Atype = traits->input, d->Btype = type_of_b(c->type), d->Ctype = output_type(c);
    d->computeType = has_float_scalars(c) ? ANYBLAS_COMPUTE_32F : traits->compute;
    d->pointerArrays = run->arrays[ARRAY_A].form.listed;
    d->A = pass_matrix(run, ARRAY_A, &d->lda, &d->strideA);
    d->B = pass_matrix(run, ARRAY_B, &d->ldb, &d->strideB);
    d->C = pass_matrix(run, ARRAY_C, &d->ldc, &d->strideC);
    d->D = pass_matrix(run, ARRAY_D, &d->ldd, &d->strideD);
    d->scaleA = pass_scale(run, ARRAY_SCALE_A, c->scale_a, &d->scaleLayoutA);
    d->scaleB = pass_scale(run, ARRAY_SCALE_B, c->scale_b, &d->scaleLayoutB);
    d->grouping = c->grouping, d->groupEnds = run->ends.address;
    pass_scalars(run);
    pass_formula(run);
    if (c->groups)
        pass_sizes(run);
}

void fused_prepare(anyblasHandle_t on, const fused_case *c, fused_run *run)
{
    *run = (fused_run){.spec = *c, .handle = on};
    lay_out_arrays(c, has_fences(on), run->arrays);
    fused_refill(run);
    make_call(run);
    REQUIRE(block_allocate(on, c->workspace, false, &run->workspace));
}

/* Setting the stream again returns the handle to the scratch pool. */
anyblasStatus_t fused_queue(const fused_run *run)
{
    const fused_case *c = &run->spec;
    anyblasStream_t stream = NULL;
    REQUIRE(anyblasGetStream(run->handle, &stream));
    if (c->workspace)
        REQUIRE(anyblasSetWorkspace(run->handle, run->workspace.address,
                                    c->workspace > 1 ? c->workspace : 0));
    if (c->device_scalars)
        REQUIRE(anyblasSetPointerMode(run->handle, ANYBLAS_POINTER_MODE_DEVICE));
    const anyblasStatus_t status = anyblasGemmFused(run->handle, &run->call);
    if (c->device_scalars)
        REQUIRE(anyblasSetPointerMode(run->handle, ANYBLAS_POINTER_MODE_HOST));
    if (c->workspace)
        REQUIRE(anyblasSetStream(run->handle, stream));
    return status;
}

uint64_t fused_judge(const fused_run *run, buffer *faults)
{
    uint64_t hash = 0;
    for (int i = 0; i < ARRAYS; i++) {
        if (tensor_exists(&run->arrays[i]) &&
            tensor_judge(&run->arrays[i], &hash, faults) != ANYBLAS_STATUS_SUCCESS) {
            buffer_printf(faults, "\n    %s", anyblasGetLastError());
            break;
        }
    }
    return hash;
}

static int32_t alignment_of(const tensor *t)
{
    const uintptr_t address = (uintptr_t)operand_address(&t->store) | ALIGNED_BYTES;
    return (int32_t)(address & -address);
}

anyblasGemmProblem_t fused_problem(const fused_run *run)
{
    const anyblasGemmDescriptor_t *d = &run->call;
    anyblasOperand_t unplaced[ANYBLAS_MAX_OPERANDS];
    anyblasGemmProblem_t problem = problem_of_fused(&run->spec, unplaced);
    REQUIRE(anyblasGetMathMode(run->handle, &problem.math));
    problem.operands = d->operands;
    problem.lda = d->lda, problem.strideA = d->strideA;
    problem.ldb = d->ldb, problem.strideB = d->strideB;
    problem.ldc = d->D ? d->ldd : d->ldc, problem.strideC = d->D ? d->strideD : d->strideC;
    problem.alignmentA = alignment_of(&run->arrays[ARRAY_A]);
    problem.alignmentB = alignment_of(&run->arrays[ARRAY_B]);
    /* It takes C to be of the case's type, which may be wider. */
    problem.alignmentC = MAX(alignment_of(&run->arrays[array_of_result(&run->spec)]),
                             value_bytes(traits_of(run->spec.type)->output));
    return problem;
}

void fused_release(fused_run *run)
{
    for (int i = 0; i < ARRAYS; i++)
        tensor_free(&run->arrays[i]);
    for (int i = 0; i < SIZE_LISTS; i++)
        block_free(&run->lists[i]);
    block_free(&run->scalars);
    block_free(&run->scalar_lists);
    block_free(&run->ends);
    block_free(&run->workspace);
}
