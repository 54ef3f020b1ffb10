/* The selector's latest choices on one device, in a table of fixed size. */
#ifndef DISPATCH_CACHE_PLANS_H
#define DISPATCH_CACHE_PLANS_H

#include "dispatch/select/candidates.h"

#include <pthread.h>

enum { PLAN_CACHE_SETS = 128, PLAN_CACHE_WAYS = 8 };

typedef struct {
    gemm_shape shape; /* all zeros while unused, which no real shape is */
    anyblasAlgorithm_t algorithm;
    gemm_plan plan;
} cached_plan;

typedef struct {
    uint32_t tags[PLAN_CACHE_WAYS]; /* from the shapes' hashes */
    int oldest;
    cached_plan ways[PLAN_CACHE_WAYS];
} plan_set;

typedef struct {
    pthread_mutex_t lock;
    candidate_cache candidates;
    plan_set sets[PLAN_CACHE_SETS];
} plan_cache;

/* The cache must be zeroed. */
void plan_cache_init(plan_cache *cache);
void plan_cache_free(plan_cache *cache);

/* The selector's first choice and, unless `plan` is NULL, its plan. */
anyblasStatus_t plan_cache_get(plan_cache *cache, const gemm_shape *shape, const device_caps *caps,
                               anyblasAlgorithm_t *algorithm, gemm_plan *plan);

#endif
