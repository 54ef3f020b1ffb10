#define _GNU_SOURCE /* for dladdr */
#include "backends/cuda/driver.h"

#include "base/error.h"
#include "base/numeric.h"
#include "base/process.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

cuda_driver cu;

#define QUOTE(name) #name
#define SYMBOL(name) {QUOTE(name), offsetof(cuda_driver, name), true},
static const struct {
    const char *name;
    size_t offset;
    bool is_required;
} symbols[] = {{"cuCtxGetId", offsetof(cuda_driver, context_id), true},
               {"cuEventElapsedTime", offsetof(cuda_driver, elapsed_time), true},
               {"cuTensorMapEncodeTiled", offsetof(cuda_driver, encode_tensor), true},
               {"cuStreamGetCtx", offsetof(cuda_driver, stream_context), false},
               {"cuStreamGetGreenCtx", offsetof(cuda_driver, green_context), false},
               {"cuCtxGetDevResource", offsetof(cuda_driver, context_resource), false},
               CUDA_FUNCTIONS(SYMBOL)};

/* No function of the driver tells its build, but libcuda.so.1 links to a file that is named so. */
static void find_build(void *library)
{
    static const char stem[] = "/libcuda.so.";
    Dl_info found;
    char *path = dladdr(dlsym(library, "cuInit"), &found) ? realpath(found.dli_fname, NULL) : NULL;
    const char *name = path ? strrchr(path, '/') : NULL;
    const char *suffix =
        name && strncmp(name, stem, strlen(stem)) == 0 ? name + strlen(stem) : NULL;
    if (suffix && strtol(suffix, NULL, 10) > 1)
        (void)snprintf(cu.build, sizeof cu.build, "%s", suffix);
    if (suffix)
        (void)snprintf(cu.compiler_path, sizeof cu.compiler_path,
                       "%.*s/libnvidia-ptxjitcompiler.so.%s", (int)(name - path), path, suffix);
    free(path);
}

static anyblasStatus_t bind_driver(void)
{
    void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return FAIL(ANYBLAS_STATUS_NOT_INITIALIZED, "NVIDIA's driver is not installed (%s)",
                    dlerror());
    for (int i = 0; i < COUNT_OF(symbols); i++) {
        void *function = dlsym(library, symbols[i].name);
        if (!function && symbols[i].is_required)
            return FAIL(ANYBLAS_STATUS_NOT_INITIALIZED,
                        "NVIDIA's driver lacks %s; version 525 or later is needed",
                        symbols[i].name);
        memcpy((char *)&cu + symbols[i].offset, &function, sizeof function);
    }
    find_build(library);
    TRY(cuda_check(cu.cuInit(0), "starting NVIDIA's driver"));
    return cuda_check(cu.cuDriverGetVersion(&cu.version), "reading the driver's version");
}

static anyblasStatus_t start_driver(void)
{
    const anyblasStatus_t status = bind_driver();
    const bool is_unusable =
        status != ANYBLAS_STATUS_SUCCESS && status != ANYBLAS_STATUS_ALLOC_FAILED;
    return is_unusable ? ANYBLAS_STATUS_NOT_INITIALIZED : status;
}

anyblasStatus_t cuda_load_driver(void)
{
    static start_record record = START_RECORD_INITIALIZER;
    return start_once(&record, DRIVER_ROOM, start_driver);
}

static anyblasStatus_t status_of(CUresult result)
{
    switch (result) {
    case CUDA_ERROR_OUT_OF_MEMORY:
        return ANYBLAS_STATUS_ALLOC_FAILED;
    case CUDA_ERROR_INVALID_VALUE:
    case CUDA_ERROR_INVALID_HANDLE:
        return ANYBLAS_STATUS_INVALID_VALUE;
    case CUDA_ERROR_DEINITIALIZED:
    case CUDA_ERROR_INVALID_CONTEXT:
    case CUDA_ERROR_CONTEXT_IS_DESTROYED:
        return ANYBLAS_STATUS_NOT_INITIALIZED;
    case CUDA_ERROR_UNSUPPORTED_PTX_VERSION:
    case CUDA_ERROR_NO_BINARY_FOR_GPU:
        return ANYBLAS_STATUS_ARCH_MISMATCH;
    case CUDA_ERROR_INVALID_PTX:
    case CUDA_ERROR_INVALID_IMAGE:
        return ANYBLAS_STATUS_INTERNAL_ERROR;
    default:
        return ANYBLAS_STATUS_EXECUTION_FAILED;
    }
}

anyblasStatus_t cuda_check(CUresult result, const char *action)
{
    if (result == CUDA_SUCCESS)
        return ANYBLAS_STATUS_SUCCESS;
    const char *reason = NULL;
    if (result == CUDA_ERROR_DEINITIALIZED)
        reason = "the process is exiting, and the driver has shut down";
    else if (cu.cuGetErrorString(result, &reason) != CUDA_SUCCESS)
        reason = "unknown error";
    return FAIL(status_of(result), "%s: %s (CUDA error %d)", action, reason, (int)result);
}
