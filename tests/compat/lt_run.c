#include "tests/compat/lt_run.h"

enum { MOST_PRODUCTS = 8, WORKSPACE_BYTES = 1 << 22 };

static const tensor *tensor_of(const lt_scene *s, tensor_name which)
{
    return &s->tensors[which == THE_C && s->form.in_place ? THE_D : which];
}

static void *address_of_tensor(const lt_scene *s, tensor_name which, bool through_pointers)
{
    const tensor *t = tensor_of(s, which);
    if (!through_pointers)
        return t->block.address;
    char *pointers[MOST_PRODUCTS];
    for (int i = 0; i < s->form.batch; i++)
        pointers[i] = (char *)t->block.address + i * t->stride * value_bytes(t->type);
    return on_device(pointers, (size_t)s->form.batch * sizeof *pointers);
}

static void *list_on_device(const int64_t *values, int count, bool is_wide)
{
    int32_t narrow[MOST_PRODUCTS];
    for (int i = 0; i < count; i++)
        narrow[i] = (int32_t)values[i];
    return is_wide ? on_device(values, (size_t)count * sizeof *values)
                   : on_device(narrow, (size_t)count * sizeof *narrow);
}

/* Only some of the leading dimensions are wide, so that the widths are not mistaken for another. */
static void describe_groups(lt_run *run, tensor_name which)
{
    const lt_form *f = &run->scene->form;
    const tensor *t = tensor_of(run->scene, which);
    const bool has_wide_lds = f->has_wide_sizes && which == THE_B;
    int64_t rows[MOST_PRODUCTS], columns[MOST_PRODUCTS], lds[MOST_PRODUCTS];
    for (int i = 0; i < f->batch; i++) {
        rows[i] = shape_of(run->scene, which, i).rows;
        columns[i] = shape_of(run->scene, which, i).columns;
        lds[i] = t->ld + i * t->ld_growth;
    }
    REQUIRE(CALL(run->from, cublasLtGroupedMatrixLayoutCreate, &run->layout[which], t->type,
                 f->batch, list_on_device(rows, f->batch, f->has_wide_sizes),
                 list_on_device(columns, f->batch, f->has_wide_sizes),
                 list_on_device(lds, f->batch, has_wide_lds)));
    if (f->has_wide_sizes) {
        SET_LAYOUT(run, which, WIDTH_OF_SIZES, int32_t, 1);
        SET_LAYOUT(run, which, WIDTH_OF_LDS, int32_t, has_wide_lds);
    }
}

static void describe_batch(lt_run *run, tensor_name which)
{
    const lt_form *f = &run->scene->form;
    const tensor *t = tensor_of(run->scene, which);
    const shape size = shape_of(run->scene, which, 0);
    REQUIRE(CALL(run->from, cublasLtMatrixLayoutCreate, &run->layout[which], t->type, size.rows,
                 size.columns, t->ld));
    SET_LAYOUT(run, which, BATCH_COUNT, int32_t, f->batch);
    SET_LAYOUT(run, which, BATCH_MODE, int32_t, f->batch_mode);
    if (f->batch_mode == STRIDED)
        SET_LAYOUT(run, which, BATCH_OFFSET, int64_t, t->stride);
}

static void describe_operation(lt_run *run)
{
    const lt_form *f = &run->scene->form;
    REQUIRE(
        CALL(run->from, cublasLtMatmulDescCreate, &run->operation, f->compute, run->scene->scalar));
    SET_OPERATION(run, TRANSA, int32_t, !f->plain_a);
    SET_OPERATION(run, TRANSB, int32_t, f->transposed_b);
    SET_OPERATION(run, POINTER_MODE, int32_t, f->pointer_mode);
    SET_OPERATION(run, EPILOGUE, int32_t, f->epilogue);
    for (int side = 0; side < 2; side++)
        SET_OPERATION(run, A_SCALE_MODE + side, int32_t, f->scale_mode[side]);
    if (f->bias.is_stated && !f->knows_bias_type)
        SET_OPERATION(run, BIAS_TYPE, int32_t, (int32_t)f->bias.type);
    if (f->aux.is_stated)
        SET_OPERATION(run, AUX_TYPE, int32_t, (int32_t)f->aux.type);
    if (f->pointer_mode == VECTOR_AND_HOST)
        SET_OPERATION(run, ALPHA_VECTOR_STRIDE, int64_t, run->scene->tensors[THE_ALPHA].stride);
    for (int which = ALPHA_STRIDE; f->lists_scalars && which <= BETA_STRIDE; which++)
        SET_OPERATION(run, which, int64_t, 1);
}

static void describe_preference(lt_run *run)
{
    const lt_form *f = &run->scene->form;
    REQUIRE(CALL(run->from, cublasLtMatmulPreferenceCreate, &run->preference));
    SET_PREFERENCE(run, MAX_WORKSPACE, uint64_t, WORKSPACE_BYTES);
    for (int i = 0; i < 4; i++)
        SET_PREFERENCE(run, ALIGNMENT_OF_A + i, uint32_t, 16);
    if (f->batch_mode == GROUPED) {
        SET_PREFERENCE(run, AVERAGE_M, int64_t, f->m / 2);
        SET_PREFERENCE(run, AVERAGE_N, int64_t, f->n / 2);
        SET_PREFERENCE(run, AVERAGE_K, int64_t, f->k / 2);
    }
}

lt_run describe_scene(const library *from, const lt_scene *s)
{
    cr_assert_leq(s->form.batch, MOST_PRODUCTS);
    lt_run run = {from, .scene = s};
    for (tensor_name which = THE_A; which <= THE_D; which++) {
        if (which == THE_D && s->form.in_place)
            run.layout[THE_D] = run.layout[THE_C];
        else
            (s->form.batch_mode == GROUPED ? describe_groups : describe_batch)(&run, which);
        SET_LAYOUT(&run, which, ORDER, int32_t, s->form.by_rows);
    }
    describe_operation(&run);
    describe_preference(&run);
    return run;
}

void give_pointers(const lt_run *run)
{
    static const int attributes[TENSORS] = {[THE_BIAS] = BIAS_POINTER,
                                            AUX_POINTER,
                                            A_SCALE,
                                            B_SCALE,
                                            C_SCALE,
                                            D_SCALE,
                                            AUX_SCALE,
                                            D_AMAX,
                                            AUX_AMAX};
    const lt_scene *s = run->scene;
    for (tensor_name which = THE_BIAS; which < TENSORS; which++) {
        const bool is_listed = (which == THE_A_SCALE || which == THE_B_SCALE) &&
                               s->form.scale_mode[which - THE_A_SCALE] == SCALE_PER_GROUP;
        SET_OPERATION(run, attributes[which], void *, address_of_tensor(s, which, is_listed));
    }
    SET_OPERATION(run, BIAS_STRIDE, int64_t, s->tensors[THE_BIAS].stride);
    SET_OPERATION(run, AUX_LD, int64_t, s->tensors[THE_AUX].ld);
    SET_OPERATION(run, AUX_STRIDE, int64_t, s->tensors[THE_AUX].stride);
}

void release_run(const lt_run *run)
{
    for (int i = 0; i < (run->scene->form.in_place ? 3 : 4); i++)
        REQUIRE(CALL(run->from, cublasLtMatrixLayoutDestroy, run->layout[i]));
    REQUIRE(CALL(run->from, cublasLtMatmulDescDestroy, run->operation));
    REQUIRE(CALL(run->from, cublasLtMatmulPreferenceDestroy, run->preference));
}

anyblasStatus_t ask_heuristic(const lt_run *run, heuristic_result *best)
{
    int count = 0;
    const anyblasStatus_t status =
        CALL(run->from, cublasLtMatmulAlgoGetHeuristic, run->from->handle, run->operation,
             run->layout[0], run->layout[1], run->layout[2], run->layout[3], run->preference, 1,
             best, &count);
    return status || count == 1 ? status : ANYBLAS_STATUS_NOT_SUPPORTED;
}

static const void *scalar_of(const lt_scene *s, tensor_name which, value_room *room)
{
    const int mode = s->form.pointer_mode;
    if (which == THE_BETA && mode == VECTOR_AND_ZERO)
        return NULL;
    value_write(s->scalar, room, 0, s->tensors[which].values[0]);
    const bool is_on_host = mode == HOST_SCALARS || (which == THE_BETA && mode == VECTOR_AND_HOST);
    return is_on_host ? room : address_of_tensor(s, which, s->form.lists_scalars);
}

anyblasStatus_t run_matmul(const lt_run *run, const void *algorithm)
{
    static void *workspace;
    if (!workspace)
        REQUIRE(anyblasMalloc(handle, &workspace, WORKSPACE_BYTES));
    const lt_scene *s = run->scene;
    void *at[4];
    for (tensor_name which = THE_A; which <= THE_D; which++)
        at[which] = which == THE_D && s->form.in_place
                        ? at[THE_C]
                        : address_of_tensor(s, which, s->form.batch_mode != STRIDED);
    value_room alpha, beta;
    return CALL(run->from, cublasLtMatmul, run->from->handle, run->operation,
                scalar_of(s, THE_ALPHA, &alpha), at[0], run->layout[0], at[1], run->layout[1],
                scalar_of(s, THE_BETA, &beta), at[2], run->layout[2], at[3], run->layout[3],
                algorithm, workspace, (size_t)WORKSPACE_BYTES, NULL);
}
