#include "catalogue.h"

#include "error.h"
#include "memory.h"
#include "numeric.h"
#include "random.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_ENTRIES = 512 };

anyblasStatus_t list_algorithms(anyblasSelector_t selector, const anyblasGemmProblem_t *problem,
                                algorithm_list *list)
{
    *list = (algorithm_list){0};
    int count = 0;
    TRY(anyblasSelectorListAlgorithms(selector, problem, NULL, 0, &count));
    list->items = host_array(count, sizeof *list->items);
    return anyblasSelectorListAlgorithms(selector, problem, list->items, count, &list->count);
}

anyblasStatus_t emit_source(anyblasSelector_t selector, const anyblasGemmProblem_t *problem,
                            const anyblasAlgorithm_t *algorithm, buffer *source)
{
    size_t length = 0;
    TRY(anyblasSelectorEmit(selector, problem, algorithm, NULL, 0, &length));
    char *text = host_array((int64_t)length + 1, 1);
    const anyblasStatus_t status =
        anyblasSelectorEmit(selector, problem, algorithm, text, length + 1, &length);
    buffer_append(source, text, length);
    free(text);
    return status;
}

bool same_tiles(const anyblasAlgorithm_t *x, const anyblasAlgorithm_t *y)
{
    return memcmp(x, y, offsetof(anyblasAlgorithm_t, splits)) == 0;
}

bool is_ptx_target(const char *target)
{
    return strncmp(target, "sm_", 3) == 0;
}

kernel_name name_of(const anyblasAlgorithm_t *algorithm)
{
    kernel_name name = {"unnamed"};
    anyblasGetAlgorithmName(algorithm, name.text, sizeof name.text);
    return name;
}

kernel_name name_of_variant(const kernel_variant *kernel)
{
    const anyblasGemmProblem_t *p = &kernel->problem;
    kernel_name name = name_of(&kernel->algorithm);
    const size_t used = strlen(name.text);
    snprintf(name.text + used, sizeof name.text - used, " %s%s, A %s, B %s", p->transa ? "T" : "N",
             p->transb ? "T" : "N", p->alignmentA ? "unaligned" : "aligned",
             p->alignmentB ? "unaligned" : "aligned");
    return name;
}

static anyblasGemmProblem_t in_layout(anyblasGemmProblem_t problem, int layout)
{
    const int transposes = layout / ALIGNMENTS, alignments = layout % ALIGNMENTS;
    problem.transa = transposes & 1 ? ANYBLAS_OP_T : ANYBLAS_OP_N;
    problem.transb = transposes & 2 ? ANYBLAS_OP_T : ANYBLAS_OP_N;
    problem.alignmentA = alignments & 1 ? sizeof(float) : 0;
    problem.alignmentB = alignments & 2 ? sizeof(float) : 0;
    return problem;
}

/* NULL if the catalogue is full. */
static catalogue_entry *entry_for(catalogue *found, anyblasAlgorithm_t *keys,
                                  const anyblasAlgorithm_t *algorithm)
{
    for (int i = 0; i < found->count; i++)
        if (same_tiles(&keys[i], algorithm))
            return &found->entries[i];
    if (found->count == MAX_ENTRIES)
        return NULL;
    keys[found->count] = *algorithm;
    return &found->entries[found->count++];
}

/* Records either the packed kernels or the others that are listed for a shape. */
static anyblasStatus_t probe(anyblasSelector_t selector, anyblasGemmProblem_t shape, bool packed,
                             catalogue *found, anyblasAlgorithm_t *keys)
{
    anyblasStatus_t status = ANYBLAS_STATUS_SUCCESS;
    for (int layout = 0; layout < LAYOUTS && status == ANYBLAS_STATUS_SUCCESS; layout++) {
        const anyblasGemmProblem_t problem = in_layout(shape, layout);
        algorithm_list list;
        status = list_algorithms(selector, &problem, &list);
        for (int i = 0; i < list.count; i++) {
            if ((list.items[i].kernel == ANYBLAS_KERNEL_PACKED) != packed)
                continue;
            catalogue_entry *entry = entry_for(found, keys, &list.items[i]);
            if (!entry)
                status = FAIL(ANYBLAS_STATUS_INTERNAL_ERROR, "the catalogue is too large");
            else if (entry->in_layout[layout].problem.m == 0)
                entry->in_layout[layout] = (kernel_variant){list.items[i], problem};
        }
        free(list.items);
    }
    return status;
}

static anyblasStatus_t probe_all(anyblasSelector_t selector, catalogue *found,
                                 anyblasAlgorithm_t *keys)
{
    /* Multiples of 4 come first, so that a kernel's problem is as aligned as its layout says. */
    static const int sizes[] = {4096, 64, 32, 16, 8, 4, 2, 1};
    static const int packed_sizes[][3] = {{1, 1, 1},  {3, 3, 3},   {8, 4, 12},
                                          {2, 32, 5}, {17, 9, 31}, {32, 32, 32}};
    for (int i = 0; i < COUNT_OF(sizes) * COUNT_OF(sizes); i++) {
        const anyblasGemmProblem_t shape = {
            .m = sizes[i / COUNT_OF(sizes)], .n = sizes[i % COUNT_OF(sizes)], .k = 4096};
        TRY(probe(selector, shape, false, found, keys));
    }
    found->tile_count = found->count;
    for (int i = 0; i < COUNT_OF(packed_sizes); i++) {
        const int *size = packed_sizes[i];
        const anyblasGemmProblem_t shape = {
            .m = size[0], .n = size[1], .k = size[2], .batchCount = 100000};
        TRY(probe(selector, shape, true, found, keys));
    }
    return ANYBLAS_STATUS_SUCCESS;
}

anyblasStatus_t find_catalogue(anyblasSelector_t selector, catalogue *found)
{
    *found = (catalogue){.entries = host_array(MAX_ENTRIES, sizeof *found->entries)};
    anyblasAlgorithm_t *keys = host_array(MAX_ENTRIES, sizeof *keys);
    const anyblasStatus_t status = probe_all(selector, found, keys);
    free(keys);
    return status;
}

/* Two Latin squares: as the row advances, so do the transposes and the alignments, and how the two
 * are paired changes with the entry. */
static int sampled_layout(int entry, int row)
{
    const int column = entry + (int)(test_seed() % LAYOUTS);
    const int transposes = (row + column) % TRANSPOSES;
    const int alignments = (row + column / TRANSPOSES) % ALIGNMENTS;
    return transposes * ALIGNMENTS + alignments;
}

/* The layouts to test, as bits. One that the entry lacks gives way to the next that it has. */
static unsigned sampled_layouts(const catalogue_entry *entry, int index, int first_row, int rows)
{
    unsigned layouts = 0;
    for (int row = first_row; row < first_row + (testing_in_full() ? LAYOUTS : rows); row++) {
        int layout = testing_in_full() ? row % LAYOUTS : sampled_layout(index, row);
        while (entry->in_layout[layout].problem.m == 0)
            layout = (layout + 1) % LAYOUTS;
        layouts |= 1U << layout;
    }
    return layouts;
}

anyblasStatus_t sample_variants(anyblasSelector_t selector, int first_row, int rows,
                                variant_list *sample)
{
    catalogue found;
    const anyblasStatus_t status = find_catalogue(selector, &found);
    *sample = (variant_list){.items = host_array(found.count * LAYOUTS, sizeof *sample->items)};
    for (int i = 0; i < found.count; i++) {
        const unsigned layouts =
            sampled_layouts(&found.entries[i], i, first_row, i < found.tile_count ? rows : 1);
        for (int layout = 0; layout < LAYOUTS; layout++)
            if (layouts & 1U << layout)
                sample->items[sample->count++] = found.entries[i].in_layout[layout];
    }
    free(found.entries);
    return status;
}
