/* A cuBLAS from after ours may have functions that the stand-ins lack. The loader binds a program's
 * calls of them before any code of ours runs, so `anyblas run` must preload that cuBLAS too. */
#ifndef BLAS_COMPAT_LATER_RELEASE_H
#define BLAS_COMPAT_LATER_RELEASE_H

#include "blas/compat/linkage.h"

/* The folder of such a cuBLAS, if the command may need it, else NULL. `anyblas run` calls this by
 * name, with the stand-ins open. */
COMPAT_API const char *compat_find_later_release(char *const *command);

#endif
