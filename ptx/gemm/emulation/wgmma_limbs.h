/* The warpgroup kernel on limbs (limbs.h). Stages hold the operands as they are. One more
 * warpgroup, the cutter, turns the N side into limbs in shared memory, and each consumer cuts
 * its own rows of the M side in registers.
 *
 * A step is 32 words of each row. A complex product is done as a real one: the words of the N side
 * are its parts in turn, and each row of the M side makes two, one for each part of C.
 */
#ifndef PTX_GEMM_EMULATION_WGMMA_LIMBS_H
#define PTX_GEMM_EMULATION_WGMMA_LIMBS_H

#include "ptx/gemm/mainloop/wgmma/consumer.h"

enum {
    STEP_WORDS = LINE_BYTES / WORD_BYTES,
    LANE_WORDS = STEP_WORDS / CORE_LANES,
    STEP_CORES = LANE_WORDS / 2, /* along k, with a pair of words from each lane */
};

/* Which of a step's words are those of each lane of a core's row. Any order serves if both sides
 * keep it. In this one the consumers' reads meet in no bank. */
static inline thread_axis lane_words(const kernel_spec *spec)
{
    const int vector = spec->side[wgmma_m_side(spec)].k_major ? LANE_WORDS
                       : formats[spec->input].parts > 1       ? MAX_CHUNK_VALUES
                                                              : 1;
    return (thread_axis){.count = LANE_WORDS, .vector = vector, .stride = CORE_LANES * vector};
}

/* The slot of the step that holds `k` of a tile. Every tile starts at the first. */
static inline ir_value limb_slot(ir_builder *b, const kernel_spec *spec, ir_value k)
{
    return ir_rem(b, ir_div(b, k, ir_u32(spec->block_k)), ir_u32(LIMB_SLOTS));
}

void cut_n_side(ir_builder *b, const kernel_spec *spec, const wgmma_smem *smem);

void consume_limbs(ir_builder *b, consumer *c);

#endif
