/* The catalogue's tiles, planned and rated once for all shapes that differ only in their sizes. */
#ifndef DISPATCH_SELECT_CANDIDATES_H
#define DISPATCH_SELECT_CANDIDATES_H

#include "dispatch/select/catalogue.h"
#include "dispatch/select/rates.h"

enum { MAX_CANDIDATES = 254, MAX_CANDIDATE_LISTS = 512 };

typedef struct {
    catalogue_tile tile;
    kernel_rates rates;
} candidate;

typedef struct {
    int count;
    tile_terms terms[MAX_CANDIDATES];
    candidate candidates[MAX_CANDIDATES];
} candidate_list;

/* The lists of one device. It starts zeroed, and has no lock of its own. */
typedef struct {
    int count, oldest;
    uint64_t hashes[MAX_CANDIDATE_LISTS];
    gemm_shape keys[MAX_CANDIDATE_LISTS];
    candidate_list *lists[MAX_CANDIDATE_LISTS];
} candidate_cache;

/* The list lasts until the next call. */
anyblasStatus_t find_candidates(candidate_cache *cache, const gemm_shape *shape,
                                const device_caps *caps, const candidate_list **list);

void candidate_cache_free(candidate_cache *cache);

#endif
