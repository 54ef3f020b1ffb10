/* A Gram product: a matrix times its own transpose, which must be symmetric or Hermitian to the
 * bit. Limbs and complex parts are summed in an order that tells A from B, so their kernels
 * multiply only the lower triangle, and finish both triangles of C from its sums. */
#ifndef PTX_GEMM_EPILOGUE_GRAM_H
#define PTX_GEMM_EPILOGUE_GRAM_H

#include "ptx/gemm/epilogue/epilogue.h"

typedef enum { LOWER_TRIANGLE, UPPER_TRIANGLE, TRIANGLES } c_triangle;

enum { MAX_GRAM_SUMS = 8 };

/* One sum, and its place in the piece of C. */
typedef struct {
    ir_value inside;
    ir_value at[SIDES];
    ir_value parts[MAX_PARTS];
} gram_sum;

/* With arrays of pointers, only the kernel can see whether a product's A and B are one matrix. */
ir_value is_gram_product(ir_builder *b, const kernel_spec *spec, ir_value product);

ir_value is_on_or_below_diagonal(ir_builder *b, ir_value row, ir_value column);

/* Finishes one triangle's entries of `c` from up to MAX_GRAM_SUMS sums. Those above the diagonal
 * are ignored. */
void store_gram_sums(ir_builder *b, const kernel_spec *spec, const epilogue *ep,
                     const output_view *c, c_triangle triangle, const gram_sum *sums, int count);

#endif
