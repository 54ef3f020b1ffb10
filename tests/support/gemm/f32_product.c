#include "tests/support/gemm/f32_product.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

f32_product product_create(const emulated_kernel *kernel, gemm_case call, const char *label_format,
                           ...)
{
    f32_product p = {kernel, call, value_parts(traits_of(call.type)->input),
                     .lines = {call.m, call.n}};
    p.length = call.k * p.parts;
    for (int factor = 0; factor < FACTORS; factor++)
        p.values[factor] = host_array(p.lines[factor] * p.length, sizeof(float));
    va_list arguments;
    va_start(arguments, label_format);
    vsnprintf(p.label, sizeof p.label, label_format, arguments);
    va_end(arguments);
    uint64_t stream = (uint64_t)kernel->number;
    for (const char *c = p.label; *c; c++)
        stream = stream * 131 + (unsigned char)*c;
    p.source = random_start(stream);
    return p;
}

void product_destroy(f32_product *p)
{
    for (int factor = 0; factor < FACTORS; factor++)
        free(p->values[factor]);
}

float random_at_exponent(f32_product *p, int exponent)
{
    const int significand = random_between(&p->source, 1 << 23, (1 << 24) - 1);
    return ldexpf((float)(random_between(&p->source, 0, 1) ? significand : -significand),
                  exponent - 23);
}

void fill_at_exponents(f32_product *p, int factor, int least, int most)
{
    for (int64_t i = 0; i < p->lines[factor] * p->length; i++)
        p->values[factor][i] = random_at_exponent(p, random_between(&p->source, least, most));
}

/* Running */

static void send_factor(const f32_product *p, int factor, operand *x)
{
    const anyblasOperation_t op = factor == FACTOR_A ? p->call.transa : p->call.transb;
    const bool is_k_major = (op == ANYBLAS_OP_N) == (factor == FACTOR_B);
    for (int64_t line = 0; line < p->lines[factor]; line++) {
        for (int64_t i = 0; i < p->length; i++) {
            const int64_t l = i / p->parts, part = i % p->parts;
            const int64_t element = x->first + (is_k_major ? l + line * x->ld : line + l * x->ld);
            const float value = line_of(p, factor, line)[i];
            ((float *)x->host)[element * p->parts + part] =
                part && op == ANYBLAS_OP_C ? -value : value;
        }
    }
    REQUIRE(operand_send(handle, x));
}

static float *multiply(const f32_product *p, const gemm_case *call)
{
    gemm_run run;
    REQUIRE(gemm_prepare(handle, call, &run));
    send_factor(p, FACTOR_A, &run.a);
    send_factor(p, FACTOR_B, &run.b);
    const anyblasStatus_t status = gemm_queue_in_modes(handle, &run);
    cr_assert_eq(status, ANYBLAS_STATUS_SUCCESS, "%s, %s: %s", name_of(&p->kernel->algorithm).text,
                 p->label, anyblasGetLastError());
    const operand *c = &run.c;
    REQUIRE(block_read(&c->block, 0, c->host, operand_bytes(c, c->elements)));
    float *result = host_array(1, result_bytes(p));
    for (int64_t j = 0; j < c->columns; j++)
        memcpy(result + j * c->rows * p->parts,
               (const float *)c->host + (c->first + j * c->ld) * p->parts,
               operand_bytes(c, c->rows));
    gemm_release(&run);
    return result;
}

float *multiply_emulated(const f32_product *p)
{
    pin_kernel(p->kernel, p->call.k);
    return multiply(p, &p->call);
}

float *multiply_pedantically(const f32_product *p)
{
    gemm_case call = p->call;
    call.pedantic = true;
    call.fast = false;
    REQUIRE(anyblasSetGemmAlgorithm(handle, NULL));
    return multiply(p, &call);
}

/* Judging */

/* Fast math scales neighbouring values, of several lines, so that the largest is at least 2^14. Two
 * f16 limbs then keep 22 bits of a value, or all above 2^-25, which is 2^-39 of that largest. No
 * value under 2^-10 is left to them, so none loses more than 2^-15 of itself. */
static double *limb_errors(const f32_product *p, int factor)
{
    const int64_t count = p->lines[factor] * p->length;
    const float *x = p->values[factor];
    double *errors = host_array(count, sizeof *errors), most = 0;
    for (int64_t i = 0; i < count; i++)
        most = fmax(most, fabsf(x[i]));
    for (int64_t i = 0; i < count && p->call.fast; i++)
        errors[i] = fmax(0x1p-22 * fabsf(x[i]), fmin(0x1p-39 * most, 0x1p-15 * fabsf(x[i])));
    return errors;
}

typedef struct {
    double value, magnitude, limb_error;
    int64_t terms; /* that are not zero */
} dot_product;

static dot_product dot(const f32_product *p, double *const errors[FACTORS], int64_t index)
{
    const int64_t part = index % p->parts, entry = index / p->parts;
    const int64_t row = entry % p->call.m * p->length, column = entry / p->call.m * p->length;
    dot_product sum = {0};
    for (int64_t i = 0; i < p->length; i++) {
        const int64_t in_a = row + i, in_b = column + (i ^ part);
        const double x = p->values[FACTOR_A][in_a], y = p->values[FACTOR_B][in_b];
        const bool is_both_imaginary = i & (p->parts - 1) & ~part;
        sum.value += is_both_imaginary ? -x * y : x * y;
        sum.magnitude += fabs(x * y);
        sum.limb_error += errors[FACTOR_A][in_a] * fabs(y) + fabs(x) * errors[FACTOR_B][in_b];
        sum.terms += x * y != 0;
    }
    return sum;
}

/* Each FMA errs by u of its result, or by half the least denormal; the reference's own roundings
 * join u. Fast math also drops the product of the second limbs, each a little over 2^-11. */
static double bound_of(const f32_product *p, const dot_product *sum)
{
    const double roundoff = (double)p->length * (0x1p-24 + 0x1p-53);
    const double relative = roundoff / (1 - roundoff);
    const double limbs = p->call.fast ? sum->limb_error + 0x1p-21 * sum->magnitude : 0;
    return limbs + relative * (sum->magnitude + limbs) + (double)sum->terms * 0x1p-150;
}

static bool is_same(float x, float y)
{
    return x == y || (isnan(x) && isnan(y));
}

double expect_product(f32_product *p, demand what)
{
    float *got = multiply_emulated(p);
    float *pedantic = what == AS_PEDANTIC ? multiply_pedantically(p) : NULL;
    double *errors[FACTORS] = {limb_errors(p, FACTOR_A), limb_errors(p, FACTOR_B)};
    const int64_t count = p->call.m * p->call.n * p->parts;
    double drift = 0;
    for (int64_t i = 0; i < count; i++) {
        const dot_product sum = dot(p, errors, i);
        const bool is_special = pedantic && !isfinite(pedantic[i]);
        const double bound = what == EXACT ? 0 : bound_of(p, &sum);
        if (is_special ? is_same(got[i], pedantic[i]) : fabs(got[i] - sum.value) <= bound) {
            drift += (got[i] - sum.value) / copysign(sum.magnitude, sum.value);
            continue;
        }
        cr_expect_fail("%s, %s: part %d of C(%d, %d) is %a, not within %a of %a; %s",
                       name_of(&p->kernel->algorithm).text, p->label, (int)(i % p->parts),
                       (int)(i / p->parts % p->call.m), (int)(i / p->parts / p->call.m), got[i],
                       bound, is_special ? pedantic[i] : sum.value,
                       describe_gemm(&p->call, NULL).text);
        break;
    }
    free(errors[FACTOR_A]);
    free(errors[FACTOR_B]);
    free(got);
    free(pedantic);
    product_destroy(p);
    return drift / (double)count;
}
