/* Stores sums an element at a time, where a kernel multiplies only a triangle of C: those that lie
 * near the diagonal, and the images of all that a Gram product mirrors. */
#ifndef PTX_GEMM_EPILOGUE_TRIANGLE_STORE_H
#define PTX_GEMM_EPILOGUE_TRIANGLE_STORE_H

#include "ptx/gemm/epilogue/epilogue.h"

typedef enum { TO_OWN_ENTRY, TO_IMAGE } sum_target;

enum { MAX_TRIANGLE_SUMS = 8 };

/* One sum, and its place in the piece of C. */
typedef struct {
    ir_value inside;
    ir_value at[SIDES];
    ir_value parts[MAX_PARTS];
} triangle_sum;

/* Each finishes entries of `c` from up to MAX_TRIANGLE_SUMS sums, and ignores those outside the
 * triangle. The second takes every target that the spec has. */
void store_to_target(ir_builder *b, const kernel_spec *spec, const epilogue *ep,
                     const output_view *c, sum_target target, const triangle_sum *sums, int count);
void store_in_triangle(ir_builder *b, const kernel_spec *spec, const epilogue *ep,
                       const output_view *c, const triangle_sum *sums, int count);

#endif
