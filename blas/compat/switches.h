/* ANYBLAS_STRICT and ANYBLAS_STATS, as they were at the first call. */
#ifndef BLAS_COMPAT_SWITCHES_H
#define BLAS_COMPAT_SWITCHES_H

#include <stdbool.h>

bool is_strict(void);
bool is_counting(void);

#endif
