#include "backends/cuda/functions.h"

#include "base/error.h"
#include "base/process.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

typedef struct loaded_module {
    uint64_t context_id;
    CUmodule module;
    CUfunction function;
    struct loaded_module *next;
} loaded_module;

void cuda_open_log(compiler_log *log)
{
    *log = (compiler_log){.options = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES}};
    log->values[0] = log->text;
    log->values[1] = (void *)(sizeof log->text - 1); /* NOLINT(performance-no-int-to-ptr) */
}

anyblasStatus_t cuda_with_log(anyblasStatus_t status, const compiler_log *log)
{
    return status == ANYBLAS_STATUS_SUCCESS ? status
                                            : FAIL(status, "%s %s", error_message(), log->text);
}

/* The driver itself waits for the module's queued launches. */
static void remove_module(loaded_module **link)
{
    loaded_module *loaded = *link;
    CUcontext context = loaded->module ? cuda_living_context(loaded->context_id) : NULL;
    if (context) {
        cuda_scope scope = cuda_enter_context(context);
        CUDA_STEP(scope, cu.cuModuleUnload(loaded->module));
        cuda_restore(scope);
    }
    *link = loaded->next;
    free(loaded);
}

static void forget_ended_modules(cuda_function *function)
{
    for (loaded_module **link = &function->modules; *link;) {
        if (cuda_living_context((*link)->context_id))
            link = &(*link)->next;
        else
            remove_module(link);
    }
}

static CUresult try_module(cuda_function *function, const cuda_context *context, compiler_log *log)
{
    loaded_module *loaded = malloc(sizeof *loaded);
    if (!loaded)
        return CUDA_ERROR_OUT_OF_MEMORY;
    *loaded = (loaded_module){context->id, .next = function->modules};
    function->modules = loaded;

    cuda_scope scope = cuda_enter_context(context->handle);
    CUDA_STEP(scope, cu.cuModuleLoadDataEx(&loaded->module, function->image.data, LOG_OPTIONS,
                                           log->options, log->values));
    CUDA_STEP(scope,
              cu.cuModuleGetFunction(&loaded->function, loaded->module, function->name.data));
    CUDA_STEP(scope, cu.cuFuncSetAttribute(loaded->function,
                                           CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                           function->shared_bytes));
    cuda_restore(scope);
    if (scope.result != CUDA_SUCCESS)
        remove_module(&function->modules);
    return scope.result;
}

static bool give_up_code_room(cuda_context *context)
{
    const CUdeviceptr room = atomic_exchange(&context->code_room, 0);
    cuda_scope scope = cuda_enter_context(context->handle);
    CUDA_STEP(scope, room ? cu.cuMemFree(room) : CUDA_ERROR_OUT_OF_MEMORY);
    cuda_restore(scope);
    return scope.result == CUDA_SUCCESS;
}

/* Puts it first in the list. */
static CUresult add_module(cuda_function *function, cuda_context *context, compiler_log *log)
{
    forget_ended_modules(function);
    const CUresult result = try_module(function, context, log);
    const bool has_more_room = result == CUDA_ERROR_OUT_OF_MEMORY && give_up_code_room(context);
    return has_more_room ? try_module(function, context, log) : result;
}

anyblasStatus_t cuda_load_function(device *dev, const buffer *image, const char *name,
                                   int shared_bytes, cuda_function *function, CUresult *result)
{
    *function = (cuda_function){.shared_bytes = shared_bytes};
    pthread_mutex_init(&function->lock, NULL);
    buffer_append(&function->image, image->data, image->size);
    buffer_append(&function->name, name, strlen(name));
    compiler_log log;
    cuda_open_log(&log);
    cuda_scope scope = cuda_enter(dev);
    CUDA_STEP(scope, function->image.failed || function->name.failed
                         ? CUDA_ERROR_OUT_OF_MEMORY
                         : add_module(function, scope.place.context, &log));
    *result = scope.result;
    return cuda_with_log(cuda_leave(scope, "loading a kernel"), &log);
}

void cuda_unload_function(cuda_function *function)
{
    while (function->modules)
        remove_module(&function->modules);
    pthread_mutex_destroy(&function->lock);
    buffer_free(&function->image);
    buffer_free(&function->name);
}

/* An image that is not machine code is compiled as it loads. */
static CUresult load_again(cuda_function *function, cuda_context *context)
{
    const bool compiles = !is_machine_code(&function->image);
    const anyblasStatus_t status =
        compiles ? compiler_enter(COMPILER_ROOM) : ANYBLAS_STATUS_SUCCESS;
    if (status != ANYBLAS_STATUS_SUCCESS)
        return status == ANYBLAS_STATUS_ALLOC_FAILED ? CUDA_ERROR_OUT_OF_MEMORY
                                                     : CUDA_ERROR_DEINITIALIZED;
    compiler_log log;
    cuda_open_log(&log);
    const CUresult result = add_module(function, context, &log);
    if (compiles)
        compiler_leave();
    return result;
}

CUfunction cuda_bind_function(cuda_scope *scope, cuda_function *function)
{
    if (scope->result != CUDA_SUCCESS)
        return NULL;
    pthread_mutex_lock(&function->lock);
    const loaded_module *loaded = function->modules;
    while (loaded && loaded->context_id != scope->place.context->id)
        loaded = loaded->next;
    if (!loaded && CUDA_STEP(*scope, load_again(function, scope->place.context)) == CUDA_SUCCESS)
        loaded = function->modules;
    CUfunction bound = loaded ? loaded->function : NULL;
    pthread_mutex_unlock(&function->lock);
    return bound;
}
