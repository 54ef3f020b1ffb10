/* A selector's latest answers, by the bytes of the question. A question that was answered has been
 * checked, and checking costs more than looking up its shape. */
#ifndef BLAS_SELECTOR_ANSWER_CACHE_H
#define BLAS_SELECTOR_ANSWER_CACHE_H

#include <anyblas/selector.h>
#include <pthread.h>
#include <stdbool.h>

enum { ANSWER_SETS = 256, ANSWER_WAYS = 4 };

typedef struct {
    unsigned char problem[offsetof(anyblasGemmProblem_t, reserved)];
    unsigned char algorithm[offsetof(anyblasAlgorithm_t, reserved)];
} answer;

typedef struct {
    pthread_mutex_t lock;
    uint32_t tags[ANSWER_SETS][ANSWER_WAYS]; /* 0 while unused */
    unsigned char oldest[ANSWER_SETS];
    answer answers[ANSWER_SETS][ANSWER_WAYS];
} answer_cache;

/* The cache must be zeroed. */
void answer_cache_init(answer_cache *cache);
void answer_cache_free(answer_cache *cache);

bool answer_cache_find(answer_cache *cache, const anyblasGemmProblem_t *problem,
                       anyblasAlgorithm_t *algorithm);
void answer_cache_add(answer_cache *cache, const anyblasGemmProblem_t *problem,
                      const anyblasAlgorithm_t *algorithm);

#endif
