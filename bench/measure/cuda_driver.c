#include "bench/measure/cuda_driver.h"

#include "bench/measure/shared_library.h"
#include "cli/support/failure.h"

#include <stdlib.h>
#include <string.h>

typedef struct CUctx_st *cuda_context;
typedef struct CUgraph_st *cuda_recording;

enum { CAPTURE_MODE_RELAXED = 2 };

/* Each returns a CUresult. A CUdeviceptr is passed as a pointer is, on every 64-bit ABI. */
static struct {
    int (*init)(unsigned flags);
    int (*error_name)(int result, const char **name);
    int (*get_device)(int *device, int ordinal);
    int (*retain_primary_context)(cuda_context *context, int device);
    int (*set_context)(cuda_context context);
    int (*synchronize)(void);
    int (*allocate)(char **memory, size_t bytes);
    int (*release)(char *memory);
    int (*upload)(char *device, const void *host, size_t bytes);
    int (*download)(void *host, const char *device, size_t bytes);
    int (*fill)(char *device, unsigned char byte, size_t bytes, anyblasStream_t stream);
    int (*pin)(void *host, size_t bytes, unsigned flags);
    int (*unpin)(void *host);
    int (*begin_capture)(anyblasStream_t stream, int mode);
    int (*end_capture)(anyblasStream_t stream, cuda_recording *recording);
    int (*destroy_recording)(cuda_recording recording);
    int (*instantiate)(cuda_graph *graph, cuda_recording recording, unsigned long long flags);
    int (*upload_graph)(cuda_graph graph, anyblasStream_t stream);
    int (*launch_graph)(cuda_graph graph, anyblasStream_t stream);
    int (*destroy_graph)(cuda_graph graph);
} driver;

static const symbol symbols[] = {
    {"cuInit", &driver.init},
    {"cuGetErrorName", &driver.error_name},
    {"cuDeviceGet", &driver.get_device},
    {"cuDevicePrimaryCtxRetain", &driver.retain_primary_context},
    {"cuCtxSetCurrent", &driver.set_context},
    {"cuCtxSynchronize", &driver.synchronize},
    {"cuMemAlloc_v2", &driver.allocate},
    {"cuMemFree_v2", &driver.release},
    {"cuMemcpyHtoD_v2", &driver.upload},
    {"cuMemcpyDtoH_v2", &driver.download},
    {"cuMemsetD8Async", &driver.fill},
    {"cuMemHostRegister_v2", &driver.pin},
    {"cuMemHostUnregister", &driver.unpin},
    {"cuStreamBeginCapture_v2", &driver.begin_capture},
    {"cuStreamEndCapture", &driver.end_capture},
    {"cuGraphDestroy", &driver.destroy_recording},
    {"cuGraphInstantiateWithFlags", &driver.instantiate},
    {"cuGraphUpload", &driver.upload_graph},
    {"cuGraphLaunch", &driver.launch_graph},
    {"cuGraphExecDestroy", &driver.destroy_graph},
    {0},
};

static bool done(const char *action, int result)
{
    if (result == 0)
        return true;
    const char *name = NULL;
    driver.error_name(result, &name);
    return fail("CUDA could not %s: %s", action, name ? name : "unknown error");
}

bool cuda_start(const char *device)
{
    static const char *const files[] = {"libcuda.so.1", NULL};
    const char *colon = device ? strchr(device, ':') : NULL;
    const int ordinal = colon ? (int)strtol(colon + 1, NULL, 10) : 0;
    int found = 0;
    cuda_context context = NULL;
    return load_symbols(files, symbols) && done("start", driver.init(0)) &&
           done("find the device", driver.get_device(&found, ordinal)) &&
           done("open a context", driver.retain_primary_context(&context, found)) &&
           done("enter the context", driver.set_context(context));
}

bool cuda_synchronize(void)
{
    return done("finish its work", driver.synchronize());
}

bool cuda_allocate(char **memory, int64_t bytes)
{
    return done("allocate", driver.allocate(memory, (size_t)bytes));
}

void cuda_free(char *memory)
{
    if (memory)
        driver.release(memory);
}

bool cuda_upload(char *device, const char *host, int64_t bytes)
{
    return done("upload", driver.upload(device, host, (size_t)bytes));
}

bool cuda_download(char *host, const char *device, int64_t bytes)
{
    return done("download", driver.download(host, device, (size_t)bytes));
}

bool cuda_fill(char *device, unsigned char byte, int64_t bytes, anyblasStream_t stream)
{
    return done("fill memory", driver.fill(device, byte, (size_t)bytes, stream));
}

bool cuda_pin(void *host, size_t bytes)
{
    return done("pin memory", driver.pin(host, bytes, 0));
}

void cuda_unpin(void *host)
{
    driver.unpin(host);
}

bool cuda_begin_capture(anyblasStream_t stream)
{
    return done("begin a capture", driver.begin_capture(stream, CAPTURE_MODE_RELAXED));
}

bool cuda_end_capture(anyblasStream_t stream, cuda_graph *graph)
{
    cuda_recording recording = NULL;
    if (!done("end a capture", driver.end_capture(stream, &recording)))
        return false;
    const bool made = done("instantiate a graph", driver.instantiate(graph, recording, 0));
    driver.destroy_recording(recording);
    return made && done("upload a graph", driver.upload_graph(*graph, stream));
}

void cuda_cancel_capture(anyblasStream_t stream)
{
    cuda_recording recording = NULL;
    if (driver.end_capture(stream, &recording) == 0)
        driver.destroy_recording(recording);
}

bool cuda_launch_graph(cuda_graph graph, anyblasStream_t stream)
{
    return done("launch a graph", driver.launch_graph(graph, stream));
}

void cuda_destroy_graph(cuda_graph graph)
{
    if (graph)
        driver.destroy_graph(graph);
}
