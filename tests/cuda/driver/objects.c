#include "tests/cuda/driver/objects.h"

#include <pthread.h>
#include <stdlib.h>

enum { MAX_OBJECTS = 1 << 16 };

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static object objects[MAX_OBJECTS];
static int used;

int lock_driver(void)
{
    return pthread_mutex_lock(&lock);
}

void unlock_driver(const int *entered)
{
    (void)entered;
    pthread_mutex_unlock(&lock);
}

object *next_object(object *o, pretend_kind kind)
{
    for (o = o ? o + 1 : objects; o < objects + used; o++)
        if (o->kind == kind)
            return o;
    return NULL;
}

object *make_object(pretend_kind kind, object *context, int gpu)
{
    static unsigned long long last_id;
    object *o = next_object(NULL, 0);
    if (!o && used == MAX_OBJECTS)
        abort();
    o = o ? o : &objects[used++];
    *o = (object){.kind = kind, .context = context, .gpu = gpu, .id = ++last_id};
    return o;
}

CUresult take_device_bytes(object *o, size_t bytes)
{
    if (bytes > state.gpus[o->gpu].free_bytes)
        return CUDA_ERROR_OUT_OF_MEMORY;
    state.gpus[o->gpu].free_bytes -= bytes;
    o->device_bytes += bytes;
    return CUDA_SUCCESS;
}

void destroy_object(object *o)
{
    state.gpus[o->gpu].free_bytes += o->device_bytes;
    free(o->data);
    *o = (object){0};
}

CUresult check_object(const void *handle, pretend_kind kind)
{
    if (handle && ((const object *)handle)->kind == kind)
        return CUDA_SUCCESS;
    state.stale_uses += handle != NULL;
    return kind == PRETEND_CONTEXT ? CUDA_ERROR_INVALID_CONTEXT : CUDA_ERROR_INVALID_HANDLE;
}

CUresult destroy_handle(void *handle, pretend_kind kind)
{
    ENTER;
    CHECK(check_object(handle, kind));
    destroy_object(handle);
    return CUDA_SUCCESS;
}

int pretend_count(pretend_kind kind)
{
    ENTER;
    int count = 0;
    for (object *o = NULL; (o = next_object(o, kind));)
        count++;
    return count;
}
