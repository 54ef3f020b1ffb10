/* Describes CUDA devices and opens them. */
#include "backends/cuda/device.h"
#include "base/error.h"
#include "base/numeric.h"
#include "ptx/emit/ptx/sm_target.h"

#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

/* Graphs can hold overlapping launches from this driver on. */
enum { FIRST_DRIVER_WITH_CAPTURED_OVERLAP = 12030 };

static pthread_mutex_t opened_lock = PTHREAD_MUTEX_INITIALIZER;
static cuda_device *opened_devices;

/* 0 if the driver does not know. */
static int attribute(CUdevice gpu, CUdevice_attribute which)
{
    int value = 0;
    return cu.cuDeviceGetAttribute(&value, which, gpu) == CUDA_SUCCESS ? value : 0;
}

anyblasStatus_t cuda_count_devices(int *count)
{
    TRY(cuda_load_driver());
    return cuda_check(cu.cuDeviceGetCount(count), "counting devices");
}

static int sm_version(CUdevice gpu)
{
    return 10 * attribute(gpu, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
           attribute(gpu, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
}

/* That the driver takes, times ten. CUDA 12.N has PTX 8.N, until 12.6 keeps 8.5; 13.N has 9.N. */
static int newest_ptx_version(void)
{
    const int major = cu.version / 1000;
    const int minor = cu.version % 1000 / 10;
    return 10 * (major - 4) + minor - (major == 12 && minor >= 6);
}

static anyblasStatus_t choose_target(CUdevice gpu, const sm_target **target)
{
    const int sm = sm_version(gpu);
    *target = sm_target_for(sm, newest_ptx_version());
    if (!*target)
        return FAIL(ANYBLAS_STATUS_ARCH_MISMATCH, "the GPU is sm_%d, and CUDA needs sm_75 or later",
                    sm);
    const char *asked = getenv("ANYBLAS_TARGET");
    const sm_target *older = asked ? sm_target_named(asked) : NULL;
    if (older && sm_target_runs_on(older, sm) && older->ptx_version <= newest_ptx_version())
        *target = older;
    return ANYBLAS_STATUS_SUCCESS;
}

anyblasStatus_t cuda_describe(int index, anyblasDeviceInfo_t *info)
{
    CUdevice gpu = 0;
    const sm_target *target = NULL;
    size_t memory = 0;
    TRY(cuda_check(cu.cuDeviceGet(&gpu, index), "finding the device"));
    TRY(choose_target(gpu, &target));
    TRY(cuda_check(cu.cuDeviceGetName(info->name, sizeof info->name, gpu), "naming the device"));
    TRY(cuda_check(cu.cuDeviceTotalMem(&memory, gpu), "sizing the device"));
    (void)snprintf(info->target, sizeof info->target, "%s", target->name);
    (void)snprintf(info->driver, sizeof info->driver, "CUDA %d.%d%s%s", cu.version / 1000,
                   cu.version % 1000 / 10, cu.build[0] ? ", build " : "", cu.build);
    info->kind = attribute(gpu, CU_DEVICE_ATTRIBUTE_INTEGRATED) ? ANYBLAS_DEVICE_INTEGRATED_GPU
                                                                : ANYBLAS_DEVICE_DISCRETE_GPU;
    info->computeUnits = attribute(gpu, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
    info->memoryBytes = memory;
    info->cacheBytes = (uint64_t)attribute(gpu, CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE);
    return ANYBLAS_STATUS_SUCCESS;
}

/* A part of a GPU may lack the groups of units that larger clusters need. */
static void limit_clusters(device_caps *caps)
{
    caps->max_cluster = MIN(caps->max_cluster, 2);
}

/* The target decides which instructions are used; the card decides the rest. */
static anyblasStatus_t measure_caps(CUdevice gpu, const char *target, device_caps *caps)
{
    device_caps card;
    TRY(caps_for_target(sm_target_for(sm_version(gpu), INT_MAX)->name, &card));
    TRY(caps_for_target(target, caps));
    caps->unit_fma_lanes = card.unit_fma_lanes;
    caps->unit_f64_lanes = card.unit_f64_lanes;
    caps->unit_f64_matrix_lanes = card.unit_f64_matrix_lanes;
    caps->unit_half_lanes = card.unit_half_lanes;
    caps->limits.max_shared_bytes =
        MIN(caps->limits.max_shared_bytes,
            attribute(gpu, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN));
    caps->limits.features &= ~features_beyond_ptx(newest_ptx_version());
    if (cu.version < FIRST_DRIVER_WITH_CAPTURED_OVERLAP)
        caps->limits.features &= ~(unsigned)IR_LAUNCH_OVERLAP;
    caps->units = attribute(gpu, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
    /* The smallest whole Hopper is the H20. One with fewer units is a share, by MIG or MPS. */
    enum { H20_UNITS = 78 };
    if (caps->units < H20_UNITS)
        limit_clusters(caps);
    caps->unit_threads = attribute(gpu, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR);
    caps->unit_blocks = attribute(gpu, CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR);
    caps->unit_shared_bytes =
        attribute(gpu, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR);

    const double clock_khz = attribute(gpu, CU_DEVICE_ATTRIBUTE_CLOCK_RATE);
    const double memory_khz = attribute(gpu, CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE);
    const double bus_bytes = attribute(gpu, CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH) / 8.0;
    const double transfers_per_clock = 2;
    const double attainable = 0.9;
    if (clock_khz > 0)
        caps->clock_ghz = clock_khz / 1e6;
    if (memory_khz * bus_bytes > 0)
        caps->memory_gb_per_s = attainable * transfers_per_clock * bus_bytes * memory_khz / 1e6;
    return ANYBLAS_STATUS_SUCCESS;
}

static device *find(CUdevice gpu, int units)
{
    for (cuda_device *dev = opened_devices; dev; dev = dev->next)
        if (dev->gpu == gpu && dev->base.caps.units == units)
            return &dev->base;
    return NULL;
}

static anyblasStatus_t add(const cuda_device *model, device **added)
{
    cuda_device *dev = malloc(sizeof *dev);
    if (!dev)
        return FAIL_OUT_OF_MEMORY();
    *dev = *model;
    dev->next = opened_devices;
    opened_devices = dev;
    *added = &dev->base;
    return ANYBLAS_STATUS_SUCCESS;
}

static anyblasStatus_t add_whole(CUdevice gpu, const anyblasDeviceInfo_t *info, device **added)
{
    cuda_device model = {.base = {.backend = &cuda_backend, .info = *info},
                         .gpu = gpu,
                         .sm = sm_version(gpu),
                         .max_pitch = (size_t)attribute(gpu, CU_DEVICE_ATTRIBUTE_MAX_PITCH)};
    TRY(measure_caps(gpu, info->target, &model.base.caps));
    if (attribute(gpu, CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED))
        TRY(cuda_create_pool(&model));
    model.base.caps.lacks_scratch_pool = !model.pool;
    return add(&model, added);
}

static anyblasStatus_t add_narrowed(const cuda_device *whole, int units, device **added)
{
    cuda_device model = {whole->base, whole->gpu, whole->sm, whole->pool,
                         .max_pitch = whole->max_pitch};
    model.base.caps.units = units;
    limit_clusters(&model.base.caps);
    return add(&model, added);
}

static anyblasStatus_t check_asked_target(const anyblasDeviceInfo_t *info)
{
    const char *asked = getenv("ANYBLAS_TARGET");
    if (!asked || !asked[0] || sm_target_named(asked) == sm_target_named(info->target))
        return ANYBLAS_STATUS_SUCCESS;
    return FAIL(ANYBLAS_STATUS_ARCH_MISMATCH,
                "ANYBLAS_TARGET is \"%.32s\", but %s runs only %s and older sm_ targets", asked,
                info->name, info->target);
}

anyblasStatus_t cuda_open(int index, const anyblasDeviceInfo_t *info, device **opened)
{
    TRY(check_asked_target(info));
    CUdevice gpu = 0;
    TRY(cuda_check(cu.cuDeviceGet(&gpu, index), "finding the device"));
    pthread_mutex_lock(&opened_lock);
    *opened = find(gpu, info->computeUnits);
    const anyblasStatus_t status = *opened ? ANYBLAS_STATUS_SUCCESS : add_whole(gpu, info, opened);
    pthread_mutex_unlock(&opened_lock);
    return status;
}

anyblasStatus_t cuda_narrow(device *dev, int units, device **narrowed)
{
    const cuda_device *whole = cuda_device_of(dev);
    pthread_mutex_lock(&opened_lock);
    *narrowed = find(whole->gpu, units);
    const anyblasStatus_t status =
        *narrowed ? ANYBLAS_STATUS_SUCCESS : add_narrowed(whole, units, narrowed);
    pthread_mutex_unlock(&opened_lock);
    return status;
}
