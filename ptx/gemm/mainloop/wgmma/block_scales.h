/* Block scales travel with the stages. The producer's last two warps copy them, since TMA could
 * take few of their layouts. */
#ifndef PTX_GEMM_MAINLOOP_WGMMA_BLOCK_SCALES_H
#define PTX_GEMM_MAINLOOP_WGMMA_BLOCK_SCALES_H

#include "ptx/gemm/mainloop/wgmma/consumer.h"

/* For the producer's warpgroup. */
void produce_scales(ir_builder *b, const kernel_spec *spec, const wgmma_smem *smem);

/* A thread's in the current stage: those of the M side, and then of the N side. If that has one for
 * each row, they are read only as they are used, and their address stands for them. */
typedef struct {
    int count;
    ir_value value[2 + MAX_THREAD_VALUES / 4];
} stage_scales;

stage_scales read_stage_scales(ir_builder *b, const consumer *c);

static inline bool reads_scales_late(const kernel_spec *spec)
{
    return spec->side[wgmma_n_side(spec)].scale_rows == 1;
}

/* To the tile's sums. There need be no scales. */
void add_scaled_stage(ir_builder *b, const consumer *c, const accumulators *stage,
                      const stage_scales *scales);

#endif
