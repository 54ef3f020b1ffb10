#include "tests/support/gemm/case_type.h"

#include <string.h>

#define ROW(name, input, output, scalar, sum, compute, pedantic, letter)             \
    {                                                                                \
        name, ANYBLAS_##input, ANYBLAS_##output, ANYBLAS_##scalar, ANYBLAS_##sum,    \
            ANYBLAS_COMPUTE_##compute, ANYBLAS_COMPUTE_##pedantic##_PEDANTIC, letter \
    }

static const case_traits traits[CASE_TYPES] = {
    /* clang-format off */
    [CASE_F32]              = ROW("f32",      R_32F,  R_32F,  R_32F, R_32F, 32F,           32F, 'S'),
    [CASE_TF32]             = ROW("tf32",     R_32F,  R_32F,  R_32F, R_32F, 32F_FAST_TF32, 32F, 'S'),
    [CASE_F16]              = ROW("f16",      R_16F,  R_16F,  R_32F, R_32F, 32F,           32F, 0),
    [CASE_F16_TO_F32]       = ROW("f16-f32",  R_16F,  R_32F,  R_32F, R_32F, 32F,           32F, 0),
    [CASE_BF16]             = ROW("bf16",     R_16BF, R_16BF, R_32F, R_32F, 32F,           32F, 0),
    [CASE_BF16_TO_F32]      = ROW("bf16-f32", R_16BF, R_32F,  R_32F, R_32F, 32F,           32F, 0),
    [CASE_I8]               = ROW("i8",       R_8I,   R_32I,  R_32I, R_32I, 32I,           32I, 0),
    [CASE_F64]              = ROW("f64",      R_64F,  R_64F,  R_64F, R_64F, 64F,           64F, 'D'),
    [CASE_C32]              = ROW("c32",      C_32F,  C_32F,  C_32F, C_32F, 32F,           32F, 'C'),
    [CASE_C64]              = ROW("c64",      C_64F,  C_64F,  C_64F, C_64F, 64F,           64F, 'Z'),
    [CASE_F16_HALF_SCALARS] = ROW("f16-half", R_16F,  R_16F,  R_16F, R_32F, 16F,           16F, 'H'),
    [CASE_E4M3]          = ROW("e4m3",      R_8F_E4M3, R_16BF, R_32F, R_32F, 32F,       32F, 0),
    [CASE_E5M2_TO_F32]   = ROW("e5m2-f32",  R_8F_E5M2, R_32F,  R_32F, R_32F, 32F,       32F, 0),
    [CASE_MIXED_TO_F16]  = ROW("mixed-f16", R_8F_E4M3, R_16F,  R_32F, R_32F, 32F,       32F, 0),
    [CASE_MIXED_TO_F32]  = ROW("mixed-f32", R_8F_E5M2, R_32F,  R_32F, R_32F, 32F,       32F, 0),
    /* clang-format on */
};

const case_traits *traits_of(case_type type)
{
    return &traits[type];
}

anyblasDataType_t type_of_b(case_type type)
{
    if (type == CASE_MIXED_TO_F16 || type == CASE_MIXED_TO_F32)
        return type == CASE_MIXED_TO_F16 ? ANYBLAS_R_8F_E5M2 : ANYBLAS_R_8F_E4M3;
    return traits[type].input;
}

bool has_fp8_inputs(case_type type)
{
    return traits[type].input == ANYBLAS_R_8F_E4M3 || traits[type].input == ANYBLAS_R_8F_E5M2;
}

case_type case_type_named(const char *name)
{
    case_type type = 0;
    while (type < CASE_TYPES && strcmp(traits[type].name, name) != 0)
        type++;
    return type;
}

bool takes_bias(case_type type)
{
    return takes_gelu(type) || type == CASE_F64;
}

bool takes_gelu(case_type type)
{
    return traits[type].sum == ANYBLAS_R_32F;
}

bool needs_float64(case_type type)
{
    return type == CASE_F64 || type == CASE_C64;
}

anyblasGemmProblem_t problem_in_type(anyblasGemmProblem_t problem, case_type type)
{
    problem.type = traits[type].input;
    problem.wideOutput =
        traits[type].output == ANYBLAS_R_32F && traits[type].input != ANYBLAS_R_32F;
    if (type == CASE_TF32)
        problem.math = ANYBLAS_TF32_TENSOR_OP_MATH;
    return problem;
}
