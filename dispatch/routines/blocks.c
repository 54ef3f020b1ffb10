#include "dispatch/routines/blocks.h"

bool next_diagonal_blocks(block_batch *at, int64_t n, int64_t size)
{
    const int64_t first = at->first[ROW] + at->batch * at->pitch;
    if (first == n)
        return false;
    const int64_t rows = MIN(size, n - first);
    *at = (block_batch){{first, first}, {rows, rows}, (n - first) / rows, rows};
    return true;
}

/* A link joins two neighbouring blocks into one of twice the size. The last pair may be ragged. */
bool next_links(block_batch *at, int64_t n, int64_t least_size, bool is_lower)
{
    const int earlier = is_lower ? COLUMN : ROW;
    int64_t first = at->first[earlier] + at->batch * at->pitch;
    int64_t size = at->batch ? at->extent[earlier] : least_size;
    if (at->batch && first + size >= n) { /* no pair of this size is left */
        first = 0;
        size *= 2;
    }
    *at = (block_batch){.batch = MAX(1, (n - first) / (2 * size)), .pitch = 2 * size};
    at->first[earlier] = first;
    at->extent[earlier] = size;
    at->first[1 - earlier] = first + size;
    at->extent[1 - earlier] = MIN(size, n - first - size);
    return size < n;
}

view blocks_of(view v, const block_batch *at)
{
    v = block_of(v, at->first[ROW], at->first[COLUMN], at->extent[ROW], at->extent[COLUMN]);
    return repeated(v, at->batch, at->pitch, at->pitch);
}

view rows_of_blocks(view v, const block_batch *at, int axis)
{
    return repeated(rows_of(v, at->first[axis], at->extent[axis]), at->batch, at->pitch, 0);
}
