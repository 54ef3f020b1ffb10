/* Cuts a problem into pieces that one launch may take: within the kernels' 32-bit indices, the
 * device's grid, its driver's limit on loops, its watchdog, and the length of an accurate sum. */
#ifndef DISPATCH_PLAN_PIECES_H
#define DISPATCH_PLAN_PIECES_H

#include "dispatch/plan/plan.h"

/* Bounds that keep every index in a kernel within 32 bits. */
enum { MAX_PIECE_EXTENT = 1 << 30, MAX_PIECE_BLOCKS = 1 << 26 };

static inline bool limits_launches(const device_caps *caps)
{
    return caps->max_launch_us > 0 || caps->max_loop_trips > 0;
}

/* For a plan that has its kernel and its wave. */
gemm_piece cut_piece(const gemm_shape *shape, const device_caps *caps, const gemm_plan *plan);

/* It has all the groups along n, and is all of listed ones. Its m is 0 if they are too many. */
gemm_piece cut_grouped_piece(const gemm_shape *shape, const device_caps *caps,
                             const gemm_plan *plan);

/* The k of that piece, once `splits` blocks share each tile's. */
int64_t split_piece_k(const gemm_shape *shape, const device_caps *caps, const gemm_plan *plan,
                      int splits);

/* One with all of k, which the plan's splits share out as `split_k` each. Its k is 0 if that is too
 * long for a block. */
gemm_piece cut_split_piece(const gemm_shape *shape, const device_caps *caps, const gemm_plan *plan,
                           int64_t split_k, int64_t most_tiles);

/* The k of every piece of a batch-invariant call that can be cut, whatever its tile. */
int64_t invariant_piece_k(const gemm_shape *shape, const device_caps *caps);

/* The time of so many tiles at this k, as if no cache helped. */
double rough_microseconds(const device_caps *caps, const gemm_plan *plan, int64_t tiles, int64_t k);

#endif
