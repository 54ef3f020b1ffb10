#include "dispatch/select/splits.h"

#include "dispatch/plan/long_sums.h"
#include "dispatch/plan/planner.h"
#include "ptx/gemm/emulation/limbs.h"

/* Splits are worth weighing only where they bring the blocks just up to a whole number on each
 * compute unit. */
static const int blocks_per_unit[MAX_SPLIT_OPTIONS - 2] = {1, 2, 3, 4, 6, 8};

enum { SMALL_C_UNIT_BYTES = 112 << 10, SHORT_SUM = 1024, MOST_SPLITS_FOR_ACCURACY = 4 };

/* Where C is small, a BLAS is expected to split a long k, which also makes the sum more accurate.
 * Emulation is the default only because it is no less accurate, so it must split too. */
int least_splits(const gemm_shape *shape, const device_caps *caps, const gemm_plan *plan)
{
    if (plan->kernel.limbs != EXACT_LIMBS || shape->stair || shape->k == 0 ||
        rule_out_splits(shape, caps, &plan->kernel))
        return 1;
    const int64_t partial_bytes =
        count_tiles(&plan->kernel, &plan->piece) * partial_tile_bytes(&plan->kernel);
    if (partial_bytes > (int64_t)caps->units * SMALL_C_UNIT_BYTES)
        return 1;
    const int64_t wanted =
        MIN(CEIL_DIV(shape->k * formats[shape->input].parts, SHORT_SUM), MOST_SPLITS_FOR_ACCURACY);
    const int fitting = (int)MAX(1, MIN(wanted, usable_workspace(shape) / partial_bytes));
    return usable_splits(&plan->kernel, shape->k, fitting);
}

split_options list_splits(const gemm_shape *shape, const gemm_plan *plan, int least)
{
    const kernel_spec *kernel = &plan->kernel;
    int64_t tiles = count_tiles(kernel, &plan->piece);
    split_options options = {
        least > 1, {least}, .last_wave_only = tiles >= plan->wave && least == 1};
    if (options.last_wave_only)
        tiles = tiles < MAX_WAVES_TO_SPLIT * plan->wave ? tiles % plan->wave : 0;
    if (tiles == 0 || shape->k == 0 || kind_of(kernel)->takes_whole_products || shape->invariant ||
        shape->stair)
        return options;

    const int64_t most =
        MIN(shape->k / kernel->block_k / MIN_STEPS_PER_SPLIT,
            (shape->workspace_bytes - plan->repack_bytes) / (tiles * partial_tile_bytes(kernel)));
    const int64_t units = plan->wave / plan->resident_blocks;
    /* More would gain little in a last wave, or where a unit runs its blocks one after another. */
    const int worth =
        COUNT_OF(blocks_per_unit) - 2 * options.last_wave_only - 2 * kind_of(kernel)->has_producer;
    for (int i = 0; i < worth; i++) {
        const int previous = options.count > 0 ? options.splits[options.count - 1] : 1;
        const int wanted = (int)MIN(blocks_per_unit[i] * units / tiles, most);
        /* A partial last round would leave its few blocks too few warps. */
        const bool is_even = blocks_per_unit[i] <= plan->resident_blocks ||
                             blocks_per_unit[i] % plan->resident_blocks == 0 ||
                             options.last_wave_only || wanted == most;
        const int splits =
            is_even && wanted > previous ? usable_splits(kernel, shape->k, wanted) : 0;
        if (splits > previous)
            options.splits[options.count++] = splits;
    }
    /* More splits keep a long sum accurate for less than pieces do. */
    const int accurate = (int)MIN(CEIL_DIV(shape->k, accurate_k(shape, kernel)), most);
    if (!options.last_wave_only &&
        accurate > (options.count ? options.splits[options.count - 1] : 1))
        options.splits[options.count++] = accurate;
    return options;
}
