/* NVIDIA's cuBLAS and cuBLASLt, which are opened only when a call needs them. */
#ifndef BLAS_COMPAT_NVIDIA_H
#define BLAS_COMPAT_NVIDIA_H

#include "blas/compat/linkage.h"

#include <stdbool.h>

#define NVIDIA_BLAS "libcublas.so." COMPAT_MAJOR_TEXT
#define NVIDIA_LT "libcublasLt.so." COMPAT_MAJOR_TEXT

/* NULL if the libraries are absent, or lack it. */
compat_function *nvidia_function(const char *name);

/* Whether the stand-in that would export the function is loaded, and does not. */
bool stand_ins_lack(const char *name);

/* Whether the function is there, and ANYBLAS_STRICT lets a computation go to it. */
bool may_forward(const char *name);

/* Opens cuBLASLt to know. */
bool nvidia_is_found(void);

/* Opens nothing. */
bool nvidia_is_open(void);

/* Whether a handle may reach NVIDIA's code unseen: through a library such as cuSOLVER, or a
 * function from a later release, which the stand-ins lack. */
bool nvidia_may_read_handles(void);

/* The same for cuBLASLt's objects, as of the last handle's making. */
bool nvidia_may_read_lt_objects(void);

#endif
