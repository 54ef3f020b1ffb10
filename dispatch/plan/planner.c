#include "dispatch/plan/planner.h"

#include "base/error.h"
#include "dispatch/plan/fixed_splits.h"
#include "dispatch/plan/panels.h"
#include "dispatch/plan/pieces.h"

#include <inttypes.h>

static const char k_too_long[] = "k is too long to take in one piece";
static const char no_room_for_partials[] = "the workspace is too small for the partial sums";

const char *plan_sizes(const gemm_shape *shape, const device_caps *caps, gemm_plan *plan)
{
    if (plan->kernel.limbs && shape->k < MIN_EMULATED_K)
        return "emulation needs k to be at least 64";
    const int fixed_splits = count_fixed_splits(shape, caps);
    if (fixed_splits > 1)
        return plan_fixed_splits(shape, caps, fixed_splits, plan);
    plan->piece = (shape->grouping ? cut_grouped_piece : cut_piece)(shape, caps, plan);
    if (plan->piece.extent[SIDE_A] == 0)
        return "the device's grid is too small for so many groups";
    if (plan->piece.k <
        (shape->invariant && can_cut_k(shape) ? invariant_piece_k(shape, caps) : MIN(shape->k, 1)))
        return "the driver's limit on loops is too low";
    if (plan->piece.k < shape->k && !can_cut_k(shape))
        return k_too_long;
    const bool repacks = repacks_any(plan);
    if (shape->stair && repacks)
        return "a copy would read the rest of the triangle's matrix";
    const char *refusal = repacks ? plan_panels(shape, caps, plan) : NULL;
    if (memcmp(plan->piece.extent, shape->extent, sizeof shape->extent) == 0)
        plan->piece.triangle = shape->part;
    return refusal;
}

static const char *plan_tile(const gemm_shape *shape, const device_caps *caps,
                             const anyblasAlgorithm_t *algorithm, gemm_plan *plan)
{
    const char *refusal = plan_kernel(shape, caps, algorithm, plan);
    return refusal ? refusal : plan_sizes(shape, caps, plan);
}

/* Few outputs with many partials need several threads to each. */
static int choose_reduce_slices(const gemm_plan *plan, const device_caps *caps)
{
    const int64_t chunks = plan->split_tiles * partial_tile_bytes(&plan->kernel) / CHUNK_BYTES;
    const int64_t threads = (int64_t)caps->units * caps->unit_threads / 2;
    if (plan->splits > 64 && chunks * 32 <= threads)
        return 32;
    return plan->splits > 8 && chunks * 2 <= threads ? 8 : 1;
}

const char *rule_out_splits(const gemm_shape *shape, const device_caps *caps,
                            const kernel_spec *kernel)
{
    if (shape->invariant)
        return "batch-invariant math rules out any splits but its own";
    if (shape->grouping || shape->traits.has_masks)
        return "groups, and formulas with masks, cannot be split";
    if (!can_pair_partials(kernel))
        return "the gate rules out splits of this tile";
    if (kind_of(kernel)->takes_whole_products)
        return "a packed kernel cannot be split";
    return caps->limits.max_threads < SPLITK_REDUCE_THREADS
               ? "the device's blocks are too small to sum the splits"
               : NULL;
}

const char *plan_splits(const gemm_shape *shape, const device_caps *caps, int splits,
                        bool last_wave_only, gemm_plan *plan)
{
    if (splits < 1 || splits > MAX_SPLITS)
        return "splits must be from 1 to 4096";
    if (splits == 1)
        return NULL;
    const char *why = rule_out_splits(shape, caps, &plan->kernel);
    if (why)
        return why;
    if (last_wave_only && shape->traits.reductions)
        return "a formula with a reduction rules out splitting only the last wave";
    const int64_t tiles = count_tiles(&plan->kernel, &plan->piece);
    const int64_t split_tiles = last_wave_only ? tiles % plan->wave : tiles;
    const int64_t k = last_wave_only || plan->repack_bytes > 0
                          ? plan->piece.k
                          : split_piece_k(shape, caps, plan, splits);
    if (split_tiles == 0 || k <= plan->kernel.block_k)
        return NULL;

    plan->piece.k = k;
    plan->split_tiles = split_tiles;
    plan->splits = usable_splits(&plan->kernel, k, splits);
    const int64_t partials = split_tiles * plan->splits;
    const int64_t partial_bytes = partial_tile_bytes(&plan->kernel);
    if (partials > (usable_workspace(shape) - plan->repack_bytes) / partial_bytes)
        return no_room_for_partials;
    plan->workspace_bytes = plan->repack_bytes + partials * partial_bytes;
    plan->reduce_slices = choose_reduce_slices(plan, caps);
    const int64_t blocks =
        MAX(tiles - split_tiles + partials, count_reduce_blocks(plan, split_tiles));
    return blocks <= MIN(caps->max_blocks, MAX_PIECE_BLOCKS) ? NULL
                                                             : "the splits make too many blocks";
}

/* Panels take what they can of the workspace, so only smaller ones may leave room for the splits.
 */
static bool split_smaller_panels(const gemm_shape *shape, const device_caps *caps,
                                 const anyblasAlgorithm_t *algorithm, gemm_plan *plan)
{
    gemm_shape cramped = *shape;
    while (plan->repack_bytes > 0) {
        cramped.workspace_bytes = plan->repack_bytes - 1;
        if (plan_tile(&cramped, caps, algorithm, plan))
            return false;
        if (!plan_splits(shape, caps, algorithm->splits, algorithm->splitsLastWave, plan))
            return true;
    }
    return false;
}

anyblasStatus_t refuse_long_k(const gemm_shape *shape, const char *limiter, int64_t longest)
{
    if (!is_plain(shape))
        return FAIL(ANYBLAS_STATUS_NOT_SUPPORTED,
                    "k is %" PRId64
                    ", but with a formula, groups or block scales %s takes at most %" PRId64,
                    shape->k, limiter, longest);
    const bool is_alpha = shape->k_cuts == CUT_NEVER;
    return FAIL(ANYBLAS_STATUS_NOT_SUPPORTED,
                "k is %" PRId64 ", but with %s %s takes at most %" PRId64 "; %s has no limit",
                shape->k, is_alpha ? "an infinite alpha" : "a 16-bit C", limiter, longest,
                is_alpha ? "a finite one" : "an f32 C");
}

anyblasStatus_t plan_gemm(const gemm_shape *shape, const device_caps *caps,
                          const anyblasAlgorithm_t *algorithm, gemm_plan *plan)
{
    const char *refusal = plan_tile(shape, caps, algorithm, plan);
    if (!refusal)
        refusal = plan_splits(shape, caps, algorithm->splits, algorithm->splitsLastWave, plan);
    if (!refusal ||
        (refusal == no_room_for_partials && split_smaller_panels(shape, caps, algorithm, plan)))
        return ANYBLAS_STATUS_SUCCESS;
    if (refusal == k_too_long)
        return refuse_long_k(shape, "the algorithm", plan->piece.k);
    return FAIL(ANYBLAS_STATUS_NOT_SUPPORTED, "the algorithm cannot run this problem on %s: %s",
                caps->target, refusal);
}
