/* A matrix times its own transpose. A tile and its mirror image would round differently, so the
 * tiles below the diagonal are copied from those above it. */
#ifndef BLAS_HOST_SYMMETRY_H
#define BLAS_HOST_SYMMETRY_H

#include "blas/host/tiling.h"

/* Whether this column-major call is such a GEMM, with an exact result that is symmetric or
 * Hermitian. With a beta, that takes a look at C. */
bool has_symmetric_result(const blas_call *call);

/* Copies a finished tile across the diagonal, if the call is marked as symmetric. */
void mirror_tile(const tiling *plan, tile finished);

#endif
