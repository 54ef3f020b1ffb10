#include "backends/cuda/stages.h"

#include "backends/cuda/scope.h"

#include <pthread.h>
#include <stdlib.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static cuda_stage *make_stage(cuda_stage_pool *pool)
{
    cuda_stage *stage = calloc(1, sizeof *stage);
    if (!stage)
        return NULL;
    void *memory = NULL;
    cuda_scope scope = cuda_enter_context(pool->context);
    for (int slot = 0; slot < STAGE_SLOTS; slot++)
        CUDA_STEP(scope, cu.cuEventCreate(&stage->copied[slot], CU_EVENT_DISABLE_TIMING));
    CUDA_STEP(scope, cu.cuMemHostAlloc(&memory, (size_t)STAGE_SLOTS * STAGE_SLOT_BYTES, 0));
    stage->memory = memory;
    if (cuda_leave(scope, "pinning memory") == ANYBLAS_STATUS_SUCCESS)
        return stage;
    for (int slot = 0; slot < STAGE_SLOTS && stage->copied[slot]; slot++)
        cu.cuEventDestroy(stage->copied[slot]);
    free(stage);
    return NULL;
}

cuda_stage *cuda_borrow_stage(cuda_stage_pool *pool)
{
    pthread_mutex_lock(&lock);
    cuda_stage *stage = pool->idle;
    if (stage)
        pool->idle = stage->next;
    pthread_mutex_unlock(&lock);
    if (stage)
        return stage;
    stage = pool->count++ < MAX_STAGES ? make_stage(pool) : NULL;
    if (!stage)
        pool->count--;
    return stage;
}

void cuda_return_stage(cuda_stage_pool *pool, cuda_stage *stage)
{
    pthread_mutex_lock(&lock);
    stage->next = pool->idle;
    pool->idle = stage;
    pthread_mutex_unlock(&lock);
}

void cuda_forget_stages(cuda_stage_pool *pool)
{
    while (pool->idle) {
        cuda_stage *stage = pool->idle;
        pool->idle = stage->next;
        free(stage);
    }
}
