#include "blas/runtime/type_name.h"

#include "base/numeric.h"

#include <stdio.h>

static type_name look_up(const char *const *names, int count, int value)
{
    type_name name;
    if (value >= 0 && value < count && names[value])
        (void)snprintf(name.text, sizeof name.text, "%s", names[value]);
    else
        (void)snprintf(name.text, sizeof name.text, "%d (unknown)", value);
    return name;
}

/* In the order of cudaDataType, all of which programs for cuBLAS can pass. Our R_64U is its
 * C_64I. */
type_name name_type(anyblasDataType_t type)
{
    static const char *const names[] = {
        "R_32F",     "R_64F",     "R_16F",      "R_8I",      "C_32F",     "C_64F",    "C_16F",
        "C_8I",      "R_8U",      "C_8U",       "R_32I",     "C_32I",     "R_32U",    "C_32U",
        "R_16BF",    "C_16BF",    "R_4I",       "C_4I",      "R_4U",      "C_4U",     "R_16I",
        "C_16I",     "R_16U",     "C_16U",      "R_64I",     "R_64U",     "R_64U",    "C_64U",
        "R_8F_E4M3", "R_8F_E5M2", "R_8F_UE8M0", "R_6F_E2M3", "R_6F_E3M2", "R_4F_E2M1"};
    return look_up(names, COUNT_OF(names), (int)type);
}

type_name name_compute_type(anyblasComputeType_t type)
{
    static const char *const names[] = {
        [ANYBLAS_COMPUTE_16F] = "16F",
        [ANYBLAS_COMPUTE_16F_PEDANTIC] = "16F_PEDANTIC",
        [ANYBLAS_COMPUTE_32F] = "32F",
        [ANYBLAS_COMPUTE_32F_PEDANTIC] = "32F_PEDANTIC",
        [ANYBLAS_COMPUTE_64F] = "64F",
        [ANYBLAS_COMPUTE_64F_PEDANTIC] = "64F_PEDANTIC",
        [ANYBLAS_COMPUTE_32I] = "32I",
        [ANYBLAS_COMPUTE_32I_PEDANTIC] = "32I_PEDANTIC",
        [ANYBLAS_COMPUTE_32F_FAST_16F] = "32F_FAST_16F",
        [ANYBLAS_COMPUTE_32F_FAST_16BF] = "32F_FAST_16BF",
        [ANYBLAS_COMPUTE_32F_FAST_TF32] = "32F_FAST_TF32",
    };
    return look_up(names, COUNT_OF(names), (int)type);
}
