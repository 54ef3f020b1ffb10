/* Mixes the bits of each element of x, in rounds of a shift, an XOR, a product and a sum. */
#include "bench/kernels/benchmark.h"

#include <string.h>

enum { ROUNDS = 32, SHIFT = 15 };
static const uint32_t multiplier = 0x9e3779b1;

static anyblasValue_t hash(const frame *f, anyblasValue_t i)
{
    const anyblasValue_t bits = anyblasBuildVariable(f->builder, load(f, f->x, i));
    const anyblasValue_t round = repeat(f, ROUNDS);
    const anyblasValue_t high = apply(f, bits, ANYBLAS_SHIFT_RIGHT, whole(f, SHIFT));
    const anyblasValue_t folded = apply(f, bits, ANYBLAS_XOR, high);
    const anyblasValue_t spread = apply(f, folded, ANYBLAS_MULTIPLY, whole(f, multiplier));
    anyblasBuildAssign(f->builder, bits, apply(f, spread, ANYBLAS_ADD, round));
    anyblasBuildEnd(f->builder);
    return bits;
}

static uint32_t hash_of(const float *value)
{
    uint32_t bits = 0;
    memcpy(&bits, value, sizeof bits);
    for (uint32_t round = 0; round < ROUNDS; round++)
        bits = (bits ^ bits >> SHIFT) * multiplier + round;
    return bits;
}

static void hash_on_cpu(const operands *on, int64_t begin, int64_t end)
{
    const float *x = on->x;
    uint32_t *result = on->result;
    for (int64_t i = begin; i < end; i++)
        result[i] = hash_of(&x[i]);
}

static expectation expect_hash(const operands *on, int64_t i)
{
    const float *x = on->x;
    return (expectation){hash_of(&x[i]), 0};
}

static double million_hashes(double length)
{
    return 1e-6 * length;
}

const benchmark hash_benchmark = {
    .name = "hash",
    .type = ANYBLAS_R_32U,
    .unit = "Mhash/s",
    .amount = million_hashes,
    .of_vector = hash,
    .on_cpu = hash_on_cpu,
    .expect = expect_hash,
};
