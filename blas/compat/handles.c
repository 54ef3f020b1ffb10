#include "handles.h"

#include "nvidia.h"
#include "settings.h"

#include <stdlib.h>
#include <string.h>

/* Slots are reused and never freed, so that readers need no lock. */
typedef struct slot {
    const void *_Atomic held; /* NULL while it is free */
    compat_handle *handle;
    struct slot *next;
} slot;

enum { BUCKET_BITS = 8 };
static slot *_Atomic buckets[1 << BUCKET_BITS];
static pthread_mutex_t table_lock = PTHREAD_MUTEX_INITIALIZER;

static slot *_Atomic *bucket_of(const void *held)
{
    return &buckets[(uintptr_t)held * UINT64_C(0x9E3779B97F4A7C15) >> (64 - BUCKET_BITS)];
}

static slot *find_slot(slot *first, const void *held)
{
    while (first && first->held != held)
        first = first->next;
    return first;
}

compat_handle *compat_find_handle(const void *held)
{
    const slot *found = held ? find_slot(*bucket_of(held), held) : NULL;
    return found ? found->handle : NULL;
}

static bool remember(const void *held, compat_handle *handle)
{
    slot *_Atomic *bucket = bucket_of(held);
    pthread_mutex_lock(&table_lock);
    slot *place = find_slot(*bucket, NULL);
    if (!place) {
        place = calloc(1, sizeof *place);
        if (place) {
            place->next = *bucket;
            *bucket = place;
        }
    }
    if (place) {
        place->handle = handle;
        place->held = held;
    }
    pthread_mutex_unlock(&table_lock);
    return place != NULL;
}

static void forget(const void *held)
{
    slot *place = held ? find_slot(*bucket_of(held), held) : NULL;
    if (place)
        place->held = NULL;
}

static void destroy_twin(compat_handle *handle)
{
    typedef anyblasStatus_t destroyer(void *);
    destroyer *destroy =
        (destroyer *)nvidia_function(handle->is_lt ? "cublasLtDestroy" : "cublasDestroy_v2");
    if (destroy)
        (void)destroy(handle->twin);
    handle->twin = NULL;
}

static void create_twin(compat_handle *handle)
{
    typedef anyblasStatus_t creator(void **);
    creator *create =
        (creator *)nvidia_function(handle->is_lt ? "cublasLtCreate" : "cublasCreate_v2");
    if (!create || create(&handle->twin) != ANYBLAS_STATUS_SUCCESS)
        handle->twin = NULL;
    else if (!handle->is_lt && copy_settings_to_twin(handle) != ANYBLAS_STATUS_SUCCESS)
        destroy_twin(handle);
}

void *require_twin(compat_handle *handle)
{
    pthread_mutex_lock(&handle->lock);
    if (!handle->twin)
        create_twin(handle);
    void *twin = handle->twin;
    pthread_mutex_unlock(&handle->lock);
    return twin;
}

anyblasStatus_t require_lt_parts(compat_handle *handle)
{
    anyblasStatus_t status = ANYBLAS_STATUS_SUCCESS;
    if (!handle->for_lt) {
        anyblasDeviceInfo_t device;
        (void)anyblasGetDevice(handle->native, &device);
        handle->compute_units = device.computeUnits > 0 ? device.computeUnits : 1;
        status = anyblasCreateOnDevice(&handle->for_lt, device.id);
        /* No workspace is what the zeros in last_lt_settings stand for. */
        if (status == ANYBLAS_STATUS_SUCCESS)
            status = anyblasSetWorkspace(handle->for_lt, NULL, 0);
    }
    if (status == ANYBLAS_STATUS_SUCCESS && !handle->selector)
        status = anyblasSelectorCreateFromHandle(&handle->selector, handle->for_lt);
    return status;
}

anyblasStatus_t compat_destroy(compat_handle *handle)
{
    forget(handle);
    forget(handle->twin);
    if (handle->twin)
        destroy_twin(handle);
    if (handle->selector)
        (void)anyblasSelectorDestroy(handle->selector);
    if (handle->for_lt)
        (void)anyblasDestroy(handle->for_lt);
    const anyblasStatus_t status = anyblasDestroy(handle->native);
    pthread_mutex_destroy(&handle->lock);
    free(handle);
    return status;
}

/* The program's pointers are CUDA's, so no other back end is taken unless it is named. */
static const char *device_name(void)
{
    const char *named = getenv("ANYBLAS_DEVICE");
    return named && named[0] ? named : "cuda";
}

bool compat_has_device(void)
{
    static atomic_bool was_found;
    anyblasHandle_t trial = NULL;
    if (!was_found && anyblasCreateOnDevice(&trial, device_name()) == ANYBLAS_STATUS_SUCCESS)
        was_found = anyblasDestroy(trial) == ANYBLAS_STATUS_SUCCESS;
    return was_found;
}

/* Where we cannot run, NOT_SUPPORTED gets the program a handle that is NVIDIA's alone. */
static anyblasStatus_t open_native(anyblasHandle_t *native)
{
    const anyblasStatus_t status = anyblasCreateOnDevice(native, device_name());
    const bool leaves_it_to_nvidia = status == ANYBLAS_STATUS_NOT_INITIALIZED && !is_strict() &&
                                     nvidia_function("cublasLtCreate");
    return leaves_it_to_nvidia ? ANYBLAS_STATUS_NOT_SUPPORTED : status;
}

static anyblasStatus_t create(void **held, bool is_lt)
{
    if (!held)
        return ANYBLAS_STATUS_INVALID_VALUE;
    compat_handle *handle = calloc(1, sizeof *handle);
    const anyblasStatus_t status =
        handle ? open_native(&handle->native) : ANYBLAS_STATUS_ALLOC_FAILED;
    if (status != ANYBLAS_STATUS_SUCCESS) {
        free(handle);
        return status;
    }
    const char *tf32 = getenv("NVIDIA_TF32_OVERRIDE");
    handle->allows_tf32 = !tf32 || strcmp(tf32, "0") != 0;
    handle->is_lt = is_lt;
    (void)anyblasGetMathMode(handle->native, &handle->default_math);
    if (!handle->allows_tf32 && (handle->default_math & 3) == ANYBLAS_TF32_TENSOR_OP_MATH) {
        handle->default_math &= ANYBLAS_MATH_BATCH_INVARIANT;
        (void)anyblasSetMathMode(handle->native, handle->default_math);
    }
    pthread_mutex_init(&handle->lock, NULL);

    /* A twin is slow to make, but a handle that might reach NVIDIA's code unseen must be one. */
    void *shown = nvidia_may_read_handles() && require_twin(handle) ? handle->twin : handle;
    if (!remember(shown, handle)) {
        (void)compat_destroy(handle);
        return ANYBLAS_STATUS_ALLOC_FAILED;
    }
    *held = shown;
    return ANYBLAS_STATUS_SUCCESS;
}

anyblasStatus_t compat_create(void **held)
{
    return create(held, false);
}

anyblasStatus_t compat_create_lt(void **held)
{
    return create(held, true);
}
