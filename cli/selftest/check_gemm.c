/* A GEMM check makes three calls, which share a kernel: compiling it is most of the cost. */
#include "bench/measure/random.h"
#include "bench/measure/reference.h"
#include "bench/measure/scalars.h"
#include "cli/selftest/check.h"
#include "cli/selftest/specials.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *name;
    double alpha[MAX_PARTS], beta[MAX_PARTS]; /* a real type takes the real parts */
    bool has_specials;
} scenario;

static const scenario scenarios[] = {
    {"beta = 0 over NaNs", .alpha = {1}},
    {"alpha and beta", .alpha = {2, -1}, .beta = {-3, 2}},
    {"a NaN in A and an Inf in B", .alpha = {1}, .has_specials = true},
};

typedef struct {
    const check *check;
    const scenario *scenario;
    gemm_storage stored;
    operand_set host;
    reference reference;
} attempt;

static char *random_matrices(const storage *x, scalar type, random_seed seed)
{
    char *values = allocate((size_t)tight_bytes(x), 1);
    fill_random(type, values, tight_bytes(x), seed);
    return values;
}

static attempt prepare(const check *c, const scenario *how)
{
    const shape *s = &c->shape;
    const gemm_type *type = shape_type(s);
    attempt t = {.check = c, .scenario = how, .stored = lay_out_gemm(s, c->layout)};
    t.host = (operand_set){random_matrices(&t.stored.a, type->input.scalar, SEED_A),
                           random_matrices(&t.stored.b, type->input.scalar, SEED_B),
                           random_matrices(&t.stored.c, type->output.scalar, SEED_C)};
    if (how->has_specials)
        make_room_for_specials(s, t.host);
    t.reference = reference_create(s, t.host.a, t.host.b);
    reference_scale(&t.reference, how->alpha, how->beta, t.host.c);
    if (how->has_specials)
        plant_specials(s, t.host);
    if (how->beta[0] == 0)
        memset(t.host.c, POISON_BYTE, (size_t)tight_bytes(&t.stored.c));
    return t;
}

static void release(anyblasHandle_t handle, attempt *t)
{
    anyblasFree(handle, t->stored.a.device);
    anyblasFree(handle, t->stored.b.device);
    anyblasFree(handle, t->stored.c.device);
    free(t->host.a);
    free(t->host.b);
    free(t->host.c);
    reference_destroy(&t->reference);
}

/* Alpha or beta in the type's own format, for the caller to free. */
static void *encode(const gemm_type *type, const double value[MAX_PARTS])
{
    void *encoded = allocate(1, sizeof(anyblasDoubleComplex));
    for (int part = 0; part < type->parts; part++)
        write_scalar(type->sum, encoded, part, value[part]);
    return encoded;
}

static anyblasStatus_t call(anyblasHandle_t handle, const shape *s, const void *alpha,
                            const void *beta, const gemm_storage *on)
{
    const gemm_type *type = shape_type(s);
    const anyblasDataType_t in = type->input.code, out = type->output.code;
    const storage *a = &on->a, *b = &on->b, *c = &on->c;
    if (s->batch == 1)
        return anyblasGemmEx(handle, s->transa, s->transb, s->m, s->n, s->k, alpha,
                             first_element(a), in, a->leading, first_element(b), in, b->leading,
                             beta, first_element(c), out, c->leading, type->compute,
                             ANYBLAS_GEMM_DEFAULT);
    return anyblasGemmStridedBatchedEx(
        handle, s->transa, s->transb, s->m, s->n, s->k, alpha, first_element(a), in, a->leading,
        batch_stride(a), first_element(b), in, b->leading, batch_stride(b), beta, first_element(c),
        out, c->leading, batch_stride(c), s->batch, type->compute, ANYBLAS_GEMM_DEFAULT);
}

static bool multiply(anyblasHandle_t handle, const attempt *t)
{
    const shape *s = &t->check->shape;
    void *alpha = encode(shape_type(s), t->scenario->alpha);
    void *beta = encode(shape_type(s), t->scenario->beta);
    const bool queued = succeeded(call(handle, s, alpha, beta, &t->stored));
    free(alpha);
    free(beta);
    return queued;
}

static bool compute(anyblasHandle_t handle, attempt *t)
{
    return upload_matrices(handle, &t->stored.a, t->host.a) &&
           upload_matrices(handle, &t->stored.b, t->host.b) &&
           upload_matrices(handle, &t->stored.c, t->host.c) && multiply(handle, t) &&
           download_matrices(handle, &t->stored.c, t->host.c);
}

static bool judge(attempt *t)
{
    double relative_error = 0;
    return (!t->scenario->has_specials || reap_specials(&t->check->shape, t->host)) &&
           reference_check(&t->reference, t->host.c, (error_sources){.math = t->check->math},
                           &relative_error);
}

static bool check_scenario(anyblasHandle_t handle, const check *c, const scenario *how)
{
    if (how->has_specials && shape_type(&c->shape)->sum == SCALAR_I32)
        return true;
    attempt t = prepare(c, how);
    const bool right = compute(handle, &t) && judge(&t);
    release(handle, &t);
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
