/* Every kernel that a selector can list, found by asking it, and samples of them. */
#ifndef TESTS_SUPPORT_KERNELS_CATALOGUE_H
#define TESTS_SUPPORT_KERNELS_CATALOGUE_H

#include "base/buffer.h"
#include "tests/support/gemm/case_type.h"

#include <anyblas/anyblas.h>
#include <stdbool.h>

/* Every list here belongs to the caller, who frees its array. */
typedef struct {
    anyblasAlgorithm_t *items;
    int count;
} algorithm_list;

anyblasStatus_t list_algorithms(anyblasSelector_t selector, const anyblasGemmProblem_t *problem,
                                algorithm_list *list);

/* Appends to `source`. */
anyblasStatus_t emit_source(anyblasSelector_t selector, const anyblasGemmProblem_t *problem,
                            const anyblasAlgorithm_t *algorithm, buffer *source);

/* Whether two algorithms differ at most in how they split k, and whether they repack. */
bool same_tiles(const anyblasAlgorithm_t *x, const anyblasAlgorithm_t *y);

bool runs_on_tensor_cores(const anyblasAlgorithm_t *algorithm);
bool multiplies_by_dots(const anyblasAlgorithm_t *algorithm);

bool is_ptx_target(const char *target);

/* False only where the selector refuses the type as not supported. */
bool selector_has_type(anyblasSelector_t selector, case_type type);

typedef struct {
    char text[192];
} kernel_name;

kernel_name name_of(const anyblasAlgorithm_t *algorithm);

/* A layout is a pair of transposes, and whether each of A and B is aligned. */
enum { TRANSPOSES = 4, ALIGNMENTS = 4, LAYOUTS = TRANSPOSES * ALIGNMENTS };

/* One kernel: a tile configuration, and a problem for which it was listed in some layout. */
typedef struct {
    anyblasAlgorithm_t algorithm;
    anyblasGemmProblem_t problem; /* an alignment of 0 is aligned; m is 0 if never listed */
    case_type type;
    bool may_repack; /* it is listed with `repacks` too */
} kernel_variant;

kernel_name name_of_variant(const kernel_variant *kernel);

/* A configuration in one type. */
typedef struct {
    anyblasAlgorithm_t tiles;
    case_type type;
    int configuration; /* the same number in every type */
    kernel_variant in_layout[LAYOUTS];
} catalogue_entry;

/* Hopper's enumerated tiles differ in little but width, so a sample takes one in eight. */
bool is_enumerated(const catalogue_entry *entry);

typedef struct {
    catalogue_entry *entries; /* the tile configurations, then packed kernels for some sizes */
    int count;
    int tile_count; /* of distinct configurations, not counting packed ones */
} catalogue;

anyblasStatus_t find_catalogue(anyblasSelector_t selector, catalogue *found);

typedef struct {
    kernel_variant *items;
    int count;
} variant_list;

/* A row of the sample has each configuration once in f32, and any SAMPLE_ROWS consecutive rows
 * have it in every transpose and every alignment, and once fused. Other types take turns: each is
 * in one of those rows or, if it only borrows f32's tiles, in one of four times as many. Packed
 * kernels, being many and alike, come from the first row alone. */
enum { SAMPLE_ROWS = 4 };
typedef enum {
    TYPES_TAKE_TURNS,
    EVERY_TYPE,   /* each is in every row, as f32 is */
    EVERY_KERNEL, /* but of packed ones, each entry and each layout in each form, not every pair */
} sample_depth;

anyblasStatus_t sample_to_depth(anyblasSelector_t selector, sample_depth depth, int first_row,
                                int rows, variant_list *sample);

/* Types take turns or, when testing in full, every kernel is returned. */
anyblasStatus_t sample_variants(anyblasSelector_t selector, int first_row, int rows,
                                variant_list *sample);

#endif
