/* A consumer's loop for the types that tensor cores take as they are. */
#ifndef PTX_GEMM_MAINLOOP_WGMMA_MAINLOOP_H
#define PTX_GEMM_MAINLOOP_WGMMA_MAINLOOP_H

#include "ptx/gemm/mainloop/wgmma/consumer.h"

void consume_stages(ir_builder *b, consumer *c);

/* Starts all the multiplies of the current stage, as one group. */
void start_stage(ir_builder *b, const consumer *c);

#endif
