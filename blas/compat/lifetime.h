/* Making and destroying cuBLAS and cuBLASLt handles. */
#ifndef BLAS_COMPAT_LIFETIME_H
#define BLAS_COMPAT_LIFETIME_H

#include "blas/compat/handles.h"

COMPAT_API anyblasStatus_t compat_create(void **held);
COMPAT_API anyblasStatus_t compat_create_lt(void **held);
COMPAT_API anyblasStatus_t compat_destroy(compat_handle *handle);

#endif
