#include "ptx/gemm/mainloop/wgmma/pipeline.h"

#include "ptx/ir/matrix_builder.h"
#include "ptx/spec.h"

enum { MBARRIER_BYTES = 8 };

pipeline lay_pipeline(int slots, int *offset)
{
    const pipeline r = {slots, *offset, *offset + slots * MBARRIER_BYTES};
    *offset += 2 * slots * MBARRIER_BYTES;
    return r;
}

void open_pipeline(ir_builder *b, const pipeline *r, int to_fill, int to_empty)
{
    const pipeline_state own = {r, ir_thread_index(b), {0}};
    ir_if(b, ir_lt(b, own.slot, ir_u32(r->slots)));
    ir_mbarrier_init(b, full_barrier(b, own), to_fill);
    ir_mbarrier_init(b, empty_barrier(b, own), to_empty);
    ir_async_fence(b);
    ir_end_if(b);
}

pipeline_state enter_pipeline(ir_builder *b, const pipeline *r, bool fills)
{
    pipeline_state place = {.pipeline = r, .slot = ir_variable(b, ir_u32(0))};
    place.phase = ir_variable(b, ir_u32(fills));
    return place;
}

void advance_pipeline(ir_builder *b, pipeline_state place)
{
    const ir_value next = ir_add(b, place.slot, ir_u32(1));
    const ir_value wraps = ir_eq(b, next, ir_u32(place.pipeline->slots));
    ir_assign(b, place.slot, ir_select(b, wraps, ir_u32(0), next));
    ir_assign(b, place.phase, ir_select(b, wraps, ir_xor(b, place.phase, ir_u32(1)), place.phase));
}

void skip_slots(ir_builder *b, pipeline_state place, ir_value count)
{
    const ir_value slots = ir_u32(place.pipeline->slots), end = ir_add(b, place.slot, count);
    const ir_value laps = ir_div(b, end, slots);
    ir_assign(b, place.slot, ir_rem(b, end, slots));
    ir_assign(b, place.phase, ir_xor(b, place.phase, ir_rem(b, laps, ir_u32(2))));
}

ir_value full_barrier(ir_builder *b, pipeline_state place)
{
    return smem_address(b, place.pipeline->full, place.slot, MBARRIER_BYTES);
}

ir_value empty_barrier(ir_builder *b, pipeline_state place)
{
    return smem_address(b, place.pipeline->empty, place.slot, MBARRIER_BYTES);
}

void await_full(ir_builder *b, pipeline_state place)
{
    ir_mbarrier_wait(b, full_barrier(b, place), place.phase);
}

void await_empty(ir_builder *b, pipeline_state place)
{
    ir_mbarrier_wait(b, empty_barrier(b, place), place.phase);
}

void await_all_empty(ir_builder *b, pipeline_state place)
{
    const ir_range slot = ir_for(b, ir_u32(0), ir_u32(place.pipeline->slots), ir_u32(1));
    await_empty(b, place);
    advance_pipeline(b, place);
    ir_end_for(b, slot);
}

ir_value smem_address(ir_builder *b, int offset, ir_value index, int stride)
{
    return ir_fma(b, index, ir_u32(stride), ir_add(b, ir_shared_base(b), ir_u32(offset)));
}
