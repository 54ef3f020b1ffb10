/* The warpgroup that keeps the pipeline of stages full. One of its threads starts TMA copies. A
 * side that they cannot read, all of its threads copy into the same layout. */
#ifndef PTX_GEMM_MAINLOOP_WGMMA_PRODUCER_H
#define PTX_GEMM_MAINLOOP_WGMMA_PRODUCER_H

#include "ptx/gemm/mainloop/wgmma/smem.h"

/* Whether its threads copy a side, and whether that passes through their registers. */
bool producer_copies(const kernel_spec *spec);
bool producer_gathers(const kernel_spec *spec);

int arrivals_to_fill_stage(const kernel_spec *spec);

void prefetch_tma_maps(ir_builder *b, const kernel_spec *spec);

void produce(ir_builder *b, const kernel_spec *spec, const wgmma_smem *smem);

#endif
