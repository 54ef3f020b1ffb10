#ifndef DISPATCH_SELECT_CLASSIFIER_H
#define DISPATCH_SELECT_CLASSIFIER_H

#include "dispatch/problem.h"

/* The family decides which of the catalogue's tiles the selector weighs. */
anyblasFamily_t classify_gemm(const gemm_shape *shape, const device_caps *caps);

const char *explain_family(const gemm_shape *shape, const device_caps *caps);

#endif
