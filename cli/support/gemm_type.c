#include "cli/support/gemm_type.h"

#include <math.h>
#include <string.h>

/* clang-format off */
const gemm_type gemm_types[GEMM_TYPE_COUNT] = {
    {"f32",  {ANYBLAS_R_32F,  SCALAR_F32},  {ANYBLAS_R_32F,  SCALAR_F32},  1, ANYBLAS_COMPUTE_32F, SCALAR_F32},
    {"tf32", {ANYBLAS_R_32F,  SCALAR_F32},  {ANYBLAS_R_32F,  SCALAR_F32},  1, ANYBLAS_COMPUTE_32F_FAST_TF32, SCALAR_F32},
    {"f16",  {ANYBLAS_R_16F,  SCALAR_F16},  {ANYBLAS_R_16F,  SCALAR_F16},  1, ANYBLAS_COMPUTE_32F, SCALAR_F32},
    {"bf16", {ANYBLAS_R_16BF, SCALAR_BF16}, {ANYBLAS_R_16BF, SCALAR_BF16}, 1, ANYBLAS_COMPUTE_32F, SCALAR_F32},
    {"f64",  {ANYBLAS_R_64F,  SCALAR_F64},  {ANYBLAS_R_64F,  SCALAR_F64},  1, ANYBLAS_COMPUTE_64F, SCALAR_F64},
    {"c32",  {ANYBLAS_C_32F,  SCALAR_F32},  {ANYBLAS_C_32F,  SCALAR_F32},  2, ANYBLAS_COMPUTE_32F, SCALAR_F32},
    {"c64",  {ANYBLAS_C_64F,  SCALAR_F64},  {ANYBLAS_C_64F,  SCALAR_F64},  2, ANYBLAS_COMPUTE_64F, SCALAR_F64},
    {"i8",   {ANYBLAS_R_8I,   SCALAR_I8},   {ANYBLAS_R_32I,  SCALAR_I32},  1, ANYBLAS_COMPUTE_32I, SCALAR_I32},
    {"e4m3", {ANYBLAS_R_8F_E4M3, SCALAR_E4M3}, {ANYBLAS_R_16BF, SCALAR_BF16}, 1, ANYBLAS_COMPUTE_32F, SCALAR_F32},
    {"e5m2", {ANYBLAS_R_8F_E5M2, SCALAR_E5M2}, {ANYBLAS_R_16BF, SCALAR_BF16}, 1, ANYBLAS_COMPUTE_32F, SCALAR_F32},
};
/* clang-format on */

static const struct {
    const char *name;
    int bytes;
} scalars[SCALAR_COUNT] = {
    [SCALAR_F32] = {"f32", 4},   [SCALAR_F64] = {"f64", 8},   [SCALAR_F16] = {"f16", 2},
    [SCALAR_BF16] = {"bf16", 2}, [SCALAR_I8] = {"i8", 1},     [SCALAR_I32] = {"i32", 4},
    [SCALAR_E4M3] = {"e4m3", 1}, [SCALAR_E5M2] = {"e5m2", 1},
};

const gemm_type *find_gemm_type(const char *name)
{
    for (int i = 0; i < GEMM_TYPE_COUNT; i++)
        if (strcmp(gemm_types[i].name, name) == 0)
            return &gemm_types[i];
    return NULL;
}

const char *scalar_name(scalar which)
{
    return scalars[which].name;
}

int64_t scalar_bytes(scalar which)
{
    return scalars[which].bytes;
}

bool has_fp8_factors(const gemm_type *type)
{
    return type->input.scalar == SCALAR_E4M3 || type->input.scalar == SCALAR_E5M2;
}

/* An integer C must not overflow. */
bool type_has_beta(const gemm_type *type, double beta)
{
    return type->sum != SCALAR_I32 || (fabs(beta) <= INT8_MAX && beta == (int)beta);
}

int64_t input_bytes(const gemm_type *type)
{
    return type->parts * scalar_bytes(type->input.scalar);
}

int64_t output_bytes(const gemm_type *type)
{
    return type->parts * scalar_bytes(type->output.scalar);
}
