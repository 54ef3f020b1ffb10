/* Reads cuBLASLt's descriptors as one of our GEMMs. */
#ifndef BLAS_COMPAT_LT_PRODUCT_H
#define BLAS_COMPAT_LT_PRODUCT_H

#include "blas/compat/lt_gpus.h"
#include "blas/compat/lt_objects.h"

enum { LT_A, LT_B, LT_C, LT_D, LT_MATRICES };

typedef struct {
    const lt_operation *operation;
    const lt_layout *layout[LT_MATRICES]; /* C's may be NULL, for D's */
    const void *address[LT_MATRICES];
} lt_product;

/* Fills in all but the scalars, and finds the GPU. NOT_SUPPORTED is for anything that NVIDIA should
 * have. */
anyblasStatus_t describe_product(compat_handle *handle, const lt_product *product,
                                 anyblasGemmDescriptor_t *gemm, lt_gpu **gpu);

/* The same for the selector. The preference may be NULL. */
anyblasStatus_t describe_problem(compat_handle *handle, const lt_product *product,
                                 const lt_preference *preference, anyblasGemmProblem_t *problem,
                                 lt_gpu **gpu);

#endif
