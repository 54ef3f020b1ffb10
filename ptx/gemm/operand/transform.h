/* The step between an operand's stored format and the one that is multiplied. */
#ifndef PTX_GEMM_OPERAND_TRANSFORM_H
#define PTX_GEMM_OPERAND_TRANSFORM_H

#include "ptx/spec.h"

/* In place, on the words of a fragment. */
void transform_words(ir_builder *b, operand_transform transform, ir_value *words, int count);

#endif
