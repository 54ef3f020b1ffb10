/* A GEMM check makes three calls, which share a kernel: compiling it is most of the cost. */
#include "bench/measure/excerpt.h"
#include "bench/measure/gemm_call.h"
#include "cli/selftest/check.h"
#include "cli/selftest/specials.h"

typedef struct {
    const char *name;
    double alpha[2], beta[2]; /* a real type takes the real parts */
    bool has_specials;
} scenario;

static const scenario scenarios[] = {
    {"beta = 0 over NaNs", .alpha = {1}},
    {"alpha and beta", .alpha = {2, -1}, .beta = {-3, 2}},
    {"a NaN in A and an Inf in B", .alpha = {1}, .has_specials = true},
};

static double complex in_type(const shape *s, const double parts[2])
{
    return complex_of(parts[0], shape_type(s)->parts == 2 ? parts[1] : 0);
}

static reference prepare(const shape *s, const scenario *how, gemm_storage *on)
{
    const bool reads_c = how->beta[0] != 0;
    fill_storage(&on->a, SEED_A, true);
    fill_storage(&on->b, SEED_B, true);
    fill_storage(&on->c, SEED_C, reads_c);
    if (how->has_specials)
        make_room_for_specials(s, on);
    const matrix_term terms[] = {{in_type(s, how->alpha), on->a.matrix, .right = on->b.matrix},
                                 {in_type(s, how->beta), .left = on->c.matrix}};
    const reference ref = reference_create(terms, reads_c ? 2 : 1, s->batch, EVERY_ROW);
    if (how->has_specials)
        plant_specials(s, on);
    return ref;
}

static anyblasStatus_t call(anyblasHandle_t handle, const shape *s, const scenario *how,
                            const gemm_storage *on)
{
    const gemm_type *type = shape_type(s);
    const anyblasDataType_t in = type->code, out = type->output->code;
    const coefficient alpha = coefficient_of(s, in_type(s, how->alpha));
    const coefficient beta = coefficient_of(s, in_type(s, how->beta));
    const operand_set at = {first_on_device(&on->a), first_on_device(&on->b),
                            .c = first_on_device(&on->c)};
    const host_matrix *a = &on->a.matrix, *b = &on->b.matrix, *c = &on->c.matrix;
    if (s->batch == 1)
        return anyblasGemmEx(handle, s->transa, s->transb, s->m, s->n, s->k, &alpha, at.a, in,
                             a->ld, at.b, in, b->ld, &beta, at.c, out, c->ld, type->compute,
                             ANYBLAS_GEMM_DEFAULT);
    return anyblasGemmStridedBatchedEx(handle, s->transa, s->transb, s->m, s->n, s->k, &alpha, at.a,
                                       in, a->ld, a->stride, at.b, in, b->ld, b->stride, &beta,
                                       at.c, out, c->ld, c->stride, s->batch, type->compute,
                                       ANYBLAS_GEMM_DEFAULT);
}

static bool check_scenario(anyblasHandle_t handle, const check *c, const scenario *how)
{
    const shape *s = &c->shape;
    if (how->has_specials && is_integral(shape_type(s)))
        return true;
    gemm_storage on = lay_out_gemm(s, c->layout);
    reference ref = prepare(s, how, &on);
    const bool right =
        upload_storage(handle, &on.a) && upload_storage(handle, &on.b) &&
        upload_storage(handle, &on.c) && succeeded(call(handle, s, how, &on)) &&
        download_storage(handle, &on.c) && (!how->has_specials || reap_specials(s, &on)) &&
        reference_check(&ref, &(matrix_term){1, .left = on.c.matrix}, "C",
                        with_shape((error_sources){.math = c->math}, s), &(comparison){0});
    reference_destroy(&ref);
    free_storage(handle, &on.a);
    free_storage(handle, &on.b);
    free_storage(handle, &on.c);
    return right || fail("with %s: %s", how->name, last_failure());
}

bool check_gemm(anyblasHandle_t handle, const check *c)
{
    const anyblasAlgorithm_t *pinned = c->kind == CHECK_PINNED ? &c->algorithm : NULL;
    bool right = succeeded(anyblasSetMathMode(handle, c->math)) &&
                 succeeded(anyblasSetGemmAlgorithm(handle, pinned));
    for (size_t i = 0; right && i < sizeof scenarios / sizeof *scenarios; i++)
        right = check_scenario(handle, c, &scenarios[i]);
    return right;
}
