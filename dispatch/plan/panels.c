#include "dispatch/plan/panels.h"

enum { COPY_ALIGNMENT = 256, LEAST_PANEL_ROWS = 16, LEAST_PANEL_K = 256 };

/* Runs start on sectors, which TMA copies fetch whole. */
static int64_t padded_bytes(const gemm_plan *plan, int64_t elements)
{
    const int64_t bytes = elements * formats[plan->kernel.input].bytes;
    return bytes >= 4 * (int64_t)LINE_BYTES ? ROUND_UP(bytes, LINE_BYTES)
                                            : ROUND_UP(bytes, SECTOR_BYTES);
}

static repack_plan place_copy(const gemm_plan *plan, int side, int64_t offset)
{
    if (!plan->repack[side].is_needed)
        return (repack_plan){.offset = offset};
    const bool k_major = plan->kernel.side[side].k_major;
    const int64_t rows = plan->piece.extent[side];
    const int64_t ld = padded_bytes(plan, k_major ? plan->piece.k : rows);
    const int64_t bytes = ld * (k_major ? rows : plan->piece.k);
    return (repack_plan){true, offset, ld, ROUND_UP(bytes, COPY_ALIGNMENT)};
}

static int64_t product_bytes(const gemm_plan *plan, int side)
{
    return place_copy(plan, side, 0).stride;
}

static int64_t both_bytes(const gemm_plan *plan)
{
    return product_bytes(plan, SIDE_A) + product_bytes(plan, SIDE_B);
}

/* A side, which is cut into equal panels of whole units. */
typedef struct {
    int64_t rows, bytes; /* uncut */
    int64_t unit, units, unit_bytes;
    int64_t panel_bytes; /* as last cut */
} side_panels;

static side_panels measure_side(const gemm_shape *shape, gemm_plan *plan, int side)
{
    side_panels s = {.rows = plan->piece.extent[side],
                     .bytes = product_bytes(plan, side),
                     .unit = MAX(plan->kernel.side[side].block, LEAST_PANEL_ROWS)};
    plan->piece.extent[side] = s.unit;
    s.unit_bytes = product_bytes(plan, side);
    s.units = CEIL_DIV(shape->extent[side], s.unit);
    return s;
}

/* Keeps each panel within `bound`. Returns the least bound that gives the same panels. */
static int64_t cut_side(gemm_plan *plan, int side, side_panels *s, int64_t bound)
{
    plan->piece.extent[side] = s->rows;
    s->panel_bytes = s->bytes;
    if (s->bytes <= MAX(bound, 0))
        return s->bytes;
    const int64_t most_units = MAX(1, bound / s->unit_bytes);
    const int64_t panels = CEIL_DIV(s->units, most_units);
    const int64_t panel_units = CEIL_DIV(s->units, panels);
    plan->piece.extent[side] = MIN(s->rows, panel_units * s->unit);
    s->panel_bytes = product_bytes(plan, side);
    return panel_units > 1 ? panel_units * s->unit_bytes : 0;
}

/* Cuts both sides to a bound, and returns the next bound down that would cut them further. B wins a
 * tie: each of its panels is copied once, and A's again for each of B's. */
static int64_t cut_within(gemm_plan *plan, side_panels sides[SIDES], int64_t bound)
{
    const int64_t a_bound = cut_side(plan, SIDE_A, &sides[SIDE_A], bound - 1);
    const int64_t b_bound = cut_side(plan, SIDE_B, &sides[SIDE_B], bound);
    return MAX(a_bound, b_bound - 1);
}

static bool panels_fit(const side_panels sides[SIDES], int64_t budget)
{
    return sides[SIDE_A].panel_bytes + sides[SIDE_B].panel_bytes <= budget;
}

/* Finds the largest bound with which both fit, so that a plan stays the same in a workspace of just
 * the size that it uses. Returns whether there is one. */
static bool cut_sides(const gemm_shape *shape, gemm_plan *plan, int64_t budget)
{
    side_panels sides[SIDES];
    for (int side = 0; side < SIDES; side++)
        sides[side] = measure_side(shape, plan, side);
    for (int64_t low = 0, high = sides[SIDE_A].bytes + sides[SIDE_B].bytes;;) {
        high = cut_within(plan, sides, high);
        if (panels_fit(sides, budget) || high == 0)
            return panels_fit(sides, budget);
        const int64_t middle = low ? low + (high - low) / 2 : MIN(high, budget / 2 + 1);
        const int64_t below = cut_within(plan, sides, middle);
        if (panels_fit(sides, budget))
            low = middle;
        else
            high = below;
    }
}

static void cut_k(gemm_plan *plan, int64_t budget)
{
    const int64_t units = CEIL_DIV(plan->piece.k, LEAST_PANEL_K);
    plan->piece.k = LEAST_PANEL_K;
    const int64_t unit_bytes = both_bytes(plan);
    const int64_t most_units = unit_bytes > 0 ? MAX(1, budget / unit_bytes) : units;
    const int64_t panels = CEIL_DIV(units, most_units);
    plan->piece.k = CEIL_DIV(units, panels) * LEAST_PANEL_K;
}

static void cut_panels(const gemm_shape *shape, gemm_plan *plan, int64_t budget)
{
    const gemm_piece whole = plan->piece;
    const bool fills_device = cut_sides(shape, plan, budget) &&
                              4 * count_tiles(&plan->kernel, &plan->piece) >= 3 * plan->wave;
    if (fills_device || !can_cut_k(shape) || shape->invariant || whole.k <= LEAST_PANEL_K)
        return;
    const gemm_piece by_sides = plan->piece;
    plan->piece = whole;
    cut_k(plan, budget);
    if (both_bytes(plan) > budget)
        plan->piece = by_sides;
}

const char *plan_panels(const gemm_shape *shape, const device_caps *caps, gemm_plan *plan)
{
    if (caps->limits.max_threads < REPACK_THREADS)
        return "the device's blocks are too small to repack";
    const int64_t budget = usable_workspace(shape);
    int64_t bytes = both_bytes(plan);
    if (bytes > budget) {
        cut_panels(shape, plan, budget);
        bytes = both_bytes(plan);
    }
    if (bytes == 0)
        return "with k = 0 there is nothing to repack";
    if (bytes > budget)
        return "the workspace is too small for the repacked operands";
    gemm_piece one = plan->piece;
    one.batch = 1;
    int64_t blocks = 0;
    for (int side = 0; side < SIDES; side++)
        blocks += plan->repack[side].is_needed ? count_repack_blocks(shape, side, &one) : 0;
    if (blocks > caps->max_blocks)
        return "repacking takes too many blocks";
    if (plan->piece.batch > 1) {
        const int64_t fitting = MIN(budget / bytes, caps->max_blocks / MAX(blocks, 1));
        const int64_t batches = CEIL_DIV(plan->piece.batch, fitting);
        plan->piece.batch = CEIL_DIV(plan->piece.batch, batches);
    }
    for (int side = 0; side < SIDES; side++) {
        plan->repack[side] = place_copy(plan, side, plan->repack_bytes);
        plan->repack_bytes += plan->repack[side].stride * plan->piece.batch;
    }
    plan->workspace_bytes = plan->repack_bytes;
    return NULL;
}
