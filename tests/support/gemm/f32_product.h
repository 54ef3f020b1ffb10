/* An f32 or c32 product whose values a test chooses one by one, and the judgement of its result. */
#ifndef TESTS_SUPPORT_GEMM_F32_PRODUCT_H
#define TESTS_SUPPORT_GEMM_F32_PRODUCT_H

#include "tests/support/gemm/emulated.h"
#include "tests/support/random.h"

enum { FACTOR_A, FACTOR_B, FACTORS };

/* A line is a row of op(A) or a column of op(B): `length` floats, with complex parts in pairs. */
typedef struct {
    const emulated_kernel *kernel;
    gemm_case call;
    int parts;
    int64_t lines[FACTORS], length;
    float *values[FACTORS]; /* zeros at first */
    random_source source;
    char label[96]; /* names the data in a failure */
} f32_product;

__attribute__((format(printf, 3, 4))) f32_product
product_create(const emulated_kernel *kernel, gemm_case call, const char *label_format, ...);
void product_destroy(f32_product *p);

static inline float *line_of(const f32_product *p, int factor, int64_t line)
{
    return p->values[factor] + line * p->length;
}

/* Of either sign, from 2^exponent to just under twice that, with every bit in use. */
float random_at_exponent(f32_product *p, int exponent);

void fill_at_exponents(f32_product *p, int factor, int least, int most);

/* These return C, tight and by column, for the caller to free. */
float *multiply_emulated(const f32_product *p);
float *multiply_pedantically(const f32_product *p);

static inline size_t result_bytes(const f32_product *p)
{
    return (size_t)(p->call.m * p->call.n * p->parts) * sizeof(float);
}

typedef enum {
    WITHIN_BOUND, /* that of an f32 sum, or fast math's own */
    EXACT,        /* but for the sign of zero */
    AS_PEDANTIC,  /* Inf or NaN where pedantic math gives that, and else within the bound */
} demand;

/* Multiplies, judges and destroys the product. Returns the mean error away from zero, as a share of
 * the sum of the terms' sizes. */
double expect_product(f32_product *p, demand what);

#endif
