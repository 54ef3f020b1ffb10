/* Emulated f32 on finite data: its error bound, and the results that are exact. */
#include "dispatch/plan/plan.h"
#include "tests/support/gemm/f32_product.h"

#include <float.h>
#include <math.h>

static void make_positive(f32_product *p, int factor)
{
    for (int64_t i = 0; i < p->lines[factor] * p->length; i++)
        p->values[factor][i] = fabsf(p->values[factor][i]);
}

static void fill_normal(f32_product *p, int factor)
{
    for (int64_t i = 0; i < p->lines[factor] * p->length; i++) {
        const float radius = sqrtf(-2 * logf((1 - random_float(&p->source)) / 2));
        p->values[factor][i] = radius * cosf((float)M_PI * random_float(&p->source));
    }
}

static void fill_positive(f32_product *p, int factor)
{
    fill_at_exponents(p, factor, -2, 0);
    make_positive(p, factor);
}

static void fill_wide(f32_product *p, int factor)
{
    fill_at_exponents(p, factor, -20, 20);
}

/* The second half of k undoes the first, but for B's last bit. */
static void fill_cancelling(f32_product *p, int factor)
{
    fill_normal(p, factor);
    for (int64_t line = 0; line < p->lines[factor]; line++) {
        float *x = line_of(p, factor, line);
        for (int64_t i = 0; i < p->length / 2; i++)
            x[p->length / 2 + i] = factor == FACTOR_A ? x[i] : -nextafterf(x[i], 0);
    }
}

/* Each line, and each stretch of 16 values of k, has a scale of its own. */
static void fill_scaled(f32_product *p, int factor, int reach)
{
    for (int64_t line = 0; line < p->lines[factor]; line++) {
        const int scale = random_between(&p->source, -reach, reach);
        for (int64_t i = 0; i < p->length; i++)
            line_of(p, factor, line)[i] = random_at_exponent(p, scale + (int)(i / 16 * 5 % 9));
    }
}

/* Near enough to each other for fast math to scale lines together. */
static void fill_unevenly_scaled(f32_product *p, int factor)
{
    fill_scaled(p, factor, 4);
}

static void fill_badly_scaled(f32_product *p, int factor)
{
    fill_scaled(p, factor, 36);
}

/* One term for each entry of C, so that no averaging hides a lost product of limbs. */
static void fill_sparse(f32_product *p, int factor)
{
    if (factor == FACTOR_A)
        fill_at_exponents(p, factor, 0, 0);
    else
        for (int64_t line = 0; line < p->lines[factor]; line++)
            line_of(p, factor, line)[line % p->length] = random_at_exponent(p, 0);
}

EMULATION_TEST(emulation, the_componentwise_bound_holds)
{
    static const struct {
        const char *name;
        void (*fill)(f32_product *p, int factor);
    } kinds[] = {{"normal", fill_normal},
                 {"positive", fill_positive},
                 {"wide", fill_wide},
                 {"cancelling", fill_cancelling},
                 {"sparse", fill_sparse},
                 {"unevenly scaled", fill_unevenly_scaled},
                 {"badly scaled", fill_badly_scaled}};
    for (int i = 0; i < 2 * COUNT_OF(kinds); i++) {
        /* The bound is tightest at the least k. */
        gemm_case call = usual_call(kernel);
        if (i < COUNT_OF(kinds))
            call.k = MIN_EMULATED_K;
        else if (!has_turn(kernel, i, 3))
            continue;
        f32_product p = product_create(kernel, call, "%s", kinds[i % COUNT_OF(kinds)].name);
        for (int factor = 0; factor < FACTORS; factor++)
            kinds[i % COUNT_OF(kinds)].fill(&p, factor);
        expect_product(&p, WITHIN_BOUND);
    }
}

/* Only a step's own sum is truncated, so the bias stays within the bound of a sum of 32 terms.
 * The additions between steps round to nearest, and their mean is within 8 deviations of 0. A sum
 * that stayed in the tensor cores would lose about k / 16 roundings. */
EMULATION_TEST(emulation, long_positive_sums_do_not_drift)
{
    enum { SIDE = 16, STEP_K = 32 };
    if (!has_turn(kernel, 0, 5))
        return;
    const int64_t k = kernel->is_interpreted ? 2048 : 65536;
    f32_product p = product_create(kernel, sized_call(kernel, SIDE, SIDE, k), "long and positive");
    for (int factor = 0; factor < FACTORS; factor++)
        fill_positive(&p, factor);
    const double bound = (STEP_K + 8 * sqrt((double)k / 16) / SIDE) * 0x1p-24;
    const double drift = expect_product(&p, WITHIN_BOUND);
    cr_expect_leq(fabs(drift), bound, "%s drifts by %g", name_of(&kernel->algorithm).text, drift);
}

/* Identities */

/* The factor that is not `dense` is 2^scale times the identity. */
static f32_product beside_identity(const emulated_kernel *kernel, int dense, int scale,
                                   const char *name, int number)
{
    gemm_case call = usual_call(kernel);
    call.k = kernel->is_interpreted ? MIN_EMULATED_K : 2 * MIN_EMULATED_K + 4;
    *(dense == FACTOR_A ? &call.n : &call.m) = call.k;
    f32_product p = product_create(kernel, call, "%c with %s %d, times 2^%d I", "AB"[dense], name,
                                   number, scale);
    for (int64_t l = 0; l < call.k; l++)
        line_of(&p, 1 - dense, l)[l * p.parts] = ldexpf(1, scale);
    return p;
}

/* Significands at which a limb rounds up, ties, or leaves only the last bit to the next. */
static void add_edge_values(f32_product *p, int factor, int exponent)
{
    static const float edges[] = {1,         0x1.000002p0F, 0x1.fffffep0F, 0x1.ffp0F,
                                  0x1.01p0F, 0x1.010002p0F, 0x1.00fffep0F, 0x1.feff02p0F};
    for (int64_t i = 0; i < p->lines[factor] * p->length; i += 3)
        p->values[factor][i] =
            copysignf(ldexpf(edges[i % COUNT_OF(edges)], exponent), p->values[factor][i]);
}

/* Fast math promises only its bound. */
static void expect_copy(f32_product *p)
{
    expect_product(p, is_fast(p->kernel) ? WITHIN_BOUND : EXACT);
}

/* All of a factor has one exponent, so that no other value hands its steps to FMAs. A scaled
 * identity reaches the limits on values without those on products. */
EMULATION_TEST(emulation, the_identity_copies_values_at_every_limit)
{
    static const struct {
        int exponent, scale;
    } limits[] = {{0, 0},     {-149, 0},  {-127, 0},  {-126, 0},  {-110, 0},
                  {-100, 0},  {-99, 0},   {-98, 0},   {95, 0},    {96, 0},
                  {126, 0},   {127, 0},   {-111, 40}, {-103, 40}, {-102, 40},
                  {-101, 40}, {126, -40}, {127, -40}, {-49, -49}, {-63, -63}};
    for (int i = 0; i < FACTORS * COUNT_OF(limits); i++) {
        const int dense = i % FACTORS, exponent = limits[i / FACTORS].exponent;
        if (!has_turn(kernel, i, is_fast(kernel) ? 7 : 3))
            continue;
        f32_product p =
            beside_identity(kernel, dense, limits[i / FACTORS].scale, "exponent", exponent);
        fill_at_exponents(&p, dense, exponent, exponent);
        add_edge_values(&p, dense, exponent);
        expect_copy(&p);
    }
}

EMULATION_TEST(emulation, the_identity_copies_any_bits)
{
    static const int ranges[][2] = {{-150, FLT_MAX_EXP - 1}, {-98, 95}};
    for (int i = 0; i < FACTORS * COUNT_OF(ranges); i++) {
        const int dense = i % FACTORS, *range = ranges[i / FACTORS];
        if (!has_turn(kernel, i, 3))
            continue;
        f32_product p = beside_identity(kernel, dense, 0, "exponents from", range[0]);
        fill_at_exponents(&p, dense, range[0], range[1]);
        expect_copy(&p);
    }
}

/* One value in each line lies far above the rest, which f16 limbs may take up to 2^24 below it. */
EMULATION_TEST(emulation, fast_math_keeps_15_bits_at_any_spread)
{
    static const int spreads[] = {12, 20, 24, 25, 26, 40};
    for (int i = 0; i < FACTORS * COUNT_OF(spreads) && is_fast(kernel); i++) {
        const int dense = i % FACTORS, spread = spreads[i / FACTORS];
        if (!has_turn(kernel, i, 3))
            continue;
        f32_product p = beside_identity(kernel, dense, 0, "spread", spread);
        fill_at_exponents(&p, dense, -spread, -spread);
        for (int64_t line = 0; line < p.lines[dense]; line++)
            line_of(&p, dense, line)[line % p.length] = random_at_exponent(&p, 0);
        expect_product(&p, WITHIN_BOUND);
    }
}

/* Integers */

/* In the top quarter of the range, so that sums come near the limit. */
static float random_integer(f32_product *p, int bits, bool is_signed)
{
    const int most = (1 << bits) - 1, size = random_between(&p->source, most - most / 4, most);
    return (float)(is_signed && random_between(&p->source, 0, 1) ? -size : size);
}

/* A row of A has 2^(23 - bits of A - bits of B) values that are not zero. */
EMULATION_TEST(emulation, integer_sums_under_2_to_the_23_are_exact)
{
    static const int bits[][FACTORS] = {{9, 9},  {17, 1}, {1, 17}, {12, 11},
                                        {22, 1}, {1, 22}, {2, 19}};
    for (int i = 0; i < 2 * COUNT_OF(bits) && !is_fast(kernel); i++) {
        const int of_a = bits[i / 2][FACTOR_A], of_b = bits[i / 2][FACTOR_B];
        if (!has_turn(kernel, i, 5))
            continue;
        f32_product p = product_create(kernel, usual_call(kernel), "%s of %d and %d bits",
                                       i % 2 ? "integers" : "natural numbers", of_a, of_b);
        for (int64_t row = 0; row < p.lines[FACTOR_A]; row++)
            for (int64_t term = 0; term < 1 << (23 - of_a - of_b); term++)
                line_of(&p, FACTOR_A, row)[(row + term) % p.length] =
                    random_integer(&p, of_a, i % 2);
        for (int64_t j = 0; j < p.lines[FACTOR_B] * p.length; j++)
            p.values[FACTOR_B][j] = random_integer(&p, of_b, i % 2);
        expect_product(&p, EXACT);
    }
}
