/* The kernels of every target, executed by the interpreter. */
#include "tests/interpreter/interpreter.h"
#include "tests/support/fixture.h"
#include "tests/support/kernels/rehearsal.h"
#include "tests/support/kernels/sweep.h"
#include "tests/support/kernels/verdicts.h"
#include "tests/support/random.h"

#include <stdlib.h>

TestSuite(interpreter_kernels, .init = do_without_disk_cache, .fini = close_handle);

/* Shapes with many tiles cost the most, so by default only some kernels meet them. */
enum { KERNELS_PER_HEAVY_SWEEP = 5 };

/* Operands are fenced, so that the bounds which the interpreter checks are their own. With a
 * `rehearsal`, a sweep that has passed before is not repeated. */
static void sweep_variant(const char *target, const kernel_variant *kernel, int turn,
                          anyblasHandle_t rehearsal)
{
    const bool light = !testing_in_full() && turn % KERNELS_PER_HEAVY_SWEEP != 0;
    const sweep_options options = {.fenced = true, .light = light};
    const uint64_t key = rehearsal ? rehearse_sweep(rehearsal, kernel, options) : 0;
    if (rehearsal && has_passed("interpreter", key))
        return;
    const int failures = sweep_kernel_with(handle, kernel, options);
    cr_expect_eq(failures, 0, "%s: %s", target, name_of_variant(kernel).text);
    if (rehearsal && failures == 0)
        keep_pass("interpreter", key);
}

/* Targets share much of their IR, which a full run executes for the first of them alone. */
static bool is_due(const device_caps *caps, int lanes, const kernel_variant *kernel,
                   hash_set *executed)
{
    if (!testing_in_full())
        return true;
    uint64_t hash = 0;
    REQUIRE(hash_variant(caps, lanes, kernel, &hash));
    return hash_set_add(executed, hash);
}

/* With all of the target's units, on which the families of the catalogue's shapes depend. */
static anyblasSelector_t open_selector(const char *target, int lanes)
{
    anyblasSelector_t selector = NULL;
    REQUIRE(interpreter_create_handle(&(interpreter_options){.target = target, .lanes = lanes},
                                      &handle));
    REQUIRE(anyblasSelectorCreateFromHandle(&selector, handle));
    close_handle();
    return selector;
}

static void sweep_target(const char *target, int lanes, int row, const shard *part,
                         hash_set *executed)
{
    const interpreter_options options = {target, lanes, .compute_units = 2};
    anyblasSelector_t selector = open_selector(target, lanes);
    anyblasHandle_t rehearsal = NULL;
    variant_list sample;
    REQUIRE(interpreter_create_handle(&options, &handle));
    if (keeps_verdicts())
        REQUIRE(rehearsal_create_handle(&options, &rehearsal));
    const device_caps *caps = caps_of(handle);
    REQUIRE(sample_shard(selector, caps, row, 1, *part, &sample));
    for (int i = 0; i < sample.count; i++)
        if (is_due(caps, lanes, &sample.items[i], executed))
            sweep_variant(target, &sample.items[i], part->index + i * part->count, rehearsal);
    free(sample.items);
    if (rehearsal)
        REQUIRE(anyblasDestroy(rehearsal));
    REQUIRE(anyblasSelectorDestroy(selector));
    close_handle();
}

/* Each profile's own size first. The others are what its vendor's devices fall back to. */
static const struct {
    const char *target;
    int lanes;
    bool is_sampled;
} places[] = {
    {"sm_75", 32, true},         {"sm_80", 32, true},       {"sm_90a", 32, true},
    {"sm_86", 32, false},        {"sm_89", 32, false},      {"sm_90", 32, false},
    {"sm_100", 32, false},       {"sm_120", 32, false},     {"amd-gcn", 64, true},
    {"amd-rdna2", 32, true},     {"amd-rdna3", 64, true},   {"intel-xe", 8, true},
    {"intel-arc", 8, true},      {"intel-xe2", 16, true},   {"apple-m", 32, true},
    {"nvidia-vulkan", 32, true}, {"vulkan-gpu", 128, true}, {"amd-rdna2", 64, false},
    {"amd-rdna3", 32, false},    {"intel-xe", 16, false},   {"intel-arc", 32, true},
    {"intel-xe2", 32, false},
};

Test(interpreter_kernels, every_target_has_a_place)
{
    for (int t = 0; anyblasGetTargetName(t); t++) {
        bool found = false;
        for (int i = 0; i < COUNT_OF(places); i++)
            found |= strcmp(places[i].target, anyblasGetTargetName(t)) == 0;
        cr_expect(found, "%s", anyblasGetTargetName(t));
    }
}

/* Each target takes another row of the sample, so between them a configuration that they share
 * meets every pair of transposes and every alignment. Types take turns within a row. In a full run,
 * shards start at different places, so that shared kernels meet every size of subgroup. */
SHARDED_TEST(interpreter_kernels, every_configuration_is_right, count_kernel_shards(8))
{
    hash_set executed = {0};
    for (int i = 0; i < COUNT_OF(places); i++) {
        const int row = (part->index + i) % COUNT_OF(places);
        if (places[row].is_sampled || testing_in_full())
            sweep_target(places[row].target, places[row].lanes, row, part, &executed);
    }
    buffer_free(&executed.hashes);
}

/* Shapes that devices report, and the ends of the range that the back end takes. */
static const struct {
    ir_matrix_shape shape;
    int lanes;
} matrices[] = {
    {{IR_F16, 8, 8, 8}, 8},      {{IR_S8, 8, 8, 8}, 8},      {{IR_F16, 16, 8, 8}, 32},
    {{IR_S8, 8, 8, 32}, 8},      {{IR_F16, 4, 4, 4}, 16},    {{IR_S8, 4, 4, 16}, 16},
    {{IR_BF16, 16, 32, 32}, 16}, {{IR_F16, 64, 64, 16}, 64},
};

static int current_matrix;

static void offer_matrix(device_caps *caps)
{
    caps->limits.features |= IR_FULL_SUBGROUPS | IR_COOPERATIVE;
    caps->limits.subgroup_lanes = matrices[current_matrix].lanes;
    caps->limits.matrices[0] = matrices[current_matrix].shape;
}

static int sweep_cooperative_kernels(void)
{
    anyblasSelector_t selector = NULL;
    variant_list sample;
    int swept = 0;
    REQUIRE(anyblasSelectorCreateFromHandle(&selector, handle));
    REQUIRE(sample_to_depth(selector, EVERY_TYPE, current_matrix, 1, &sample));
    for (int i = 0; i < sample.count; i++)
        if (sample.items[i].algorithm.kernel == ANYBLAS_KERNEL_COOPERATIVE)
            sweep_variant("vulkan-gpu", &sample.items[i], ++swept, NULL);
    free(sample.items);
    REQUIRE(anyblasSelectorDestroy(selector));
    return swept;
}

Test(interpreter_kernels, matrices_of_any_shape_are_used_and_right)
{
    for (current_matrix = 0; current_matrix < COUNT_OF(matrices); current_matrix++) {
        const interpreter_options options = {"vulkan-gpu", matrices[current_matrix].lanes,
                                             .compute_units = 2, .adjust = offer_matrix};
        REQUIRE(interpreter_create_handle(&options, &handle));
        cr_expect_gt(sweep_cooperative_kernels(), 0, "shape %d", current_matrix);
        close_handle();
    }
}
