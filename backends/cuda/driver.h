/* NVIDIA's driver, opened at run time. */
#ifndef BACKENDS_CUDA_DRIVER_H
#define BACKENDS_CUDA_DRIVER_H

#include <anyblas/types.h>
#include <cuda.h>

/* cuda.h renames some of these to their current versions, such as cuMemAlloc_v2. */
#define CUDA_FUNCTIONS(X)                \
    X(cuInit)                            \
    X(cuDriverGetVersion)                \
    X(cuGetErrorString)                  \
    X(cuDeviceGetCount)                  \
    X(cuDeviceGet)                       \
    X(cuDeviceGetName)                   \
    X(cuDeviceGetAttribute)              \
    X(cuDeviceTotalMem)                  \
    X(cuDevicePrimaryCtxRetain)          \
    X(cuCtxGetCurrent)                   \
    X(cuCtxGetDevice)                    \
    X(cuCtxPushCurrent)                  \
    X(cuCtxPopCurrent)                   \
    X(cuCtxSynchronize)                  \
    X(cuMemAlloc)                        \
    X(cuMemFree)                         \
    X(cuMemHostAlloc)                    \
    X(cuMemGetAddressRange)              \
    X(cuPointerGetAttributes)            \
    X(cuMemcpyHtoDAsync)                 \
    X(cuMemcpyDtoHAsync)                 \
    X(cuMemcpy2DAsync)                   \
    X(cuMemPoolCreate)                   \
    X(cuMemPoolSetAttribute)             \
    X(cuMemPoolTrimTo)                   \
    X(cuMemAllocFromPoolAsync)           \
    X(cuMemFreeAsync)                    \
    X(cuStreamCreate)                    \
    X(cuStreamDestroy)                   \
    X(cuStreamSynchronize)               \
    X(cuStreamIsCapturing)               \
    X(cuThreadExchangeStreamCaptureMode) \
    X(cuEventCreate)                     \
    X(cuEventDestroy)                    \
    X(cuEventRecord)                     \
    X(cuEventSynchronize)                \
    X(cuLinkCreate)                      \
    X(cuLinkAddData)                     \
    X(cuLinkComplete)                    \
    X(cuLinkDestroy)                     \
    X(cuModuleLoadDataEx)                \
    X(cuModuleUnload)                    \
    X(cuModuleGetFunction)               \
    X(cuFuncGetAttribute)                \
    X(cuFuncSetAttribute)                \
    X(cuLaunchKernelEx)

/* CUdevResource, written out so that a cuda.h from before 12.4 builds too. */
enum { SM_RESOURCE = 1 };
typedef struct {
    _Alignas(8) char head[96];
    unsigned sm_count;
    char rest[156];
} cuda_resource;

#define CUDA_FUNCTION_POINTER(name) __typeof__(name) *(name);
typedef struct {
    CUDA_FUNCTIONS(CUDA_FUNCTION_POINTER)
    /* Bound by their first names, which every driver since 12.0 has, whatever the header. */
    CUresult (*context_id)(CUcontext context, unsigned long long *id);
    CUresult (*elapsed_time)(float *milliseconds, CUevent start, CUevent stop);
    CUresult (*encode_tensor)(void *map, int type, uint32_t rank, CUdeviceptr address,
                              const uint64_t *size, const uint64_t *stride, const uint32_t *box,
                              const uint32_t *step, int interleave, int swizzle, int promotion,
                              int fill);
    /* Each is NULL where the driver lacks it. Green contexts came with 12.4. */
    CUresult (*stream_context)(CUstream stream, CUcontext *context);
    CUresult (*green_context)(CUstream stream, void **green);
    CUresult (*context_resource)(CUcontext context, cuda_resource *resource, int type);
    int version;              /* 12030 for CUDA 12.3 */
    char build[32];           /* "580.65.06"; empty if unknown */
    char compiler_path[1024]; /* where the compiler library of that build would be */
} cuda_driver;
#undef CUDA_FUNCTION_POINTER

/* Valid once cuda_load_driver has succeeded. */
extern cuda_driver cu;

anyblasStatus_t cuda_load_driver(void);

/* Returns from the enclosing function if the call fails. */
#define CUDA_TRY(call)                  \
    do {                                \
        const CUresult tried_ = (call); \
        if (tried_ != CUDA_SUCCESS)     \
            return tried_;              \
    } while (0)

/* Turns a result into a status, with a message that starts with `action`. */
anyblasStatus_t cuda_check(CUresult result, const char *action);

#endif
