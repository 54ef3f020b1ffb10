#include "ptx/gemm/operand/shared_tile.h"

#include "base/numeric.h"

enum { LINE_CHUNKS = LINE_BYTES / CHUNK_BYTES, CHUNK_BITS = LINE_BYTES - CHUNK_BYTES };

int conflict_free_pitch(int bytes)
{
    return (CEIL_DIV(bytes, CHUNK_BYTES) | 1) * CHUNK_BYTES;
}

/* Given constants, this folds to one and emits nothing. */
static ir_value offset_in_tile(ir_builder *b, const shared_tile *tile, ir_value row, ir_value k)
{
    const ir_value run = tile->k_major ? row : k;
    const ir_value within =
        ir_mul(b, tile->k_major ? k : row, ir_u32(formats[tile->element].bytes));
    if (tile->swizzle == PADDED)
        return ir_fma(b, run, ir_u32(tile->pitch), within);

    const ir_value width = ir_u32(MIN(tile->pitch, LINE_BYTES));
    const ir_value line = ir_fma(b, ir_div(b, within, width), ir_u32(tile->runs), run);
    const ir_value offset = ir_fma(b, line, width, ir_rem(b, within, width));
    ir_value chunk = ir_rem(b, ir_div(b, offset, ir_u32(LINE_BYTES)), ir_u32(LINE_CHUNKS));
    if (tile->swizzle == SWIZZLED_REVERSED) {
        const ir_value low = ir_rem(b, chunk, ir_u32(2));
        chunk = ir_fma(b, low, ir_u32(4), ir_and(b, chunk, ir_u32(2)));
    }
    return ir_xor(b, offset, ir_mul(b, chunk, ir_u32(CHUNK_BYTES)));
}

ir_value shared_address(ir_builder *b, const shared_tile *tile, ir_value start, ir_value row,
                        ir_value k)
{
    return ir_add(b, start, offset_in_tile(b, tile, row, k));
}

/* A swizzle distributes over XOR, so only the chunk's number takes an instruction. */
ir_address shared_at(ir_builder *b, const shared_tile *tile, ir_value address, int row, int k)
{
    const int offset = (int)offset_in_tile(b, tile, ir_u32(row), ir_u32(k)).bits;
    const int chunk = tile->swizzle == PADDED ? 0 : offset & CHUNK_BITS;
    return ir_at(ir_xor(b, address, ir_u32(chunk)), offset - chunk);
}
