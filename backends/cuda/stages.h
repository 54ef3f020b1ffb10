/* Lends out a context's pinned memory. It lasts as long as the context, since freeing it would wait
 * for all of the program's work. */
#ifndef BACKENDS_CUDA_STAGES_H
#define BACKENDS_CUDA_STAGES_H

#include "backends/cuda/driver.h"

enum { STAGE_SLOTS = 2, STAGE_SLOT_BYTES = 2 << 20, MAX_STAGES = 8 };

/* Pinned memory for one thread's copy. The host works on one slot while the device has the other.
 */
typedef struct cuda_stage {
    char *memory;
    CUevent copied[STAGE_SLOTS];
    struct cuda_stage *next;
} cuda_stage;

typedef struct {
    CUcontext context;
    cuda_stage *idle;
    _Atomic int count;
} cuda_stage_pool;

/* NULL if all are in use, or no more can be made. */
cuda_stage *cuda_borrow_stage(cuda_stage_pool *pool);
void cuda_return_stage(cuda_stage_pool *pool, cuda_stage *stage);
/* Of a context that has ended. */
void cuda_forget_stages(cuda_stage_pool *pool);

#endif
