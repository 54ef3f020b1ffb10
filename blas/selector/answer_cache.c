#include "blas/selector/answer_cache.h"

#include "base/hash.h"
#include "blas/runtime/handle.h"

typedef struct {
    unsigned set;
    uint32_t tag;
} answer_place;

static answer_place place_of(const anyblasGemmProblem_t *problem)
{
    const uint64_t hash = hash_words(problem, offsetof(anyblasGemmProblem_t, reserved));
    return (answer_place){hash % ANSWER_SETS, (uint32_t)(hash >> 32) | 1};
}

void answer_cache_init(answer_cache *cache)
{
    pthread_mutex_init(&cache->lock, NULL);
}

void answer_cache_free(answer_cache *cache)
{
    pthread_mutex_destroy(&cache->lock);
}

bool answer_cache_find(answer_cache *cache, const anyblasGemmProblem_t *problem,
                       anyblasAlgorithm_t *algorithm)
{
    if (!all_zero(problem->reserved, COUNT_OF(problem->reserved)))
        return false;
    const answer_place at = place_of(problem);
    pthread_mutex_lock(&cache->lock);
    int way = 0;
    for (int each = 1; each < ANSWER_WAYS; each++)
        way = cache->tags[at.set][each] == at.tag ? each : way;
    const answer *held = &cache->answers[at.set][way];
    const bool is_found = cache->tags[at.set][way] == at.tag &&
                          memcmp(held->problem, problem, sizeof held->problem) == 0;
    if (is_found) {
        memcpy(algorithm, held->algorithm, sizeof held->algorithm);
        memset(algorithm->reserved, 0, sizeof algorithm->reserved);
    }
    pthread_mutex_unlock(&cache->lock);
    return is_found;
}

void answer_cache_add(answer_cache *cache, const anyblasGemmProblem_t *problem,
                      const anyblasAlgorithm_t *algorithm)
{
    const answer_place at = place_of(problem);
    pthread_mutex_lock(&cache->lock);
    const int way = cache->oldest[at.set]++ % ANSWER_WAYS;
    answer *held = &cache->answers[at.set][way];
    cache->tags[at.set][way] = at.tag;
    memcpy(held->problem, problem, sizeof held->problem);
    memcpy(held->algorithm, algorithm, sizeof held->algorithm);
    pthread_mutex_unlock(&cache->lock);
}
