/* Dequantises both weights of a pair at once, in 16-bit arithmetic, wherever only its last step
 * would round. */
#ifndef PTX_GEMM_WEIGHTS_HALVES_H
#define PTX_GEMM_WEIGHTS_HALVES_H

#include "ptx/gemm/weights/fields.h"

bool takes_halves(brick_format f, format element, const ir_limits *limits);

/* An f16 is the sum of two bf16s, of which the second has 3 bits. */
static inline bool splits_scales(brick_format f, format element)
{
    return f.scales == SCALES_F16 && element == FORMAT_BF16;
}

/* A byte does not fit a bf16's fraction, and comes in two parts. */
static inline bool splits_codes(brick_format f, format element)
{
    return f.bits == 8 && element == FORMAT_BF16;
}

group_terms decode_group_in_halves(ir_builder *b, const weight_span *span, format element,
                                   int group);

ir_value dequantise_in_halves(ir_builder *b, const weight_span *span, format element,
                              const group_terms *terms, int core, int pair);

#endif
