/* Every kernel that a selector can list, found by asking it, and samples of them. */
#ifndef TESTS_CATALOGUE_H
#define TESTS_CATALOGUE_H

#include "buffer.h"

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

/* Whether two algorithms differ at most in how they split k. */
bool same_tiles(const anyblasAlgorithm_t *x, const anyblasAlgorithm_t *y);

bool is_ptx_target(const char *target);

typedef struct {
    char text[160];
} kernel_name;

kernel_name name_of(const anyblasAlgorithm_t *algorithm);

/* A layout is a pair of transposes, and whether each of A and B is aligned. */
enum { TRANSPOSES = 4, ALIGNMENTS = 4, LAYOUTS = TRANSPOSES * ALIGNMENTS };

/* One kernel: a tile configuration, and a problem for which it was listed in some layout. */
typedef struct {
    anyblasAlgorithm_t algorithm;
    anyblasGemmProblem_t problem; /* an alignment of 0 is aligned; m is 0 if never listed */
} kernel_variant;

kernel_name name_of_variant(const kernel_variant *kernel);

typedef struct {
    kernel_variant in_layout[LAYOUTS];
} catalogue_entry;

typedef struct {
    catalogue_entry *entries; /* the tile configurations, then packed kernels for some sizes */
    int tile_count, count;
} catalogue;

anyblasStatus_t find_catalogue(anyblasSelector_t selector, catalogue *found);

typedef struct {
    kernel_variant *items;
    int count;
} variant_list;

/* A row of the sample has each configuration once. Any SAMPLE_ROWS consecutive rows have each in
 * every transpose and every alignment. Packed kernels, being many and alike, come from the first
 * row alone. When testing in full, every kernel is returned. */
enum { SAMPLE_ROWS = 4 };
anyblasStatus_t sample_variants(anyblasSelector_t selector, int first_row, int rows,
                                variant_list *sample);

#endif
