#include "tests/cuda/driver/objects.h"

enum { MAX_DEPTH = 16, FIRST_WITH_GREEN_CONTEXTS = 12040 };

static object *primaries[PRETEND_MAX_GPUS];
static _Thread_local object *stack[MAX_DEPTH]; /* whose bottom is always NULL */
static _Thread_local int top;

static object *make_context(int gpu, int units, bool is_green)
{
    ENTER;
    object *context = make_object(PRETEND_CONTEXT, NULL, gpu);
    context->units = units;
    context->is_green = is_green;
    return context;
}

static object *primary_of(int gpu)
{
    ENTER;
    if (!primaries[gpu])
        primaries[gpu] = make_context(gpu, state.gpus[gpu].units, false);
    return primaries[gpu];
}

CUcontext pretend_user_context(int gpu)
{
    return (CUcontext)make_context(gpu, state.gpus[gpu].units, false);
}

CUcontext pretend_green_context(int gpu, int units)
{
    primary_of(gpu);
    return (CUcontext)make_context(gpu, units, true);
}

object *owner_of(object *context)
{
    return context->is_green ? primaries[context->gpu] : context;
}

CUresult current_context(object **context)
{
    *context = stack[top];
    return check_object(*context, PRETEND_CONTEXT);
}

CUresult make_in_context(pretend_kind kind, size_t device_bytes, object **made)
{
    object *context = NULL;
    CHECK(current_context(&context));
    object *o =
        make_object(kind, kind == PRETEND_STREAM ? context : owner_of(context), context->gpu);
    const CUresult result = take_device_bytes(o, device_bytes);
    if (result == CUDA_SUCCESS)
        *made = o;
    else
        destroy_object(o);
    return result;
}

/* Pools, and what was taken from them, belong to no context. */
static void empty_context(object *context)
{
    finish_context(context);
    for (pretend_kind kind = PRETEND_STREAM; kind <= PRETEND_PINNED; kind++)
        for (object *o = NULL; (o = next_object(o, kind));)
            if (o->context == context)
                destroy_object(o);
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice gpu)
{
    *context = (CUcontext)primary_of(gpu);
    return CUDA_SUCCESS;
}

/* It leaves a new context at the old one's address. */
CUresult cuDevicePrimaryCtxReset(CUdevice gpu)
{
    ENTER;
    object *context = primary_of(gpu);
    empty_context(context);
    context->id += 1ULL << 32;
    return CUDA_SUCCESS;
}

CUresult cuCtxDestroy(CUcontext context)
{
    ENTER;
    CHECK(check_object(context, PRETEND_CONTEXT));
    empty_context((object *)context);
    top -= stack[top] == (object *)context;
    return destroy_handle(context, PRETEND_CONTEXT);
}

CUresult cuCtxGetCurrent(CUcontext *context)
{
    ENTER;
    state.context_queries++;
    *context = (CUcontext)stack[top];
    return CUDA_SUCCESS;
}

CUresult cuCtxPushCurrent(CUcontext context)
{
    ENTER;
    CHECK(check_object(context, PRETEND_CONTEXT));
    if (top + 1 == MAX_DEPTH)
        return CUDA_ERROR_OUT_OF_MEMORY;
    stack[++top] = (object *)context;
    return CUDA_SUCCESS;
}

CUresult cuCtxPopCurrent(CUcontext *context)
{
    if (top == 0)
        return CUDA_ERROR_INVALID_CONTEXT;
    if (context)
        *context = (CUcontext)stack[top];
    top--;
    return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext context)
{
    top -= top > 0;
    return context ? cuCtxPushCurrent(context) : CUDA_SUCCESS;
}

CUresult cuCtxGetDevice(CUdevice *gpu)
{
    ENTER;
    object *context = NULL;
    state.refused_queries += !stack[top];
    CHECK(current_context(&context));
    *gpu = context->gpu;
    return CUDA_SUCCESS;
}

CUresult cuCtxGetId(CUcontext context, unsigned long long *id)
{
    ENTER;
    state.context_queries++;
    const object *asked = context ? (object *)context : stack[top];
    CHECK(check_object(asked, PRETEND_CONTEXT));
    *id = asked->id;
    return CUDA_SUCCESS;
}

#if CUDA_VERSION >= 12040
static CUresult get_resource(CUcontext context, CUdevResource *resource, CUdevResourceType type)
{
    ENTER;
    CHECK(check_object(context, PRETEND_CONTEXT));
    *resource = (CUdevResource){.type = type, .sm.smCount = (unsigned)((object *)context)->units};
    return CUDA_SUCCESS;
}

/* dlsym calls this, and so finds nothing in an older driver. */
__attribute__((used)) static __typeof__(get_resource) *find_get_resource(void)
{
    return state.version >= FIRST_WITH_GREEN_CONTEXTS ? get_resource : NULL;
}

__typeof__(get_resource) cuCtxGetDevResource __attribute__((ifunc("find_get_resource")));

static CUresult get_green(CUstream stream, CUgreenCtx *green)
{
    ENTER;
    object *context = NULL;
    CHECK(context_of_stream(stream, &context));
    *green = context->is_green ? (CUgreenCtx)context : NULL;
    return CUDA_SUCCESS;
}

__attribute__((used)) static __typeof__(get_green) *find_get_green(void)
{
    return state.version >= FIRST_WITH_GREEN_CONTEXTS ? get_green : NULL;
}

__typeof__(get_green) cuStreamGetGreenCtx __attribute__((ifunc("find_get_green")));
#endif
