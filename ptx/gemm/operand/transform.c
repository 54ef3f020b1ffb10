#include "ptx/gemm/operand/transform.h"

void transform_words(ir_builder *b, operand_transform transform, ir_value *words, int count)
{
    static ir_value (*const functions[])(ir_builder *, ir_value) = {
        /* Left to itself, a tensor core would truncate. */
        [TRANSFORM_ROUND_TO_TF32] = round_word_to_tf32,
    };
    for (int i = 0; i < count && functions[transform]; i++)
        words[i] = functions[transform](b, words[i]);
}
