/* Every algorithm that the selector can list, not only its first choice. */
#include "tests/support/fixture.h"
#include "tests/support/kernels/sweep.h"
#include "tests/support/random.h"

#include <stdlib.h>

static anyblasSelector_t selector;

static void open_selector(void)
{
    open_handle();
    REQUIRE(anyblasSelectorCreateFromHandle(&selector, handle));
}

static void close_selector(void)
{
    if (selector)
        REQUIRE(anyblasSelectorDestroy(selector));
    close_handle();
}

TestSuite(algorithms, .init = open_selector, .fini = close_selector);

enum { EVERY_LAYOUT = 0xff };

/* As bits: the four pairs of transposes, then each operand aligned and not. CASE_TYPES is any. */
static unsigned layouts_sampled(const variant_list *sample, const anyblasAlgorithm_t *tiles,
                                case_type type)
{
    unsigned seen = 0;
    for (const kernel_variant *v = sample->items; v < sample->items + sample->count; v++) {
        const anyblasGemmProblem_t *p = &v->problem;
        if (same_tiles(&v->algorithm, tiles) && (type == CASE_TYPES || v->type == type))
            seen |= 1U << ((p->transa != ANYBLAS_OP_N) + 2 * (p->transb != ANYBLAS_OP_N)) |
                    1U << (p->alignmentA ? 4 : 5) | 1U << (p->alignmentB ? 6 : 7);
    }
    return seen;
}

static bool is_sampled_enough(const variant_list *sample, const catalogue_entry *entry)
{
    int listed = 0;
    for (int layout = 0; layout < LAYOUTS; layout++)
        listed += entry->in_layout[layout].problem.m > 0;
    if (entry->type == CASE_F32 && listed == LAYOUTS)
        return layouts_sampled(sample, &entry->tiles, CASE_F32) == EVERY_LAYOUT;
    const bool in_own_type = entry->type == CASE_F32 || runs_on_tensor_cores(&entry->tiles);
    return layouts_sampled(sample, &entry->tiles, in_own_type ? entry->type : CASE_TYPES) != 0;
}

static void expect_a_fair_sample(void)
{
    int count = 0;
    catalogue found;
    variant_list sample;
    REQUIRE(anyblasSelectorGetAlgorithmCount(selector, &count));
    REQUIRE(find_catalogue(selector, &found));
    REQUIRE(sample_variants(selector, 0, SAMPLE_ROWS, &sample));
    cr_expect_eq(found.tile_count, count, "%d are listed, %d counted", found.tile_count, count);
    cr_expect_eq(found.entries[found.count - 1].tiles.kernel, ANYBLAS_KERNEL_PACKED);

    unsigned types_listed = 0, types_sampled = 0, types_enumerated = 0, types_with_a_turn = 0;
    for (const catalogue_entry *e = found.entries; e < found.entries + found.count; e++) {
        types_listed |= 1U << e->type;
        const bool is_sampled = is_sampled_enough(&sample, e);
        types_enumerated |= (unsigned)is_enumerated(e) << e->type;
        types_with_a_turn |= (unsigned)(is_enumerated(e) && is_sampled) << e->type;
        cr_expect(e->tiles.kernel == ANYBLAS_KERNEL_PACKED || is_enumerated(e) || is_sampled,
                  "%s %s", traits_of(e->type)->name, name_of(&e->tiles).text);
    }
    for (int i = 0; i < sample.count; i++)
        types_sampled |= 1U << sample.items[i].type;
    cr_expect_eq(types_sampled, types_listed);
    cr_expect_eq(types_with_a_turn, types_enumerated);
    free(found.entries);
    free(sample.items);
}

Test(algorithms, the_sample_reaches_every_tile_configuration_and_every_type)
{
    expect_a_fair_sample();
    REQUIRE(anyblasSelectorDestroy(selector));
    REQUIRE(anyblasSelectorCreate(&selector, "sm_90a"));
    expect_a_fair_sample();
}

SHARDED_TEST(algorithms, every_kernel_is_right, count_kernel_shards(12))
{
    variant_list sample;
    REQUIRE(sample_shard(selector, caps_of(handle), 0, SAMPLE_ROWS, *part, &sample));
    /* On a CPU device, running off the end of a fenced operand crashes the test. */
    const int passes = runs_on_cpu(handle) ? 2 : 1;
    for (int i = 0; i < sample.count; i++)
        for (int fenced = 0; fenced < passes; fenced++)
            cr_expect_eq(sweep_kernel(handle, &sample.items[i], fenced), 0, "%s",
                         name_of_variant(&sample.items[i]).text);
    free(sample.items);
}

/* Runs what is listed for a problem as it is listed, and counts those that split the last wave. */
static int expect_listed_algorithms(gemm_case c, bool last_wave_only)
{
    const anyblasGemmProblem_t problem = problem_of_case(&c);
    algorithm_list list;
    REQUIRE(list_algorithms(selector, &problem, &list));
    int last_waves = 0;
    c.alpha = 2;
    c.beta = -1;
    c.data = data_for(c.type, c.k);
    for (int i = 0; i < list.count && !(last_wave_only && last_waves == 2); i++) {
        if (last_wave_only && !list.items[i].splitsLastWave)
            continue;
        REQUIRE(anyblasSetGemmAlgorithm(handle, &list.items[i]));
        const gemm_outcome got = run_gemm_case(handle, &c);
        cr_expect(gemm_is_right(&got), "%s: %s", name_of(&list.items[i]).text,
                  describe_gemm(&c, &got).text);
        last_waves += list.items[i].splitsLastWave;
    }
    cr_expect_gt(list.count, 0);
    free(list.items);
    return last_waves;
}

SHARDED_TEST(algorithms, all_that_is_listed_for_a_problem_runs_it, 3)
{
    static const gemm_case problems[] = {{.m = 132, .n = 100, .k = 96},
                                         {.m = 600, .n = 4, .k = 1100},
                                         {.m = 20, .n = 12, .k = 6000}};
    expect_listed_algorithms(problems[part->index], false);
}

Test(algorithms, splitting_the_last_wave_is_listed_and_right)
{
    int listed = 0;
    for (int64_t batch = 3; batch < 20000 && listed == 0; batch += batch / 2) {
        const gemm_case c = {.routine = GEMM_STRIDED,
                             .m = 36,
                             .n = 20,
                             .k = 256,
                             .batch = batch,
                             .a = {.order = BATCH_SHARED}};
        listed = expect_listed_algorithms(c, true);
    }
    cr_expect_gt(listed, 0);
}

/* A fault of timing shows once in thousands of steps, and only where warps compete for a unit. */
static gemm_case crowding(const kernel_variant *kernel)
{
    enum { OUTPUTS_PER_UNIT = 1 << 14, MOST_BLOCKS_PER_UNIT = 16, STEPS = 32, MOST_K = 2048 };
    const anyblasAlgorithm_t *a = &kernel->algorithm;
    const int64_t each =
        MIN(MOST_BLOCKS_PER_UNIT, CEIL_DIV(OUTPUTS_PER_UNIT, a->blockM * a->blockN));
    const int64_t tiles = caps_of(handle)->units * each;
    int64_t across = 1;
    while (across * across * a->blockN < tiles * a->blockM)
        across++;
    return in_layout_of(kernel, (gemm_case){.m = CEIL_DIV(tiles, across) * a->blockM - 1,
                                            .n = across * a->blockN - 1,
                                            .k = MIN(STEPS * a->blockK, MOST_K) - 1,
                                            .alpha = 1});
}

SHARDED_TEST(algorithms, tensor_cores_are_right_on_crowded_units, count_kernel_shards(12))
{
    if (runs_on_cpu(handle))
        cr_skip_test("competing warps need a GPU");
    variant_list sample;
    REQUIRE(sample_shard(selector, caps_of(handle), 0, SAMPLE_ROWS, *part, &sample));
    for (kernel_variant *v = sample.items; v < sample.items + sample.count; v++) {
        if (!runs_on_tensor_cores(&v->algorithm) || v->problem.fused)
            continue;
        const gemm_case c = crowding(v);
        v->algorithm.splits = 1;
        REQUIRE(anyblasSetGemmAlgorithm(handle, &v->algorithm));
        const gemm_outcome got = run_uncut_case(handle, &c);
        cr_expect(gemm_is_right(&got), "%s: %s", name_of_variant(v).text,
                  describe_gemm(&c, &got).text);
    }
    free(sample.items);
}

/* Carried straight from one step to the next, an H100 scrambled this tile's sums once in 4,000. */
Test(algorithms, a_small_f64_tile_keeps_its_sums_between_steps)
{
    anyblasAlgorithm_t tile;
    if (runs_on_cpu(handle) || !(caps_of(handle)->limits.features & IR_MATRIX_WIDE))
        cr_skip_test("the device has no f64 tensor cores");
    REQUIRE(anyblasParseAlgorithmName("mma-16x16x64-w16x16-s4-slice4", &tile));
    REQUIRE(anyblasSetGemmAlgorithm(handle, &tile));
    expect_gemm(&(gemm_case){.type = CASE_F64,
                             .transa = ANYBLAS_OP_T,
                             .m = 7,
                             .n = 300001,
                             .k = 155,
                             .alpha = 1,
                             .periodic = true});
}
