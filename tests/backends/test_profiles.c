/* Each vendor's tiles, and devices that offer the least that Vulkan allows. */
#include "dispatch/select/tiles.h"
#include "tests/interpreter/interpreter.h"
#include "tests/support/fixture.h"
#include "tests/support/kernels/catalogue.h"

#include <stdlib.h>

static bool is_offered(const catalogue *found, case_type type, const tile_entry *e)
{
    for (const catalogue_entry *c = found->entries; c < found->entries + found->count; c++) {
        const anyblasAlgorithm_t *t = &c->tiles;
        if (c->type == type && t->kernel == e->kernel && t->blockM == e->block[SIDE_A] &&
            t->blockN == e->block[SIDE_B] && t->blockK == e->block_k &&
            t->warpM == e->warp[SIDE_A] && t->warpN == e->warp[SIDE_B] && t->slices == e->slices)
            return true;
    }
    return false;
}

/* A tile that is over a limit is passed over in silence, which could cost a vendor its best. */
Test(profiles, every_tile_of_a_vendor_fits_its_newest_target)
{
    static const char *const targets[] = {"amd-rdna3", "intel-xe2", "apple-m", "nvidia-vulkan"};
    static const struct {
        const tile_entry *entries;
        case_type type;
    } tables[] = {{fma_tiles_4, CASE_F32},
                  {fma_tiles_8, CASE_C32},
                  {fma_tiles_16, CASE_C64},
                  {cooperative_tiles, CASE_F16}};
    for (int t = 0; t < COUNT_OF(targets); t++) {
        device_caps caps;
        anyblasSelector_t selector = NULL;
        catalogue found;
        REQUIRE(caps_for_target(targets[t], &caps));
        REQUIRE(anyblasSelectorCreate(&selector, targets[t]));
        REQUIRE(find_catalogue(selector, &found));
        for (int i = 0; i < COUNT_OF(tables); i++)
            for (const tile_entry *e = tables[i].entries; e->uses; e++)
                if (e->sets & caps.tiles && !(e->uses & NOT_WORDS) &&
                    selector_has_type(selector, tables[i].type))
                    cr_expect(is_offered(&found, tables[i].type, e), "%s: table %d, row %d",
                              targets[t], i, (int)(e - tables[i].entries));
        free(found.entries);
        REQUIRE(anyblasSelectorDestroy(selector));
    }
}

static void shrink_to_the_least(device_caps *caps)
{
    caps->limits.max_threads = 128;
    caps->limits.max_shared_bytes = 16 << 10;
}

Test(profiles, the_smallest_device_runs_every_family_in_every_type, .init = do_without_disk_cache,
     .fini = close_handle)
{
    static const gemm_case families[] = {
        {.m = 131, .n = 70, .k = 33, .alpha = 1, .transa = ANYBLAS_OP_T},
        {.m = 300, .n = 2, .k = 40, .alpha = 1},
        {.m = 4, .n = 4, .k = 5000, .alpha = 1, .data = DATA_INTEGERS},
        {.routine = GEMM_STRIDED, .m = 5, .n = 7, .k = 3, .batch = 100, .alpha = 1},
    };
    const interpreter_options options = {"vulkan-gpu", .adjust = shrink_to_the_least};
    REQUIRE(interpreter_create_handle(&options, &handle));
    for (int i = 0; i < CASE_TYPES * COUNT_OF(families); i++) {
        gemm_case c = families[i % COUNT_OF(families)];
        c.type = (case_type)(i / COUNT_OF(families));
        expect_gemm(&c);
    }
}
