#include "base/gemm_type.h"

#include "base/tables/cells.h"

#define FACTS(id, name, code, bytes, parts, exponent, infinity, c, sums, compute, next) \
    {name, code, bytes, parts, exponent, infinity, &gemm_types[c], &gemm_types[sums], compute},

const gemm_type gemm_types[] = {
    GEMM_TYPES(FACTS)[ELEMENT_I32] = {"i32", ANYBLAS_R_32I, 4, .parts = 1}};

const gemm_type *find_gemm_type(const char *name)
{
    for (int i = 0; i < GEMM_TYPE_COUNT; i++)
        if (is_word(name, gemm_types[i].name))
            return &gemm_types[i];
    return NULL;
}

const gemm_type *part_type(const gemm_type *type)
{
    const gemm_type *real = gemm_types;
    while (real->bytes * type->parts != type->bytes || real->parts != 1 ||
           real->exponent_bits != type->exponent_bits || real->has_infinity != type->has_infinity)
        real++;
    return real;
}
