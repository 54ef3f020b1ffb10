/* Column-major calls of level 3 whose result shares memory with a factor. One tile would then
 * overwrite what another has still to read. */
#ifndef BLAS_HOST_ALIASING_H
#define BLAS_HOST_ALIASING_H

#include "blas/host/call.h"

/* Blocks of one array that only interleave, as LAPACK's do, share nothing. */
bool overwrites_a_factor(const blas_call *call);

typedef struct {
    void *a, *b; /* for the caller to free, even after a failure */
} factor_copies;

/* Points the call at copies of the factors that it overwrites. False if there is no memory. */
bool copy_overwritten_factors(blas_call *call, factor_copies *copies);

#endif
