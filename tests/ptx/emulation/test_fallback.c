/* Values at the ends of the range: those that limbs take, and those whose steps go to FMAs. */
#include "tests/support/gemm/f32_product.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

/* A value, and the exponent of the other factor. Most trip only one of the kernels' limits. */
typedef struct {
    float value;
    int other_exponent;
} special;

static const special specials[] = {
    {INFINITY, 0},          {-INFINITY, -40},     {NAN, -40},
    {0x1.5554p-130F, 0},    {0x1.5554p-130F, 60}, {FLT_TRUE_MIN, 60},
    {0x1.555556p-120F, 40},                 /* its last limb is denormal */
    {0x1.555556p-70F, -60},                 /* products are denormal */
    {0x1.555556p-75F, -75},                 /* or round to the least denormal */
    {0x1.555556p70F, 57},                   /* some products overflow */
    {0x1.fffffep63F, 64},   {FLT_MAX, -40}, /* its first limb would be infinite */
    {-FLT_MAX, 0},
};

/* Zeros make NaNs of infinities, and powers of two bring products to the edge of overflow. */
static void fill_other_factor(f32_product *p, int factor, int exponent)
{
    fill_at_exponents(p, factor, exponent, exponent);
    for (int64_t i = 0; i + 1 < p->lines[factor] * p->length; i += 7) {
        p->values[factor][i] = 0;
        p->values[factor][i + 1] = ldexpf(1, exponent);
    }
}

/* The rest of its line is zero, so that no larger term hides what becomes of it. */
static void plant(f32_product *p, int factor, float value)
{
    float *line = line_of(p, factor, random_between(&p->source, 0, (int)p->lines[factor] - 1));
    memset(line, 0, (size_t)p->length * sizeof *line);
    line[random_between(&p->source, 0, (int)p->length - 1)] = value;
}

EMULATION_TEST(emulation, one_special_value_anywhere_acts_as_in_pedantic_math)
{
    const int places = kernel->is_interpreted ? 1 : 2;
    for (int i = 0; i < places * FACTORS * COUNT_OF(specials); i++) {
        const int factor = i % FACTORS;
        const special *s = &specials[i / FACTORS % COUNT_OF(specials)];
        if (!has_turn(kernel, i, 5))
            continue;
        f32_product p = product_create(kernel, usual_call(kernel), "case %d, %a in %c beside 2^%d",
                                       i, s->value, "AB"[factor], s -> other_exponent);
        fill_at_exponents(&p, factor, -2, 2);
        fill_other_factor(&p, 1 - factor, s->other_exponent);
        plant(&p, factor, s->value);
        expect_product(&p, AS_PEDANTIC);
    }
}

/* The terms of a sum have one sign, so that whether it overflows does not depend on their order. */
EMULATION_TEST(emulation, a_factor_of_special_values_acts_as_in_pedantic_math)
{
    for (int i = 0; i < FACTORS * COUNT_OF(specials); i++) {
        const int factor = i % FACTORS;
        const special *s = &specials[i / FACTORS];
        if (!has_turn(kernel, i, 13))
            continue;
        f32_product p = product_create(kernel, usual_call(kernel), "%a throughout %c beside 2^%d",
                                       s->value, "AB"[factor], s -> other_exponent);
        for (int64_t j = 0; j < p.lines[factor] * p.length; j++)
            p.values[factor][j] = j / p.length % 2 ? s->value : -s->value;
        for (int64_t j = 0; j < p.lines[1 - factor] * p.length; j += p.parts)
            p.values[1 - factor][j] = fabsf(random_at_exponent(&p, s->other_exponent));
        expect_product(&p, AS_PEDANTIC);
    }
}

/* Every term is far from overflow, but the sum is one place short of it. */
EMULATION_TEST(emulation, a_sum_at_flt_max_stays_finite)
{
    if (!has_turn(kernel, 0, 2))
        return;
    f32_product p = product_create(kernel, usual_call(kernel), "FLT_MAX and lesser terms");
    fill_at_exponents(&p, FACTOR_A, 90, 94);
    for (int64_t row = 0; row < p.lines[FACTOR_A]; row++)
        line_of(&p, FACTOR_A, row)[0] = FLT_MAX;
    for (int64_t i = 0; i < p.lines[FACTOR_B] * p.length; i += p.parts)
        p.values[FACTOR_B][i] = 1;
    expect_product(&p, AS_PEDANTIC);
}

/* FMAs round otherwise than limbs, so a step that fell back to them would show in the bits. */
EMULATION_TEST(emulation, tiny_and_large_values_stay_on_tensor_cores)
{
    /* A softmax, gradients near underflow, and values far above and below 1 together. */
    static const struct {
        int least, most, shift, other;
    } ranges[] = {{-149, 0, 30, 0}, {-140, -115, 120, 20}, {95, 100, -100, -60}};
    for (int i = 0; i < FACTORS * COUNT_OF(ranges) && !is_fast(kernel); i++) {
        const int factor = i % FACTORS, shift = ranges[i / FACTORS].shift;
        if (!has_turn(kernel, i, 3))
            continue;
        f32_product p = product_create(kernel, usual_call(kernel), "range %d", i);
        fill_at_exponents(&p, factor, ranges[i / FACTORS].least, ranges[i / FACTORS].most);
        fill_at_exponents(&p, 1 - factor, ranges[i / FACTORS].other, ranges[i / FACTORS].other);
        float *extreme = multiply_emulated(&p);
        for (int64_t j = 0; j < p.lines[factor] * p.length; j++)
            p.values[factor][j] = ldexpf(p.values[factor][j], shift);
        float *ordinary = multiply_emulated(&p);
        int64_t differences = 0;
        for (size_t j = 0; j < result_bytes(&p) / sizeof(float); j++)
            differences += ldexpf(extreme[j], shift) != ordinary[j];
        cr_expect_eq(differences, 0, "%s, %s", name_of(&kernel->algorithm).text, p.label);
        free(extreme);
        free(ordinary);
        expect_product(&p, WITHIN_BOUND);
    }
}

/* A huge value lowers its neighbours' scale, until limbs cannot hold the least of them. */
EMULATION_TEST(emulation, a_tiny_value_beside_a_huge_one_keeps_its_bits)
{
    static const int pairs[][2] = {{36, -149}, {37, -126}, {37, -125},
                                   {80, -83},  {80, -82},  {80, -120}};
    for (int i = 0; i < FACTORS * COUNT_OF(pairs) && !is_fast(kernel); i++) {
        const int factor = i % FACTORS, *exponents = pairs[i / FACTORS];
        if (!has_turn(kernel, i, 4))
            continue;
        f32_product p = product_create(kernel, usual_call(kernel), "pair %d", i);
        fill_at_exponents(&p, factor, exponents[1], exponents[1]);
        for (int64_t line = 0; line < p.lines[factor]; line++)
            line_of(&p, factor, line)[0] = random_at_exponent(&p, exponents[0]);
        for (int64_t line = 0; line < p.lines[1 - factor]; line++)
            line_of(&p, 1 - factor, line)[(1 + line % 8) * p.parts] = 1;
        expect_product(&p, EXACT);
    }
}

/* More tiles than the device has units, with steps of both kinds in most of them. */
static f32_product with_scattered_huge_values(const emulated_kernel *kernel)
{
    const anyblasAlgorithm_t *a = &kernel->algorithm;
    const int64_t tiles = caps_of(handle)->units + 1;
    const gemm_case call = sized_call(kernel, tiles * a->blockM, 8, usual_call(kernel).k);
    f32_product p = product_create(kernel, call, "scattered huge values");
    fill_at_exponents(&p, FACTOR_A, -2, 2);
    fill_at_exponents(&p, FACTOR_B, 28, 32);
    for (int64_t i = 0; i < 2 * tiles; i++)
        plant(&p, FACTOR_A, random_at_exponent(&p, 80));
    return p;
}

EMULATION_TEST(emulation, steps_of_both_kinds_mix_across_tiles)
{
    f32_product p = with_scattered_huge_values(kernel);
    expect_product(&p, WITHIN_BOUND);
}

EMULATION_TEST(emulation, results_repeat_bit_for_bit)
{
    if (!has_turn(kernel, 0, 5))
        return;
    f32_product p = with_scattered_huge_values(kernel);
    float *first = multiply_emulated(&p);
    for (int i = 0; i < (kernel->is_interpreted ? 1 : 4); i++) {
        float *again = multiply_emulated(&p);
        cr_expect(memcmp(first, again, result_bytes(&p)) == 0, "%s",
                  name_of(&kernel->algorithm).text);
        free(again);
    }
    free(first);
    product_destroy(&p);
}
