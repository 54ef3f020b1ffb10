/* The combinations of types that a GEMM can have. */
#ifndef TESTS_SUPPORT_GEMM_CASE_TYPE_H
#define TESTS_SUPPORT_GEMM_CASE_TYPE_H

#include <anyblas/anyblas.h>
#include <stdbool.h>

typedef enum {
    CASE_F32,
    CASE_TF32,
    CASE_F16,
    CASE_F16_TO_F32,
    CASE_BF16,
    CASE_BF16_TO_F32,
    CASE_I8,
    CASE_F64,
    CASE_C32,
    CASE_C64,
    CASE_E4M3,
    CASE_E5M2_TO_F32,
    /* The selector cannot be asked about these, which take the tiles of one above. */
    CASE_F16_HALF_SCALARS,
    CASE_MIXED_TO_F16,
    CASE_MIXED_TO_F32,
    CASE_TYPES,
} case_type;

typedef struct {
    const char *name;
    anyblasDataType_t input, output;
    anyblasDataType_t scalar, sum;
    anyblasComputeType_t compute, pedantic_compute;
    char letter; /* of its own routines, as in Sgemm; 0 if it has only the Ex forms */
} case_traits;

const case_traits *traits_of(case_type type);

anyblasDataType_t type_of_b(case_type type);

bool has_fp8_inputs(case_type type);

/* CASE_TYPES if no type has the name. */
case_type case_type_named(const char *name);

/* A bias and ReLU go together. */
bool takes_bias(case_type type);
bool takes_gelu(case_type type);

bool needs_float64(case_type type);

/* Gives a selector's problem the type. */
anyblasGemmProblem_t problem_in_type(anyblasGemmProblem_t problem, case_type type);

#endif
