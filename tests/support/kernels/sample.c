/* The samples of catalogue.h. */
#include "base/numeric.h"
#include "tests/support/kernels/catalogue.h"
#include "tests/support/memory.h"
#include "tests/support/random.h"
#include "tests/support/value.h"

#include <stdlib.h>

/* An entry has a kernel for each layout in each form. Bit 0 of a real type's form adds an epilogue,
 * and bit 1 aligns 16-bit operands to words, if unaligned. The bits of a complex type's form
 * conjugate A and B. A set of kernels is a word of bits. */
enum { FORMS = 4, KERNELS_PER_ENTRY = FORMS * LAYOUTS };

static bool is_complex(const catalogue_entry *entry)
{
    return value_parts(traits_of(entry->type)->input) == 2;
}

static bool is_packed(const catalogue_entry *entry)
{
    return entry->tiles.kernel == ANYBLAS_KERNEL_PACKED;
}

/* Only these are never listed for an operand that is unaligned. */
bool is_enumerated(const catalogue_entry *entry)
{
    bool takes_unaligned = false;
    for (int layout = 0; layout < LAYOUTS; layout++)
        takes_unaligned |= layout % ALIGNMENTS != 0 && entry->in_layout[layout].problem.m != 0;
    return entry->tiles.kernel == ANYBLAS_KERNEL_WARPGROUP && !takes_unaligned;
}

static bool has_turn(const catalogue_entry *entry, int row)
{
    const int turn = row + entry->configuration + (int)(test_seed() % LAYOUTS);
    const int type = (int)entry->type;
    if (entry->type == CASE_F32)
        return true;
    if (is_enumerated(entry))
        return (turn + 3 * type) % (8 * SAMPLE_ROWS) == 0;
    const bool has_f32s_tiles = value_bytes(traits_of(entry->type)->sum) == sizeof(float) &&
                                !runs_on_tensor_cores(&entry->tiles) &&
                                !multiplies_by_dots(&entry->tiles);
    if (has_f32s_tiles || is_packed(entry))
        return (turn + 3 * type) % (4 * SAMPLE_ROWS) == 0;
    return (turn + type) % SAMPLE_ROWS == 0;
}

/* Latin squares: as the row advances, so do the transposes and the alignments, and how the two are
 * paired changes with the entry. A layout that the entry lacks gives way to the next that it has.
 */
static int sampled_kernel(const catalogue_entry *entry, int row)
{
    random_source source = random_start((uint64_t)entry->configuration * CASE_TYPES + entry->type);
    const int transposes = (row + random_between(&source, 0, 3)) % SAMPLE_ROWS;
    const int alignments = (row + random_between(&source, 0, 3)) % SAMPLE_ROWS;
    const int form = (row + random_between(&source, 0, 3)) % SAMPLE_ROWS;
    int layout = transposes * ALIGNMENTS + alignments;
    while (entry->in_layout[layout].problem.m == 0)
        layout = (layout + 1) % LAYOUTS;
    return form * LAYOUTS + layout;
}

static bool is_listed(anyblasSelector_t selector, const kernel_variant *kernel)
{
    algorithm_list list;
    bool listed = false;
    list_algorithms(selector, &kernel->problem, &list);
    for (int i = 0; i < list.count; i++)
        listed |= same_tiles(&list.items[i], &kernel->algorithm);
    free(list.items);
    return listed;
}

static bool may_copy_words(const catalogue_entry *entry, int layout)
{
    const anyblasAlgorithm_t *a = &entry->in_layout[layout].algorithm;
    const int unaligned = layout % ALIGNMENTS; /* as ANYBLAS_REPACK bits */
    return value_bytes(traits_of(entry->type)->input) == 2 && unaligned & ~a->repacks &&
           (a->kernel == ANYBLAS_KERNEL_MMA || a->kernel == ANYBLAS_KERNEL_WARPGROUP);
}

static kernel_variant kernel_of(const catalogue_entry *entry, int index)
{
    const int form = index / LAYOUTS;
    kernel_variant kernel = entry->in_layout[index % LAYOUTS];
    const bool in_words = form & 2 && may_copy_words(entry, index % LAYOUTS);
    kernel.problem.fused = !is_complex(entry) && (in_words ? form == 3 : form == 1);
    if (in_words) {
        kernel.problem.alignmentA *= 2;
        kernel.problem.alignmentB *= 2;
    }
    if (is_complex(entry) && form & 1)
        kernel.problem.transa = ANYBLAS_OP_C;
    if (is_complex(entry) && form & 2)
        kernel.problem.transb = ANYBLAS_OP_C;
    return kernel;
}

/* What the layout lacks of a form is dropped. */
static uint64_t bit_of(anyblasSelector_t selector, const catalogue_entry *entry, int index)
{
    const int layout = index % LAYOUTS;
    const kernel_variant kernel = kernel_of(entry, index);
    if (kernel.problem.m == 0)
        return 0;
    const bool is_fused =
        kernel.problem.fused && takes_bias(entry->type) && is_listed(selector, &kernel);
    const int form = is_complex(entry)
                         ? index / LAYOUTS & layout / ALIGNMENTS
                         : is_fused | (may_copy_words(entry, layout) ? index / LAYOUTS & 2 : 0);
    return UINT64_C(1) << (form * LAYOUTS + layout);
}

static uint64_t sampled_kernels(anyblasSelector_t selector, const catalogue_entry *entry,
                                sample_depth depth, int first_row, int rows)
{
    uint64_t kernels = 0;
    for (int row = first_row; row < first_row + (is_packed(entry) ? 1 : rows); row++)
        if (depth == EVERY_TYPE || has_turn(entry, row))
            kernels |= bit_of(selector, entry, sampled_kernel(entry, row));
    return kernels;
}

static uint64_t all_kernels(anyblasSelector_t selector, const catalogue_entry *entry)
{
    uint64_t kernels = 0;
    for (int index = 0; index < KERNELS_PER_ENTRY; index++)
        kernels |= bit_of(selector, entry, index);
    return kernels;
}

/* Deals each layout in each form to the next packed entry of the type that has it. An entry that
 * gets none takes one of its own. `kernels` has a set for each entry. */
static void deal_packed_kernels(anyblasSelector_t selector, const catalogue_entry *entries,
                                int count, uint64_t *kernels)
{
    uint64_t *listed = host_array(count, sizeof *listed);
    for (int i = 0; i < count; i++)
        listed[i] = all_kernels(selector, &entries[i]);
    random_source source = random_start(entries->type);
    int next = random_between(&source, 0, count - 1);
    for (int index = 0; index < KERNELS_PER_ENTRY; index++) {
        uint64_t dealt = 0;
        for (int tries = 0; tries < count && !dealt; tries++) {
            next = (next + 1) % count;
            dealt = listed[next] & UINT64_C(1) << index;
            kernels[next] |= dealt;
        }
    }
    for (int i = 0; i < count; i++)
        if (!kernels[i])
            kernels[i] = bit_of(selector, &entries[i], sampled_kernel(&entries[i], 0));
    free(listed);
}

/* The length of the run of entries with this one's type. Packed ones come last. */
static int count_packed_of_type(const catalogue *found, int first)
{
    int end = first;
    while (end < found->count && found->entries[end].type == found->entries[first].type)
        end++;
    return end - first;
}

/* A sweep makes an aligned operand of whole vectors, whatever sizes the kernel was listed for. */
static kernel_variant as_swept(kernel_variant kernel)
{
    const int vector = values_per_vector(kernel.problem.type);
    if (kernel.algorithm.kernel != ANYBLAS_KERNEL_PACKED) {
        kernel.problem.m = ROUND_UP(kernel.problem.m, vector);
        kernel.problem.n = ROUND_UP(kernel.problem.n, vector);
    }
    return kernel;
}

/* An algorithm's splits were listed for the plain form. In another, a wave may hold more blocks,
 * whose partial sums the usual workspace has no room for. */
static kernel_variant with_room_for_splits(kernel_variant kernel)
{
    if (kernel.algorithm.splitsLastWave)
        kernel.problem.workspaceBytes = SIZE_MAX;
    return kernel;
}

/* Every kernel of every type takes hours, so a full run can be narrowed to one type. */
static sample_depth depth_of(const catalogue_entry *entry, sample_depth depth)
{
    const char *only = getenv("ANYBLAS_TEST_TYPE");
    const case_type type = only ? case_type_named(only) : CASE_TYPES;
    const bool is_other = type != CASE_TYPES && type != entry->type;
    if (depth != EVERY_KERNEL)
        return depth;
    return is_other ? TYPES_TAKE_TURNS : is_enumerated(entry) ? EVERY_TYPE : EVERY_KERNEL;
}

anyblasStatus_t sample_to_depth(anyblasSelector_t selector, sample_depth depth, int first_row,
                                int rows, variant_list *sample)
{
    catalogue found;
    const anyblasStatus_t status = find_catalogue(selector, &found);
    const int most = found.count * (depth == EVERY_KERNEL ? KERNELS_PER_ENTRY : rows);
    *sample = (variant_list){host_array(most, sizeof *sample->items), 0};
    uint64_t *kernels = host_array(found.count, sizeof *kernels);
    for (int i = 0; i < found.count; i++) {
        const catalogue_entry *e = &found.entries[i];
        const bool in_full = depth_of(e, depth) == EVERY_KERNEL;
        if (!in_full)
            kernels[i] = sampled_kernels(selector, e, depth_of(e, depth), first_row, rows);
        else if (!is_packed(e))
            kernels[i] = all_kernels(selector, e);
        else if (!kernels[i])
            deal_packed_kernels(selector, e, count_packed_of_type(&found, i), &kernels[i]);
        for (int index = 0; index < KERNELS_PER_ENTRY; index++)
            if (kernels[i] >> index & 1)
                sample->items[sample->count++] = with_room_for_splits(
                    in_full ? as_swept(kernel_of(e, index)) : kernel_of(e, index));
    }
    free(kernels);
    free(found.entries);
    return status;
}

anyblasStatus_t sample_variants(anyblasSelector_t selector, int first_row, int rows,
                                variant_list *sample)
{
    return sample_to_depth(selector, testing_in_full() ? EVERY_KERNEL : TYPES_TAKE_TURNS, first_row,
                           rows, sample);
}
