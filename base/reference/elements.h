/* Arrays of any element type in host memory, read and written in float64. */
#ifndef BASE_REFERENCE_ELEMENTS_H
#define BASE_REFERENCE_ELEMENTS_H

#include "base/gemm_type.h"

#include <complex.h>

/* Unlike a sum with I, it keeps a NaN or an infinity in its own part. */
static inline double complex complex_of(double real, double imaginary)
{
    return __builtin_complex(real, imaginary);
}

static inline double squared(double complex z)
{
    return creal(z) * creal(z) + cimag(z) * cimag(z);
}

/* Reads `count` elements that are `stride` apart into values that are `step` apart. */
void decode_elements(const gemm_type *type, const void *data, int64_t first, int64_t stride,
                     int64_t count, double complex *values, int64_t step);

double complex decode_element(const gemm_type *type, const void *data, int64_t index);

/* Rounds to the nearest float, or down to an integer, which must fit. A real type drops the
 * imaginary part, and one with no infinity stops at its largest value. */
void encode_element(const gemm_type *type, void *data, int64_t index, double complex value);

/* Of a floating-point type: the most that rounding changes a value by, as a share of it, and the
 * size below which that no longer holds. */
double rounding_unit(const gemm_type *type);
double least_normal(const gemm_type *type);

typedef struct {
    char text[64];
} number_text;

number_text describe_number(const gemm_type *type, double complex value);

#endif
