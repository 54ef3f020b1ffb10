/* How functions pass between libraries: ours to the stand-ins, and NVIDIA's to us. */
#ifndef BLAS_COMPAT_LINKAGE_H
#define BLAS_COMPAT_LINKAGE_H

#include <anyblas/anyblas.h>

/* For the functions that the two stand-ins take from the library that they share. */
#define COMPAT_API __attribute__((visibility("default")))

typedef void compat_function(void);

#endif
