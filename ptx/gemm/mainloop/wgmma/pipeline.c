#include "ptx/gemm/mainloop/wgmma/pipeline.h"

#include "ptx/ir/matrix_builder.h"
#include "ptx/spec.h"

enum { MBARRIER_BYTES = 8 };

ring lay_ring(int slots, int *offset)
{
    const ring r = {slots, *offset, *offset + slots * MBARRIER_BYTES};
    *offset += 2 * slots * MBARRIER_BYTES;
    return r;
}

void open_ring(ir_builder *b, const ring *r, int to_fill, int to_empty)
{
    const ring_place own = {r, ir_thread_index(b), {0}};
    ir_if(b, ir_lt(b, own.slot, ir_u32(r->slots)));
    ir_mbarrier_init(b, full_barrier(b, own), to_fill);
    ir_mbarrier_init(b, empty_barrier(b, own), to_empty);
    ir_async_fence(b);
    ir_end_if(b);
}

ring_place enter_ring(ir_builder *b, const ring *r, bool fills)
{
    ring_place place = {.ring = r, .slot = ir_variable(b, ir_u32(0))};
    place.lap = ir_variable(b, ir_u32(fills));
    return place;
}

void advance_ring(ir_builder *b, ring_place place)
{
    const ir_value next = ir_add(b, place.slot, ir_u32(1));
    const ir_value wraps = ir_eq(b, next, ir_u32(place.ring->slots));
    ir_assign(b, place.slot, ir_select(b, wraps, ir_u32(0), next));
    ir_assign(b, place.lap, ir_select(b, wraps, ir_xor(b, place.lap, ir_u32(1)), place.lap));
}

ir_value full_barrier(ir_builder *b, ring_place place)
{
    return in_arena(b, place.ring->full, place.slot, MBARRIER_BYTES);
}

ir_value empty_barrier(ir_builder *b, ring_place place)
{
    return in_arena(b, place.ring->empty, place.slot, MBARRIER_BYTES);
}

void await_full(ir_builder *b, ring_place place)
{
    ir_mbarrier_wait(b, full_barrier(b, place), place.lap);
}

void await_empty(ir_builder *b, ring_place place)
{
    ir_mbarrier_wait(b, empty_barrier(b, place), place.lap);
}

ir_value in_arena(ir_builder *b, int offset, ir_value index, int stride)
{
    return ir_fma(b, index, ir_u32(stride), ir_add(b, ir_shared_base(b), ir_u32(offset)));
}
