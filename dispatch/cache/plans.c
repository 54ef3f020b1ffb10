#include "dispatch/cache/plans.h"

#include "base/error.h"
#include "dispatch/select/selector.h"

void plan_cache_init(plan_cache *cache)
{
    pthread_mutex_init(&cache->lock, NULL);
}

void plan_cache_free(plan_cache *cache)
{
    candidate_cache_free(&cache->candidates);
    pthread_mutex_destroy(&cache->lock);
}

static anyblasStatus_t find_or_select(plan_cache *cache, const gemm_shape *shape,
                                      const device_caps *caps, const cached_plan **found)
{
    const uint64_t hash = hash_shape(shape);
    const uint32_t tag = (uint32_t)(hash >> 32);
    plan_set *set = &cache->sets[hash % PLAN_CACHE_SETS];
    for (int way = 0; way < PLAN_CACHE_WAYS; way++) {
        *found = &set->ways[way];
        if (set->tags[way] == tag && memcmp(&set->ways[way].shape, shape, sizeof *shape) == 0)
            return ANYBLAS_STATUS_SUCCESS;
    }
    const candidate_list *list = NULL;
    cached_plan *entry = &set->ways[set->oldest];
    TRY(find_candidates(&cache->candidates, shape, caps, &list));
    TRY(choose_among(list, shape, caps, &entry->algorithm, &entry->plan));
    entry->shape = *shape;
    set->tags[set->oldest] = tag;
    set->oldest = (set->oldest + 1) % PLAN_CACHE_WAYS;
    *found = entry;
    return ANYBLAS_STATUS_SUCCESS;
}

anyblasStatus_t plan_cache_get(plan_cache *cache, const gemm_shape *shape, const device_caps *caps,
                               anyblasAlgorithm_t *algorithm, gemm_plan *plan)
{
    const cached_plan *found = NULL;
    pthread_mutex_lock(&cache->lock);
    const anyblasStatus_t status = find_or_select(cache, shape, caps, &found);
    if (status == ANYBLAS_STATUS_SUCCESS) {
        *algorithm = found->algorithm;
        if (plan)
            *plan = found->plan;
    }
    pthread_mutex_unlock(&cache->lock);
    return status;
}
