/* Two consumers take a block's tiles in turn. Each multiplies both parts of its tile, and stores
 * them while the other has the tensor cores. */
#ifndef PTX_GEMM_MAINLOOP_WGMMA_PING_PONG_H
#define PTX_GEMM_MAINLOOP_WGMMA_PING_PONG_H

#include "ptx/gemm/mainloop/wgmma/consumer.h"

void consume_in_turn(ir_builder *b, const consumer *c, ir_value warpgroup);

#endif
