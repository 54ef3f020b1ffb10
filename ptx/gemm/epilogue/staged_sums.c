#include "ptx/gemm/epilogue/staged_sums.h"

enum { MAX_SLICES_READ = 16 }; /* by one thread, if others are free to sum the rest first */

void swap_pairs(ir_value *values, int count)
{
    for (int i = 0; i + 1 < count; i += 2) {
        const ir_value first = values[i];
        values[i] = values[i + 1];
        values[i + 1] = first;
    }
}

/* Sums `count` runs that lie `pitch` bytes apart. */
static void sum_runs(ir_builder *b, format sum, guarded_address first, int pitch, int count,
                     int width, ir_value *sums)
{
    load_elements(b, first.guard, first.address, sum, width, sums);
    for (int run = 1; run < count; run++) {
        ir_value values[MAX_CHUNK_VALUES];
        load_elements(b, first.guard, ir_at(first.address.base, first.address.offset + run * pitch),
                      sum, width, values);
        for (int i = 0; i < width * formats[sum].parts; i++)
            sums[i] = ir_add(b, sums[i], values[i]);
    }
}

void sum_slices(ir_builder *b, const staged_pass *pass, guarded_address from, int width,
                ir_value *sums)
{
    const staging *s = pass->stage;
    const cluster_slices *across = &s->team->across;
    if (across->count == 0)
        sum_runs(b, s->sum, from, s->slice_pitch, pass->slices, width, sums);
    for (int slice = 0; slice < across->count; slice++) {
        ir_value values[MAX_CHUNK_VALUES];
        load_from_slice(b, across, slice, from.guard, from.address, s->sum, width, values);
        for (int i = 0; i < width; i++)
            sums[i] = slice == 0 ? values[i] : ir_add(b, sums[i], values[i]);
    }
}

int reduce_slices_early(ir_builder *b, const staging *s)
{
    const int slices = s->spec->slices;
    const int chunks = s->columns * s->chunks;
    int left = MIN(MAX_SLICES_READ, slices / 8);
    while (left > 1 && (left * chunks > s->team->threads || slices % left != 0))
        left--;
    if (slices <= MAX_SLICES_READ || left * chunks > s->team->threads)
        return slices;

    ir_value slice = s->team->thread;
    ir_if(b, ir_lt(b, slice, ir_u32((int64_t)left * chunks)));
    ir_value chunk = divide(b, &slice, ir_u32(left));
    const ir_value column = divide(b, &chunk, ir_u32(s->chunks));
    ir_value address = ir_fma(b, slice, ir_u32(s->slice_pitch), s->team->area);
    address = ir_fma(b, column, ir_u32(s->pitch), address);
    const guarded_address own = {ir_bool(true),
                                 ir_at(ir_fma(b, chunk, ir_u32(CHUNK_BYTES), address), 0)};
    ir_value sums[MAX_CHUNK_VALUES];
    sum_runs(b, s->sum, own, left * s->slice_pitch, slices / left, chunk_sums(s->sum), sums);
    store_elements(b, own.guard, own.address, s->sum, chunk_sums(s->sum), sums);
    ir_end_if(b);
    team_barrier(b, s->team);
    return left;
}
