/* The bench's check passes honest f32 results, and catches each kind of fault. */
#include "expect.h"
#include "gemm_call.h"
#include "random.h"
#include "reference.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    shape shape;
    extents sizes;
    operand_set on;
    reference reference;
} product;

/* Sums the first `terms` products in order, which gives f32's largest error. */
static float entry(const product *p, int64_t offset, int64_t terms)
{
    const shape *s = &p->shape;
    const int64_t i = offset % s->m;
    const int64_t j = offset / s->m % s->n;
    const float *a = p->on.a + offset / (s->m * s->n) * s->m * s->k;
    const float *b = p->on.b + offset / (s->m * s->n) * s->k * s->n;
    float sum = 0;
    for (int64_t l = 0; l < terms; l++)
        sum += a[s->transa == ANYBLAS_OP_N ? i + l * s->m : l + i * s->k] *
               b[s->transb == ANYBLAS_OP_N ? l + j * s->k : j + l * s->n];
    return sum;
}

static void multiply(product *p)
{
    for (int64_t offset = 0; offset < p->sizes.c; offset++)
        p->on.c[offset] = entry(p, offset, p->shape.k);
}

static bool passes(product *p)
{
    double error = 0;
    return reference_check(&p->reference, p->on.c, &error);
}

static bool passes_with(product *p, int64_t offset, float value)
{
    const float right = p->on.c[offset];
    p->on.c[offset] = value;
    const bool passed = passes(p);
    p->on.c[offset] = right;
    return passed;
}

static void round_to_tf32(float *values, int64_t count)
{
    for (int64_t i = 0; i < count; i++) {
        uint32_t bits = 0;
        memcpy(&bits, &values[i], sizeof bits);
        bits = (bits + 0x1000) & ~0x1fffU;
        memcpy(&values[i], &bits, sizeof bits);
    }
}

static void expect_faults_caught(product *p, const char *name)
{
    /* In a large product no sample is likely to hit this entry: the random vector must. */
    const int64_t inner = p->sizes.c / 2 + p->shape.m / 3;
    const int64_t last = p->sizes.c - 1;
    const int64_t terms = p->shape.k;
    EXPECT(!passes_with(p, inner, NAN), name);
    EXPECT(!passes_with(p, inner, INFINITY), name);
    EXPECT(!passes_with(p, inner, p->on.c[inner - 1]), name);
    EXPECT(!passes_with(p, inner, entry(p, inner, terms - 1 - terms / 100)), name);
    EXPECT(!passes_with(p, last, 0), name);
    EXPECT(strstr(last_failure(), "C(") != NULL, name);
}

static void expect_tf32_caught(product *p, const char *name)
{
    round_to_tf32(p->on.a, p->sizes.a);
    round_to_tf32(p->on.b, p->sizes.b);
    multiply(p);
    EXPECT(!passes(p), name);
}

static void try_shape(shape s)
{
    const label name = shape_label(&s);
    product p = {.shape = s};
    require(operand_extents(&s, &p.sizes));
    p.on.a = allocate((size_t)p.sizes.a, sizeof(float));
    p.on.b = allocate((size_t)p.sizes.b, sizeof(float));
    p.on.c = allocate((size_t)p.sizes.c, sizeof(float));
    fill_random(p.on.a, p.sizes.a, SEED_A);
    fill_random(p.on.b, p.sizes.b, SEED_B);
    p.reference = reference_create(&s, p.on.a, p.on.b);

    multiply(&p);
    double error = 0;
    EXPECT(reference_check(&p.reference, p.on.c, &error), name.text);
    EXPECT(error > 0 && error <= (double)s.k * 0x1p-24, name.text);
    expect_faults_caught(&p, name.text);
    if (s.k <= 4096) /* at far larger k, f32's own error overtakes that of TF32's inputs */
        expect_tf32_caught(&p, name.text);

    reference_destroy(&p.reference);
    free(p.on.a);
    free(p.on.b);
    free(p.on.c);
}

int main(void)
{
    static const shape sizes[] = {
        {.m = 33, .n = 17, .k = 65, .batch = 3},   /* compared whole */
        {.m = 1100, .n = 301, .k = 9, .batch = 1}, /* sampled, and taller than a panel */
        {.m = 3, .n = 5, .k = 4, .batch = 30000},  {.m = 9, .n = 1, .k = 4096, .batch = 1},
        {.m = 4, .n = 3, .k = 200000, .batch = 1},
    };
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        for (int trans = 0; trans < 4; trans++) {
            shape s = sizes[i];
            s.transa = trans & 1 ? ANYBLAS_OP_T : ANYBLAS_OP_N;
            s.transb = trans & 2 ? ANYBLAS_OP_T : ANYBLAS_OP_N;
            try_shape(s);
        }
    }
    return failures != 0;
}
