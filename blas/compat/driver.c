#include "blas/compat/driver.h"

#include "blas/compat/loaded_objects.h"

#include <dlfcn.h>

static compat_function *driver_function(compat_function *_Atomic *kept, const char *name)
{
    if (!*kept)
        *kept = function_in(dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD), name);
    return *kept;
}

typedef int exchanger(int *);

static bool has_context(void)
{
    typedef int getter(void **);
    static compat_function *_Atomic kept;
    getter *get = (getter *)driver_function(&kept, "cuCtxGetCurrent");
    void *context = NULL;
    return get && get(&context) == 0 && context;
}

/* With no context the question is an error, which is slow, and which compute-sanitizer reports. */
int gpu_of_context(void)
{
    static compat_function *_Atomic kept;
    exchanger *get = (exchanger *)driver_function(&kept, "cuCtxGetDevice");
    int gpu = NO_GPU;
    return get && has_context() && get(&gpu) == 0 ? gpu : NO_GPU;
}

int gpu_generation(int gpu)
{
    enum { COMPUTE_CAPABILITY_MAJOR = 75 };
    typedef int getter(int *, int, int);
    static compat_function *_Atomic kept;
    getter *get = (getter *)driver_function(&kept, "cuDeviceGetAttribute");
    int major = 0;
    return get && get(&major, COMPUTE_CAPABILITY_MAJOR, gpu) == 0 ? major : 0;
}

int exchange_capture_mode(int mode)
{
    static compat_function *_Atomic kept;
    exchanger *exchange = (exchanger *)driver_function(&kept, "cuThreadExchangeStreamCaptureMode");
    if (exchange)
        (void)exchange(&mode);
    return mode;
}
