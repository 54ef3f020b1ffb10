/* What a full run leaves out is only what it would repeat. */
#include "base/hash.h"
#include "tests/support/fixture.h"

#include <stdlib.h>

static anyblasSelector_t selector;
static device_caps caps;
static variant_list every;

static void list_every_variant(void)
{
    setenv("ANYBLAS_TEST_FULL", "1", 1);
    unsetenv("ANYBLAS_TEST_TYPE");
    unsetenv("ANYBLAS_TEST_PART");
    REQUIRE(caps_for_target("sm_90a", &caps));
    REQUIRE(anyblasSelectorCreate(&selector, caps.target));
    REQUIRE(sample_variants(selector, 0, 1, &every));
}

static void free_variants(void)
{
    free(every.items);
    REQUIRE(anyblasSelectorDestroy(selector));
}

TestSuite(full_run, .init = list_every_variant, .fini = free_variants);

static bool is_new_source(hash_set *seen, const kernel_variant *kernel)
{
    buffer source = {0};
    REQUIRE(emit_source(selector, &kernel->problem, &kernel->algorithm, &source));
    const bool is_new = hash_set_add(seen, hash_bytes(source.data, source.size));
    buffer_free(&source);
    return is_new;
}

/* The variants of the first configuration of a kind, in one type. */
static variant_list first_of_kind(anyblasKernelKind_t kind, case_type type)
{
    variant_list list = {calloc((size_t)every.count, sizeof *list.items), 0};
    for (const kernel_variant *v = every.items; v < every.items + every.count; v++)
        if (v->algorithm.kernel == kind && v->type == type &&
            (list.count == 0 || same_tiles(&v->algorithm, &list.items->algorithm)))
            list.items[list.count++] = *v;
    cr_assert_gt(list.count, 0);
    return list;
}

static void expect_each_source_once(anyblasKernelKind_t kind, case_type type)
{
    variant_list all = first_of_kind(kind, type), kept = first_of_kind(kind, type);
    hash_set seen = {0};
    REQUIRE(keep_distinct(&caps, &kept));
    for (int i = 0; i < kept.count; i++)
        cr_expect(is_new_source(&seen, &kept.items[i]), "%s is repeated",
                  name_of_variant(&kept.items[i]).text);
    for (int i = 0; i < all.count; i++)
        cr_expect(!is_new_source(&seen, &all.items[i]), "%s is lost",
                  name_of_variant(&all.items[i]).text);
    buffer_free(&seen.hashes);
    free(all.items);
    free(kept.items);
}

Test(full_run, each_source_that_the_selector_emits_is_kept_once)
{
    expect_each_source_once(ANYBLAS_KERNEL_TILED, CASE_F32);
    expect_each_source_once(ANYBLAS_KERNEL_STREAMING, CASE_C32);
    expect_each_source_once(ANYBLAS_KERNEL_MMA, CASE_I8);
    expect_each_source_once(ANYBLAS_KERNEL_WARPGROUP, CASE_BF16);
    expect_each_source_once(ANYBLAS_KERNEL_WARPGROUP, CASE_TF32);
}

static bool is_taken(const catalogue_entry *entry)
{
    for (const kernel_variant *v = every.items; v < every.items + every.count; v++)
        if (v->type == entry->type && same_tiles(&v->algorithm, &entry->tiles))
            return true;
    return false;
}

/* Counts the different pairs of operations, alignments and epilogues. */
static int count_packed_forms(case_type type)
{
    hash_set seen = {0};
    int count = 0;
    for (const kernel_variant *v = every.items; v < every.items + every.count; v++) {
        const anyblasGemmProblem_t *p = &v->problem;
        const int form[] = {(int)p->transa, (int)p->transb, p->alignmentA, p->alignmentB, p->fused};
        if (v->type == type && v->algorithm.kernel == ANYBLAS_KERNEL_PACKED)
            count += hash_set_add(&seen, hash_bytes(form, sizeof form));
    }
    buffer_free(&seen.hashes);
    return count;
}

Test(full_run, every_entry_is_taken_and_every_form_of_packed_kernel)
{
    catalogue found;
    REQUIRE(find_catalogue(selector, &found));
    for (const catalogue_entry *e = found.entries; e < found.entries + found.count; e++)
        cr_expect(is_taken(e), "%s %s", traits_of(e->type)->name, name_of(&e->tiles).text);
    free(found.entries);
    cr_expect_eq(count_packed_forms(CASE_F32), 2 * LAYOUTS);
    cr_expect_eq(count_packed_forms(CASE_BF16), 2 * LAYOUTS);
    cr_expect_eq(count_packed_forms(CASE_C64), 3 * 3 * ALIGNMENTS);
}
