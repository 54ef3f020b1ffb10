/* For every type, the bench's check passes honest results and catches each kind of fault. */
#include "base/numeric.h"
#include "base/reference/elements.h"
#include "bench/measure/excerpt.h"
#include "bench/measure/gemm_call.h"
#include "bench/measure/operand_values.h"
#include "tests/programs/expect.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* How a product is computed. */
typedef struct {
    int64_t terms;
    bool f32_sums;
    bool truncated_sums; /* after every 8 products, as on a tensor core */
    bool tf32_inputs;    /* truncated */
} method;

typedef struct {
    shape shape;
    const gemm_type *type;
    label name;
    int64_t entries;
    operand_set on;
    excerpt whole;
    method honest; /* the least accurate that the type allows */
} product;

/* Truncates an f64, which has 52 bits after the point. */
static double keep_bits(double value, int kept)
{
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    bits &= UINT64_MAX << (52 - kept);
    memcpy(&value, &bits, sizeof bits);
    return value;
}

static double complex input(const product *p, const method *how, const void *data,
                            anyblasOperation_t op, int64_t index)
{
    double complex value = decode_element(p->type, data, index);
    if (how->tf32_inputs)
        value = complex_of(keep_bits(creal(value), 10), keep_bits(cimag(value), 10));
    return op == ANYBLAS_OP_C ? conj(value) : value;
}

static void compute_entry(const product *p, const method *how, int64_t offset)
{
    const shape *s = &p->shape;
    const int64_t i = offset % s->m;
    const int64_t j = offset / s->m % s->n;
    const int64_t member = offset / (s->m * s->n);
    double complex total = 0;
    for (int64_t l = 0; l < how->terms; l++) {
        const int64_t in_a = s->transa == ANYBLAS_OP_N ? i + l * s->m : l + i * s->k;
        const int64_t in_b = s->transb == ANYBLAS_OP_N ? l + j * s->k : j + l * s->n;
        total += input(p, how, p->on.a, s->transa, member * s->m * s->k + in_a) *
                 input(p, how, p->on.b, s->transb, member * s->k * s->n + in_b);
        if (how->truncated_sums && l % 8 == 7)
            total = keep_bits(creal(total), 23);
        if (how->f32_sums)
            total = (float complex)total;
    }
    encode_element(p->type->output, p->on.c, offset, total);
}

static void compute(const product *p, const method *how, int64_t first, int64_t count)
{
    for (int64_t offset = first; offset < first + count; offset++)
        compute_entry(p, how, offset);
}

static bool passes(product *p)
{
    double error = 0;
    return excerpt_check(&p->whole, p->on.c, (error_sources){0}, &error);
}

/* Checks, and then puts right the entries that were spoilt. */
static bool is_caught(product *p, int64_t first, int64_t count)
{
    const bool caught = !passes(p);
    compute(p, &p->honest, first, count);
    return caught;
}

static char *entry_at(const product *p, int64_t offset)
{
    return p->on.c + offset * p->type->output->bytes;
}

/* In a large product no sample is likely to hit these entries: the random vector must. */
static void expect_faults_caught(product *p)
{
    const size_t bytes = (size_t)p->type->output->bytes;
    const int64_t inner = p->entries / 2 + p->shape.m / 7;
    memset(entry_at(p, inner), POISON_BYTE, bytes);
    EXPECT(is_caught(p, inner, 1), p->name.text);

    /* One entry can hide in the errors that the coarser types allow, but no part of a tile can. */
    const int64_t run = p->honest.truncated_sums ? MAX(p->entries / 64, 8) : 1;
    memcpy(entry_at(p, inner), entry_at(p, inner - run), (size_t)run * bytes);
    EXPECT(is_caught(p, inner, run), p->name.text);

    method cut_short = p->honest;
    cut_short.terms -= 1 + p->shape.k / 100;
    compute(p, &cut_short, inner, run);
    EXPECT(is_caught(p, inner, run), p->name.text);

    memset(entry_at(p, p->entries - 1), 0, bytes);
    EXPECT(is_caught(p, p->entries - 1, 1), p->name.text);
    EXPECT(strstr(last_failure(), "C(") != NULL, p->name.text);

    if (!is_integral(p->type)) {
        encode_element(p->type->output, p->on.c, inner, INFINITY);
        EXPECT(is_caught(p, inner, 1), p->name.text);
    }
}

static void expect_lost_precision_caught(product *p)
{
    /* At far larger k, f32's own error overtakes that of TF32's inputs. */
    if (p->honest.truncated_sums || is_integral(p->type) || p->shape.k > 4096)
        return;
    const method coarser = {p->shape.k, .f32_sums = true, .tf32_inputs = p->honest.f32_sums};
    compute(p, &coarser, 0, p->entries);
    EXPECT(!passes(p), p->name.text);
}

static void expect_tf32_caught_where_fmas_are_due(product *p)
{
    if (!p->honest.tf32_inputs || p->shape.k > 4096)
        return;
    const anyblasMath_t modes[] = {ANYBLAS_PEDANTIC_MATH, ANYBLAS_MATH_BATCH_INVARIANT};
    double error = 0;
    for (int i = 0; i < 2; i++)
        EXPECT(!excerpt_check(&p->whole, p->on.c, (error_sources){.math = modes[i]}, &error),
               p->name.text);
}

static method honest_method(const gemm_type *type, int64_t k)
{
    const bool tf32 = type->compute == ANYBLAS_COMPUTE_32F_FAST_TF32;
    const bool truncated = tf32 || type->bytes == 2;
    return (method){k, sums_in_f32(type) && !truncated, truncated, tf32};
}

static char *random_input(const gemm_type *type, int64_t bytes, random_seed seed)
{
    char *values = allocate((size_t)bytes, 1);
    fill_random(type, values, bytes, seed);
    return values;
}

static void try_shape(shape s)
{
    product p = {s, shape_type(&s), shape_label(&s), .entries = s.m * s.n * s.batch};
    extents sizes;
    require(operand_extents(&s, &sizes));
    p.on.a = random_input(p.type, sizes.a, SEED_A);
    p.on.b = random_input(p.type, sizes.b, SEED_B);
    p.on.c = allocate((size_t)sizes.c, 1);
    p.whole = excerpt_of_all(&s, p.on);
    p.honest = honest_method(p.type, s.k);

    compute(&p, &p.honest, 0, p.entries);
    EXPECT(passes(&p), p.name.text);
    expect_tf32_caught_where_fmas_are_due(&p);
    expect_faults_caught(&p);
    expect_lost_precision_caught(&p);

    excerpt_destroy(&p.whole);
    free(p.on.a);
    free(p.on.b);
    free(p.on.c);
}

/* Each type meets every pair of transposes, on one size or another. */
static void try_type(const char *name, size_t turn)
{
    static const shape sizes[] = {
        {.m = 33, .n = 17, .k = 65, .batch = 3},   /* compared whole */
        {.m = 1100, .n = 301, .k = 9, .batch = 1}, /* sampled, and taller than a chunk */
        {.m = 3, .n = 5, .k = 4, .batch = 30000},  {.m = 27, .n = 1, .k = 4096, .batch = 1},
        {.m = 7, .n = 3, .k = 200000, .batch = 1},
    };
    const bool is_complex = find_gemm_type(name)->parts == 2;
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++, turn++) {
        shape s = sizes[i];
        snprintf(s.type, sizeof s.type, "%s", name);
        const anyblasOperation_t transposed = is_complex && i < 3 ? ANYBLAS_OP_C : ANYBLAS_OP_T;
        s.transa = turn & 1 ? transposed : ANYBLAS_OP_N;
        s.transb = turn & 2 ? transposed : ANYBLAS_OP_N;
        try_shape(s);
    }
}

static void expect_encoding(const char *name, uint16_t bits, double value)
{
    uint16_t written = 0;
    encode_element(find_gemm_type(name), &written, 0, value);
    EXPECT(written == bits && decode_element(find_gemm_type(name), &bits, 0) == value, name);
}

static void expect_rounding(const char *name, double value, double rounded)
{
    uint16_t written = 0;
    encode_element(find_gemm_type(name), &written, 0, value);
    const double read = creal(decode_element(find_gemm_type(name), &written, 0));
    EXPECT(read == rounded || (isnan(read) && isnan(rounded)), name);
}

/* Each finite value is kept, and one halfway to the next goes to the one whose bits are even. */
static void expect_ties_to_even(const char *name, uint16_t largest)
{
    const gemm_type *type = find_gemm_type(name);
    for (uint16_t bits = 0, next = 1; bits < largest; bits++, next++) {
        const double low = creal(decode_element(type, &bits, 0));
        const double high = creal(decode_element(type, &next, 0));
        expect_encoding(name, next, high);
        expect_rounding(name, -(low + high) / 2, bits % 2 ? -high : -low);
    }
    expect_rounding(name, NAN, NAN);
}

static void try_codecs(void)
{
    expect_encoding("f16", 0xc100, -2.5);
    expect_encoding("f16", 0x7bff, 65504);
    expect_encoding("f16", 0x0003, 0x3p-24);
    expect_encoding("f16", 0xfc00, -INFINITY);
    expect_encoding("bf16", 0xc020, -2.5);
    expect_encoding("bf16", 0x0001, 0x1p-133);
    expect_encoding("e4m3", 0x7e, 448);
    expect_encoding("e4m3", 0x81, -0x1p-9);
    expect_encoding("e5m2", 0x7b, 57344);
    expect_encoding("e5m2", 0x7c, INFINITY);
    expect_encoding("i8", 0x80, -128);
    expect_rounding("f16", 65520, INFINITY);
    expect_rounding("e4m3", INFINITY, 448);
    expect_ties_to_even("f16", 0x7bff);
    expect_ties_to_even("bf16", 0x7f7f);
    expect_ties_to_even("e4m3", 0x7e);
    expect_ties_to_even("e5m2", 0x7b);
}

int main(void)
{
    try_codecs();
    static const char *const types[] = {"f32", "tf32", "f16", "bf16", "f64", "c32", "c64", "i8"};
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        try_type(types[i], i);
    return failures != 0;
}
