#include "blas/compat/gpus.h"

#include "base/notice.h"
#include "blas/compat/nvidia.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* NULL if the current GPU is meant. The program's pointers are CUDA's, so no other back end is
 * taken unless it is named. */
static const char *named_device(void)
{
    const char *named = getenv("ANYBLAS_DEVICE");
    return named && named[0] && strcmp(named, "cuda") != 0 ? named : NULL;
}

static pthread_once_t naming_once = PTHREAD_ONCE_INIT;
static bool is_named;

static void read_naming(void)
{
    is_named = named_device() != NULL;
}

static int followed_gpu(void)
{
    pthread_once(&naming_once, read_naming);
    return is_named ? NO_GPU : gpu_of_context();
}

int compat_current_gpu(void)
{
    const int gpu = followed_gpu();
    return gpu > 0 && gpu < MOST_GPUS ? gpu : 0;
}

bool is_on_other_gpu(int gpu)
{
    const int current = followed_gpu();
    return current != NO_GPU && current != gpu;
}

anyblasStatus_t open_current_gpu(anyblasHandle_t *native)
{
    static atomic_bool has_complained;
    const char *named = named_device();
    const anyblasStatus_t status = anyblasCreateOnDevice(native, named ? named : "cuda:current");
    /* The program cannot ask why, and the cause may be a mistyped variable. */
    if (status != ANYBLAS_STATUS_SUCCESS && !atomic_exchange(&has_complained, true))
        print_notice("%s", anyblasGetLastError());
    /* In other types cuBLAS leaves only plain edges, and programs count on that. */
    if (status == ANYBLAS_STATUS_SUCCESS)
        (void)anyblasSetGraphOverlap(*native, ANYBLAS_GRAPH_OVERLAP_NARROW_GEMM);
    return status;
}

anyblasStatus_t or_nvidias(anyblasStatus_t opening)
{
    return opening == ANYBLAS_STATUS_NOT_INITIALIZED && may_forward("cublasLtCreate")
               ? ANYBLAS_STATUS_NOT_SUPPORTED
               : opening;
}

/* The trial is kept, since destroying it would wait for the GPU. */
anyblasStatus_t compat_check_gpu(void)
{
    static _Atomic(anyblasHandle_t) trials[MOST_GPUS];
    _Atomic(anyblasHandle_t) *kept = &trials[compat_current_gpu()];
    anyblasHandle_t trial = NULL, none = NULL;
    const anyblasStatus_t status = *kept ? ANYBLAS_STATUS_SUCCESS : open_current_gpu(&trial);
    if (trial && !atomic_compare_exchange_strong(kept, &none, trial))
        (void)anyblasDestroy(trial);
    return or_nvidias(status);
}

bool lacks_fast_path(anyblasHandle_t native)
{
    enum { HOPPER = 9, DESKTOP_BLACKWELL = 12 }; /* whose best is wgmma, and mma.sync */
    static const char prefix[] = "cuda:";
    anyblasDeviceInfo_t device;
    if (anyblasGetDevice(native, &device) || strncmp(device.id, prefix, strlen(prefix)) != 0)
        return false;
    const int generation = gpu_generation((int)strtol(device.id + strlen(prefix), NULL, 10));
    return generation > HOPPER && generation != DESKTOP_BLACKWELL;
}
