#include "ptx/gemm/epilogue/cluster_slices.h"

#include "ptx/ir/matrix_builder.h"

static ir_value rank_of(ir_builder *b, const cluster_slices *slices, ir_value slice)
{
    return ir_fma(b, slice, ir_u32(slices->rank_stride), slices->first_rank);
}

static void meet_at(ir_builder *b, const cluster_slices *slices, ir_value mbarrier, ir_value thread)
{
    const ir_value signals = ir_lt(b, thread, ir_u32(slices->count));
    ir_mbarrier_arrive(b, signals, mbarrier, rank_of(b, slices, thread));
    ir_mbarrier_wait(b, mbarrier, slices->phase);
}

/* A fence for all memory in the cluster takes half a microsecond. This one gives the same machine
 * code as that for shared memory alone, fence.sync_restrict, which would need PTX 8.6. */
void await_staged_slices(ir_builder *b, const cluster_slices *slices, ir_value thread)
{
    ir_async_fence(b);
    meet_at(b, slices, slices->staged, thread);
}

void await_drained_slices(ir_builder *b, const cluster_slices *slices, ir_value thread)
{
    meet_at(b, slices, slices->drained, thread);
    ir_assign(b, slices->phase, ir_xor(b, slices->phase, ir_u32(1)));
}

void load_from_slice(ir_builder *b, const cluster_slices *slices, int slice, ir_value guard,
                     ir_address from, format sum, int width, ir_value *values)
{
    ir_load_remote(b, guard, from, rank_of(b, slices, ir_u32(slice)), value_type(sum), width,
                   values);
}
