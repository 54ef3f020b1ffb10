#include "backends/cuda/contexts.h"

#include <stdlib.h>

/* The driver takes memory for code in blocks of this size. */
enum { CODE_ROOM_BYTES = 2 << 20 };

typedef struct {
    uint64_t id, forgotten;
    CUdevice gpu;
    cuda_place place;
} remembered_place;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static cuda_context *contexts;
static _Atomic uint64_t forgotten; /* how many have been */

/* Memory that has been freed has no id. */
static CUresult identify_memory(CUdeviceptr address, unsigned long long *id)
{
    CUpointer_attribute asked = CU_POINTER_ATTRIBUTE_BUFFER_ID;
    void *answer = id;
    return cu.cuPointerGetAttributes(1, &asked, &answer, address);
}

/* The handle of a destroyed context dangles, so the question is put about its memory. */
static bool lives(const cuda_context *context)
{
    unsigned long long id = 0;
    if (context->reserve_id && identify_memory(context->reserve, &id) == CUDA_SUCCESS)
        return id == context->reserve_id;
    return cu.context_id(context->handle, &id) == CUDA_SUCCESS && id == context->id;
}

static cuda_context *find(uint64_t id)
{
    cuda_context *context = contexts;
    while (context && context->id != id)
        context = context->next;
    return context;
}

CUcontext cuda_living_context(uint64_t id)
{
    pthread_mutex_lock(&lock);
    const cuda_context *context = find(id);
    CUcontext handle = context && lives(context) ? context->handle : NULL;
    pthread_mutex_unlock(&lock);
    return handle;
}

static void forget_ended_contexts(void)
{
    for (cuda_context **link = &contexts; *link;) {
        cuda_context *context = *link;
        if (lives(context)) {
            link = &context->next;
            continue;
        }
        *link = context->next;
        cuda_forget_stages(&context->stages);
        pthread_mutex_destroy(&context->reserve_lock);
        free(context);
        forgotten++;
    }
}

static void take_reserves(cuda_context *context)
{
    pthread_mutexattr_t refuses_its_holder;
    pthread_mutexattr_init(&refuses_its_holder);
    pthread_mutexattr_settype(&refuses_its_holder, PTHREAD_MUTEX_ERRORCHECK);
    pthread_mutex_init(&context->reserve_lock, &refuses_its_holder);
    pthread_mutexattr_destroy(&refuses_its_holder);

    cuda_scope scope = cuda_enter_context(context->handle);
    CUDA_STEP(scope, cu.cuMemAlloc(&context->reserve, SCRATCH_RESERVE_BYTES));
    CUDA_STEP(scope, identify_memory(context->reserve, &context->reserve_id));
    CUdeviceptr room = 0;
    CUDA_STEP(scope, cu.cuMemAlloc(&room, CODE_ROOM_BYTES));
    context->code_room = room;
    cuda_restore(scope);
}

static cuda_context *add(CUcontext handle, unsigned long long id, CUdevice gpu)
{
    forget_ended_contexts();
    cuda_context *context = malloc(sizeof *context);
    if (!context)
        return NULL;
    *context = (cuda_context){handle, id, gpu, .stages.context = handle, .next = contexts};
    take_reserves(context);
    contexts = context;
    return context;
}

static CUresult find_or_add(CUcontext handle, CUdevice gpu, cuda_context **context)
{
    unsigned long long id = 0;
    CUDA_TRY(cu.context_id(handle, &id));
    pthread_mutex_lock(&lock);
    *context = find(id);
    if (!*context)
        *context = add(handle, id, gpu);
    pthread_mutex_unlock(&lock);
    return *context ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

CUresult cuda_primary_context(CUdevice gpu, cuda_context **primary)
{
    pthread_mutex_lock(&lock);
    *primary = contexts;
    while (*primary && !((*primary)->gpu == gpu && (*primary)->is_retained && lives(*primary)))
        *primary = (*primary)->next;
    pthread_mutex_unlock(&lock);
    if (*primary)
        return CUDA_SUCCESS;
    CUcontext handle = NULL;
    CUDA_TRY(cu.cuDevicePrimaryCtxRetain(&handle, gpu));
    CUDA_TRY(find_or_add(handle, gpu, primary));
    (*primary)->is_retained = true;
    return CUDA_SUCCESS;
}

static int count_units(CUcontext context)
{
    cuda_resource resource = {0};
    const bool is_known =
        cu.context_resource && cu.context_resource(context, &resource, SM_RESOURCE) == CUDA_SUCCESS;
    return is_known ? (int)resource.sm_count : 0;
}

/* Asking about the default stream would spoil the capture of any stream that blocks on it. */
static CUresult ask_whether_green(bool *is_green)
{
    CUstream stream = NULL;
    void *green = NULL;
    if (!cu.green_context)
        return CUDA_SUCCESS;
    cuda_scope scope = cuda_enter_context(NULL);
    if (CUDA_STEP(scope, cu.cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING)) == CUDA_SUCCESS) {
        *is_green = cu.green_context(stream, &green) == CUDA_SUCCESS && green;
        cu.cuStreamDestroy(stream);
    }
    cuda_restore(scope);
    return scope.result;
}

static CUresult survey(CUdevice gpu, cuda_place *place)
{
    CUcontext current = NULL;
    CUDA_TRY(cu.cuCtxGetCurrent(&current));
    place->units = count_units(current);
    bool is_green = false;
    if (!cuda_living_context(cuda_current_context()))
        CUDA_TRY(ask_whether_green(&is_green));
    return is_green ? cuda_primary_context(gpu, &place->context)
                    : find_or_add(current, gpu, &place->context);
}

CUresult cuda_find_place(CUdevice gpu, cuda_place *place)
{
    enum { REMEMBERED = 16 };
    static _Thread_local remembered_place places[REMEMBERED];

    *place = (cuda_place){0};
    const uint64_t id = cuda_current_context();
    if (id == NO_CONTEXT)
        return CUDA_SUCCESS;
    remembered_place *known = &places[id % REMEMBERED];
    if (known->place.context && known->id == id && known->gpu == gpu &&
        known->forgotten == forgotten) {
        *place = known->place;
    } else if (cuda_current_device() == gpu) {
        CUDA_TRY(survey(gpu, place));
        *known = (remembered_place){id, forgotten, gpu, *place};
    }
    return CUDA_SUCCESS;
}

int cuda_current_device(void)
{
    CUcontext context = NULL;
    CUdevice gpu = 0;
    /* Asked in this order, having no context is no error for compute-sanitizer to report. */
    const bool has_context = cu.cuCtxGetCurrent(&context) == CUDA_SUCCESS && context;
    return has_context && cu.cuCtxGetDevice(&gpu) == CUDA_SUCCESS ? gpu : -1;
}

uint64_t cuda_current_context(void)
{
    CUcontext context = NULL;
    unsigned long long id = 0;
    const bool has_context = cu.cuCtxGetCurrent(&context) == CUDA_SUCCESS && context;
    return has_context && cu.context_id(context, &id) == CUDA_SUCCESS ? id : NO_CONTEXT;
}
