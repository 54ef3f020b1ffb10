#include "dispatch/select/candidates.h"

#include "base/error.h"
#include "dispatch/select/profile_file.h"

#include <stdlib.h>

typedef struct {
    const device_caps *caps;
    candidate_list *list;
} gathering;

static void add_candidate(void *context, const catalogue_tile *tile, const tile_terms *terms)
{
    const gathering *g = context;
    const int i = g->list->count++;
    if (i >= MAX_CANDIDATES)
        return;
    g->list->terms[i] = *terms;
    g->list->candidates[i] =
        (candidate){*tile, rate_kernel(costs_of(g->caps), g->caps, &tile->plan)};
}

static anyblasStatus_t gather(const gemm_shape *shape, const device_caps *caps,
                              candidate_list **gathered)
{
    candidate_list *list = malloc(sizeof *list);
    if (!list)
        return FAIL_OUT_OF_MEMORY();
    list->count = 0;
    visit_tiles(shape, caps, add_candidate, &(gathering){caps, list});
    if (list->count > MAX_CANDIDATES) {
        free(list);
        return FAIL(ANYBLAS_STATUS_INTERNAL_ERROR, "the catalogue has too many tiles");
    }
    *gathered = list;
    return ANYBLAS_STATUS_SUCCESS;
}

anyblasStatus_t find_candidates(candidate_cache *cache, const gemm_shape *shape,
                                const device_caps *caps, const candidate_list **list)
{
    const gemm_shape key = without_sizes(shape);
    const uint64_t hash = hash_shape(&key);
    for (int i = 0; i < cache->count; i++) {
        if (cache->hashes[i] == hash && memcmp(&cache->keys[i], &key, sizeof key) == 0) {
            *list = cache->lists[i];
            return ANYBLAS_STATUS_SUCCESS;
        }
    }
    candidate_list *gathered = NULL;
    TRY(gather(shape, caps, &gathered));
    free(cache->lists[cache->oldest]);
    *list = cache->lists[cache->oldest] = gathered;
    cache->hashes[cache->oldest] = hash;
    cache->keys[cache->oldest] = key;
    cache->count = MAX(cache->count, cache->oldest + 1);
    cache->oldest = (cache->oldest + 1) % MAX_CANDIDATE_LISTS;
    return ANYBLAS_STATUS_SUCCESS;
}

void candidate_cache_free(candidate_cache *cache)
{
    while (cache->count > 0)
        free(cache->lists[--cache->count]);
}
