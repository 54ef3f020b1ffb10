/* A call's scales. Each side's multiply alpha, or are a formula's operand, or are block scales. */
#ifndef BLAS_GEMM_EPILOGUE_SCALES_H
#define BLAS_GEMM_EPILOGUE_SCALES_H

#include "blas/gemm/checks.h"

static inline bool lists_scales(const gemm_problem *p, int side)
{
    return p->groups.sizes &&
           (side == SIDE_A ? p->groups.sizes->listsScaleA : p->groups.sizes->listsScaleB);
}

/* Moves the side's scales from the problem's `scale` to where they belong. */
anyblasStatus_t attach_scales(gemm_call *call, int side, const anyblasScaleLayout_t *layout);

/* These two come once the call is known to have a gate, or none. */
anyblasStatus_t check_block_scales(const gemm_call *call, int side);
anyblasStatus_t check_scale_memory(device *dev, anyblasStream_t stream, const gemm_call *call,
                                   int side);

#endif
