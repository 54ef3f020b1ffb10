/* The kernel of an expression that has no reduction. */
#ifndef PTX_USER_EXPRESSION_ELEMENTWISE_H
#define PTX_USER_EXPRESSION_ELEMENTWISE_H

#include "ptx/user/expression/expression.h"

enum { ELEMENTWISE_THREADS = 256, ELEMENTWISE_BLOCK_ELEMENTS = 8 * ELEMENTWISE_THREADS };

#define MAX_ELEMENTWISE_ELEMENTS (((int64_t)1 << 32) - ELEMENTWISE_BLOCK_ELEMENTS)

void generate_elementwise(ir_builder *b, const tensor_expression *e);

#endif
