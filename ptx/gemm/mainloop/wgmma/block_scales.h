/* Block scales travel with the stages. The producer's last two warps copy them, since TMA could
 * take few of their layouts. */
#ifndef PTX_GEMM_MAINLOOP_WGMMA_BLOCK_SCALES_H
#define PTX_GEMM_MAINLOOP_WGMMA_BLOCK_SCALES_H

#include "ptx/gemm/mainloop/wgmma/consumer.h"

/* For the producer's warpgroup. */
void produce_scales(ir_builder *b, const kernel_spec *spec, const wgmma_smem *smem);

/* A thread's, in the current stage. With one for each row, the N side's are read as they are used.
 */
typedef struct {
    ir_value of_m[2];
    ir_value of_n[MAX_THREAD_VALUES / 2];
    ir_value n_address;
} stage_scales;

stage_scales read_stage_scales(ir_builder *b, const consumer *c);

static inline bool reads_scales_late(const kernel_spec *spec)
{
    return spec->side[wgmma_n_side(spec)].scale_rows == 1;
}

void add_scaled_stage(ir_builder *b, const consumer *c, const accumulators *stage,
                      stage_scales *scales);

#endif
