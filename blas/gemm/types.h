/* From the API's types, compute types and math modes to the formats of a problem. */
#ifndef BLAS_GEMM_TYPES_H
#define BLAS_GEMM_TYPES_H

#include "dispatch/problem.h"

typedef struct {
    anyblasDataType_t matrix[MATRICES];
    anyblasComputeType_t compute;
    bool has_formula; /* which lets C have other types */
} gemm_types;

/* Sets the formats, `pedantic` and `has_half_scalars`. */
anyblasStatus_t resolve_types(const char *routine, const gemm_types *types, anyblasMath_t math,
                              gemm_problem *problem);

/* How a formula's operand of this type is stored. False if none can have it. */
bool find_operand_format(anyblasDataType_t type, format *element);

/* Whether the default recipe cannot make its C. */
static inline bool needs_formula(const gemm_shape *shape)
{
    return formats[shape->output].bytes == 1 ||
           formats[shape->output].sum != formats[shape->input].sum;
}

/* For a shape that has its formats, and a mode with no flags. */
void apply_math_mode(gemm_shape *shape, unsigned mode, bool may_round_inputs);

/* The types that a selector query means. */
gemm_types usual_types(anyblasDataType_t input, bool has_wide_output);

/* Of alpha and beta, where the caller keeps them. */
int scalar_bytes(const gemm_problem *problem);

gemm_scalar read_host_scalar(const gemm_problem *problem, const void *pointer);

static inline bool scalar_equals(const gemm_problem *problem, int which, int value)
{
    return scalar_is(problem->scalar[which], problem->shape.output, value);
}

static inline unsigned without_flags(anyblasMath_t math)
{
    const unsigned flags =
        ANYBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION | ANYBLAS_MATH_BATCH_INVARIANT;
    return (unsigned)math & ~flags;
}

static inline bool is_math_mode(anyblasMath_t mode)
{
    const unsigned plain = without_flags(mode);
    return plain <= ANYBLAS_TF32_TENSOR_OP_MATH || plain == ANYBLAS_FAST_MATH;
}

#endif
