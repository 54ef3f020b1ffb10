#include "ptx/gemm/operand/ragged.h"

ir_tma_box clip_to_group(ir_builder *b, ir_tma_box box, const tile_position *tile)
{
    const ir_value runs =
        ir_min(b, subtract_down_to_zero(b, tile->group_end, box.y), ir_u32(TMA_WINDOW));
    box.z = ir_add(b, box.y, runs);
    box.y = ir_sub(b, ir_u32(TMA_WINDOW), runs);
    box.is_ragged = true;
    return box;
}
