#include "ptx/gemm/epilogue/team.h"

#include "ptx/ir/matrix_builder.h"

void team_barrier(ir_builder *b, const staging_team *team)
{
    if (ir_is_constant(team->barrier) && team->barrier.bits == 0)
        ir_barrier(b);
    else
        ir_team_barrier(b, team->barrier, team->threads);
}

ir_value team_extent(ir_builder *b, const staging_team *team, const tile_position *tile, int side)
{
    if (ir_is_constant(team->first[side]))
        return tile->extent[side];
    return ir_min(b, subtract_down_to_zero(b, tile->extent[side], team->first[side]),
                  ir_u32(team->size[side]));
}
