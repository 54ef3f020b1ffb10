/* A call's formula and scales: what it asks for, and the rules for that. Selector queries share it.
 */
#ifndef BLAS_GEMM_EPILOGUE_REQUEST_H
#define BLAS_GEMM_EPILOGUE_REQUEST_H

#include "blas/gemm/checks.h"

typedef struct {
    const char *text;
    const anyblasOperand_t *operands;
    int count;
    anyblasScaleLayout_t scales[SIDES];
} epilogue_request;

/* If not, the default recipe serves, and the functions below have nothing to do. */
bool asks_for_more(const gemm_call *call, const epilogue_request *request);

/* For a call that has its formats and its beta. It finds the formula, which the caller must release
 * from the problem even if this fails, and doubles m under a gate. The bias, the activation and the
 * scales become operands where that takes a formula. */
anyblasStatus_t attach_epilogue(gemm_call *call, const epilogue_request *request,
                                const device_caps *caps);

/* Once the call's sizes have been checked, and if it has work. */
anyblasStatus_t check_epilogue_memory(device *dev, anyblasStream_t stream, const gemm_call *call,
                                      const epilogue_request *request);

#endif
