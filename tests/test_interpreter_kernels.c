/* The kernels of every target, executed by the interpreter. */
#include "fixture.h"
#include "interpreter/interpreter.h"
#include "random.h"
#include "sweep.h"

#include <stdlib.h>

TestSuite(interpreter_kernels, .init = do_without_disk_cache, .fini = close_handle);

static int lanes_of(const char *target)
{
    if (strcmp(target, "amd-gcn") == 0)
        return 64;
    return strncmp(target, "intel", strlen("intel")) == 0 ? 16 : 32;
}

/* Shapes with many tiles cost the most, so by default only some kernels meet them. */
enum { KERNELS_PER_HEAVY_SWEEP = 5 };

/* Operands are fenced, so that the bounds which the interpreter checks are their own. */
static void sweep_variant(const char *target, const kernel_variant *kernel, int turn)
{
    const bool light = !testing_in_full() && turn % KERNELS_PER_HEAVY_SWEEP != 0;
    cr_expect_eq(sweep_kernel_with(handle, kernel, (sweep_options){.fenced = true, .light = light}),
                 0, "%s: %s", target, name_of_variant(kernel).text);
}

/* Targets share much of their IR, which a full run executes for the first of them alone. */
static bool is_due(const device_caps *caps, const kernel_variant *kernel, hash_set *executed)
{
    if (!testing_in_full())
        return true;
    uint64_t hash = 0;
    REQUIRE(hash_variant(caps, lanes_of(caps->target), kernel, &hash));
    return hash_set_add(executed, hash);
}

static void sweep_target(const char *target, int row, const shard *part, hash_set *executed)
{
    const interpreter_options options = {target, lanes_of(target), .compute_units = 2};
    anyblasSelector_t selector = NULL;
    variant_list sample;
    REQUIRE(interpreter_create_handle(&options, &handle));
    const device_caps *caps = caps_of(handle);
    REQUIRE(anyblasSelectorCreate(&selector, target));
    REQUIRE(sample_shard(selector, caps, row, 1, *part, &sample));
    for (int i = 0; i < sample.count; i++)
        if (is_due(caps, &sample.items[i], executed))
            sweep_variant(target, &sample.items[i], part->index + i * part->count);
    free(sample.items);
    REQUIRE(anyblasSelectorDestroy(selector));
    close_handle();
}

/* Shards start at different targets, so that shared kernels meet every size of subgroup. */
static void sweep_every_target(const shard *part, hash_set *executed)
{
    int targets = 0;
    while (anyblasGetTargetName(targets))
        targets++;
    for (int i = 0; i < targets; i++) {
        const int row = (part->index + i) % targets;
        sweep_target(anyblasGetTargetName(row), row, part, executed);
    }
}

/* Each target takes another row of the sample, so between them a configuration that they share
 * meets every pair of transposes and every alignment. Types take turns within a row. */
SHARDED_TEST(interpreter_kernels, every_configuration_is_right, count_kernel_shards(8))
{
    static const char *const sampled[] = {"sm_75", "sm_80", "sm_90a", "amd-gcn"};
    hash_set executed = {0};
    if (testing_in_full())
        sweep_every_target(part, &executed);
    else
        for (int i = 0; i < COUNT_OF(sampled); i++)
            sweep_target(sampled[i], i, part, &executed);
    buffer_free(&executed.hashes);
}
