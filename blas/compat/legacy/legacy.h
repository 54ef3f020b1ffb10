/* The API of cublas.h, which has no handles. Each of its routines calls the _v2 form on a handle
 * that is kept for the current GPU, so it is served or forwarded as that is. */
#ifndef BLAS_COMPAT_LEGACY_LEGACY_H
#define BLAS_COMPAT_LEGACY_LEGACY_H

#include "blas/compat/entry.h"

/* NULL if it cannot be made. */
void *legacy_handle(void);

/* Keeps a failure for cublasGetError. */
anyblasStatus_t legacy_report(anyblasStatus_t status);

/* The letter's place in `letters`, in either case, or -1. */
int legacy_option(const char *letters, char letter);

anyblasStatus_t legacy_init(void);
anyblasStatus_t legacy_shutdown(void);
anyblasStatus_t legacy_get_error(void);
anyblasStatus_t legacy_get_version(int *version);
anyblasStatus_t legacy_set_stream(anyblasStream_t stream);
anyblasStatus_t legacy_alloc(int count, int element_bytes, void **pointer);
anyblasStatus_t legacy_free(void *pointer);
anyblasStatus_t legacy_xerbla(const char *routine, int argument);

#endif
