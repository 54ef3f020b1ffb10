#include "tests/support/gemm/common_cases.h"

#include "base/numeric.h"

const gemm_case family_cases[FAMILY_CASES] = {
    {.m = 131, .n = 97, .k = 70},
    {.m = 515, .n = 3, .k = 130},
    {.m = 5, .n = 520, .k = 260},
    {.m = 9, .n = 14, .k = 9001, .data = DATA_INTEGERS},
    {.m = 3, .n = 4, .k = 5, .batch = 3001, .routine = GEMM_STRIDED},
    {.m = 37, .n = 35, .k = 33, .batch = 3, .routine = GEMM_POINTERS},
};

/* As likely to be tiny as large, and often at or beside a power of two. */
static int64_t random_size(random_source *source, int largest_exponent)
{
    const int power = 1 << random_between(source, 1, largest_exponent);
    return random_between(source, 0, 1) ? power + random_between(source, -1, 1)
                                        : random_between(source, 1, power);
}

static arrangement random_arrangement(random_source *source, gemm_routine routine, bool written)
{
    arrangement where = {.aligned = random_between(source, 0, 1)};
    where.padding = random_between(source, 0, 3);
    where.offset = where.aligned ? 0 : random_between(source, 0, 3);
    where.gap = random_between(source, 0, 2) * (where.aligned ? ALIGNED_BYTES : 1);
    const int last_order = routine == GEMM_POINTERS ? BATCH_UNEVEN : BATCH_SHARED;
    where.order = (batch_order)random_between(source, 0, last_order);
    if (written && where.order == BATCH_SHARED)
        where.order = BATCH_FORWARD;
    return where;
}

gemm_case random_case(random_source *source, case_type type)
{
    /* Exponents of the largest m, n, k and batch. */
    static const int kinds[][4] = {
        {8, 8, 8, 2}, {11, 4, 9, 1}, {4, 11, 9, 1}, {5, 5, 14, 1}, {4, 4, 4, 11}};
    static const float scalars[] = {0, 1, -2, 0.5F};
    const int last_operation =
        value_parts(traits_of(type)->input) == 2 ? ANYBLAS_OP_C : ANYBLAS_OP_T;
    const int *kind = kinds[random_between(source, 0, COUNT_OF(kinds) - 1)];

    gemm_case c = {.routine = (gemm_routine)random_between(source, GEMM_SINGLE, GEMM_POINTERS)};
    c.type = type;
    c.transa = (anyblasOperation_t)random_between(source, ANYBLAS_OP_N, last_operation);
    c.transb = (anyblasOperation_t)random_between(source, ANYBLAS_OP_N, last_operation);
    c.m = random_size(source, kind[0]);
    c.n = random_size(source, kind[1]);
    c.k = random_size(source, kind[2]);
    c.batch = c.routine == GEMM_SINGLE ? 0 : random_size(source, kind[3]);
    c.data = data_for(c.type, c.k);
    c.alpha = scalars[random_between(source, 1, COUNT_OF(scalars) - 1)];
    c.beta = scalars[random_between(source, 0, COUNT_OF(scalars) - 1)];
    c.alpha_imaginary = scalars[random_between(source, 0, COUNT_OF(scalars) - 1)];
    c.beta_imaginary = -c.beta;
    c.ex = random_between(source, 0, 1);
    c.device_scalars = random_between(source, 0, 1);
    c.a = random_arrangement(source, c.routine, false);
    c.b = random_arrangement(source, c.routine, false);
    c.c = random_arrangement(source, c.routine, true);
    return c;
}
