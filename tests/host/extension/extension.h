/* A plug-in that links a BLAS of its own, as a Python extension does. */
#ifndef TESTS_HOST_EXTENSION_EXTENSION_H
#define TESTS_HOST_EXTENSION_EXTENSION_H

#include <stdint.h>

typedef struct {
    int64_t place;
    float sum, product, dot[2];
} extension_results;

/* Calls each routine once, with `n` as a length or a leading dimension. */
typedef void extension_entry(int64_t n, extension_results *results);
extension_entry call_own_blas;

#endif
