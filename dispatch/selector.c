#include "selector.h"

#include "arguments.h"
#include "catalogue.h"
#include "classifier.h"
#include "cost.h"
#include "error.h"
#include "numeric.h"

#include <string.h>

/* Splits are worth weighing only where they bring the blocks just up to a whole number on each
 * compute unit. */
static const int blocks_per_unit[] = {1, 2, 3, 4, 6, 8};

enum { MAX_WAVES_TO_SPLIT = 16, MIN_STEPS_PER_SPLIT = 2 };

typedef struct {
    const gemm_shape *shape;
    const device_caps *caps;
    anyblasAlgorithm_t *ranked;
    int capacity;
    int count;
} ranking;

static void enter(ranking *r, const anyblasAlgorithm_t *tile, const gemm_plan *plan,
                  bool last_wave_only)
{
    const double predicted = predict_microseconds(r->shape, r->caps, plan);
    const int kept = MIN(r->count, r->capacity);
    r->count++;
    int place = kept;
    while (place > 0 && r->ranked[place - 1].predictedMicroseconds > predicted)
        place--;
    if (place == r->capacity)
        return;
    anyblasAlgorithm_t *entered = &r->ranked[place];
    memmove(entered + 1, entered, (size_t)(MIN(kept, r->capacity - 1) - place) * sizeof *entered);
    *entered = *tile;
    entered->stages = plan->kernel.stages;
    entered->splits = plan->splits;
    entered->splitsLastWave = last_wave_only;
    entered->threads = plan->footprint.threads;
    entered->sharedBytes = (size_t)plan->footprint.shared_bytes;
    entered->workspaceBytes = (size_t)plan->workspace_bytes;
    entered->predictedMicroseconds = predicted;
}

static void enter_splits(ranking *r, const anyblasAlgorithm_t *tile, const gemm_plan *unsplit,
                         int64_t tiles, bool last_wave_only)
{
    const int64_t most = MIN(r->shape->k / tile->blockK / MIN_STEPS_PER_SPLIT,
                             (r->shape->workspace_bytes - unsplit->repack_bytes) / tiles /
                                 partial_tile_bytes(&unsplit->kernel));
    int previous = 1;
    for (int i = 0; i < COUNT_OF(blocks_per_unit) && previous < most; i++) {
        const int splits =
            (int)MIN(blocks_per_unit[i] * (unsplit->wave / unsplit->resident_blocks) / tiles, most);
        gemm_plan plan = *unsplit;
        if (splits > previous && !plan_splits(r->shape, r->caps, splits, last_wave_only, &plan) &&
            plan.splits > previous) {
            enter(r, tile, &plan, last_wave_only);
            previous = plan.splits;
        }
    }
}

static void enter_tile(ranking *r, const anyblasAlgorithm_t *tile)
{
    gemm_plan plan;
    if (plan_tile(r->shape, r->caps, tile, &plan))
        return;
    enter(r, tile, &plan, false);
    if (tile->kernel == ANYBLAS_KERNEL_PACKED)
        return;
    const int64_t tiles = count_tiles(&plan.kernel, &plan.piece);
    const int64_t wave = plan.wave;
    if (tiles < wave)
        enter_splits(r, tile, &plan, tiles, false);
    else if (tiles < MAX_WAVES_TO_SPLIT * wave && tiles % wave != 0)
        enter_splits(r, tile, &plan, tiles % wave, true);
}

int rank_algorithms(const gemm_shape *shape, const device_caps *caps, anyblasAlgorithm_t *ranked,
                    int capacity)
{
    anyblasAlgorithm_t tiles[MAX_CATALOGUE_TILES];
    const anyblasFamily_t family = classify_gemm(shape, caps);
    ranking r = {shape, caps, ranked, capacity, 0};
    /* FMAs are the fallback wherever there are tensor cores, but for f32 and f64, where they are
     * not far behind. */
    for (int pass = shape->pedantic ? 1 : 0; pass < 2; pass++) {
        const bool needs_fmas =
            r.count == 0 || IR_FLOATS & 1 << formats[shape->input].part_type ||
            MAX(shape->extent[SIDE_A], shape->extent[SIDE_B]) <= MAX_PACKED_SIZE;
        const int count = pass == 0    ? tensor_core_tiles(shape, caps, family, tiles)
                          : needs_fmas ? fma_tiles(shape, family, tiles)
                                       : 0;
        for (int i = 0; i < count; i++)
            enter_tile(&r, &tiles[i]);
    }
    return r.count;
}

/* For a shape that no algorithm takes. 0 if a shorter k would not help. */
static int64_t find_longest_k(gemm_shape shape, const device_caps *caps)
{
    int64_t taken = 0;
    for (int64_t refused = shape.k; refused - taken > 1;) {
        shape.k = taken + (refused - taken) / 2;
        if (rank_algorithms(&shape, caps, NULL, 0) > 0)
            taken = shape.k;
        else
            refused = shape.k;
    }
    return taken;
}

anyblasStatus_t choose_algorithm(const gemm_shape *shape, const device_caps *caps,
                                 anyblasAlgorithm_t *chosen)
{
    if (rank_algorithms(shape, caps, chosen, 1) > 0)
        return ANYBLAS_STATUS_SUCCESS;
    const int64_t longest = find_longest_k(*shape, caps);
    if (longest > 0 && shape->output != formats[shape->output].sum)
        return refuse_long_k(shape, "this device", longest);
    return FAIL(ANYBLAS_STATUS_NOT_SUPPORTED, "no algorithm fits the limits of this %s device",
                caps->target);
}
