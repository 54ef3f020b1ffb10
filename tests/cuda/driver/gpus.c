/* The machine: its driver's version and its GPUs. */
#include "tests/cuda/driver/objects.h"

#include <stdio.h>
#include <stdlib.h>

static const size_t memory_bytes = (size_t)16 << 30;

pretend_state state = {.version = 13000, .failing_copy = -1};

pretend_state *pretend_driver(void)
{
    return &state;
}

__attribute__((constructor)) static void read_environment(void)
{
    for (int i = 0; i < PRETEND_MAX_GPUS; i++)
        state.gpus[i] = (pretend_gpu){.sm = 90, .units = 132, .free_bytes = memory_bytes};
    char *list = getenv("PRETEND_CUDA_GPUS");
    for (; list && *list && state.gpu_count < PRETEND_MAX_GPUS; list += *list == ',')
        state.gpus[state.gpu_count++].sm = (int)strtol(list, &list, 10);
    state.gpu_count += !list;
    const char *version = getenv("PRETEND_CUDA_VERSION");
    if (version)
        state.version = (int)strtol(version, NULL, 10);
}

CUresult cuInit(unsigned flags)
{
    (void)flags;
    return state.gpu_count > 0 ? CUDA_SUCCESS : CUDA_ERROR_NO_DEVICE;
}

CUresult cuDriverGetVersion(int *version)
{
    *version = state.version;
    return CUDA_SUCCESS;
}

CUresult cuGetErrorString(CUresult error, const char **text)
{
    *text = error == CUDA_ERROR_OUT_OF_MEMORY ? "out of memory" : "refused";
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int *count)
{
    *count = state.gpu_count;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice *gpu, int index)
{
    *gpu = index;
    return index >= 0 && index < state.gpu_count ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
}

CUresult cuDeviceGetName(char *name, int bytes, CUdevice gpu)
{
    snprintf(name, (size_t)bytes, "Pretend GPU %d", state.gpus[gpu].sm);
    return CUDA_SUCCESS;
}

CUresult cuDeviceTotalMem(size_t *bytes, CUdevice gpu)
{
    (void)gpu;
    *bytes = memory_bytes;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute which, CUdevice gpu)
{
    const int sm = state.gpus[gpu].sm;
    const int shared_kib = sm < 80 ? 64 : sm == 80 ? 163 : sm >= 90 && sm < 120 ? 227 : 99;
    const int values[CU_DEVICE_ATTRIBUTE_MAX] = {
        [CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR] = sm / 10,
        [CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR] = sm % 10,
        [CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT] = state.gpus[gpu].units,
        [CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN] = shared_kib << 10,
        [CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR] = (shared_kib + (sm >= 80))
                                                                     << 10,
        [CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR] = 2048,
        [CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR] = 32,
        [CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE] = 50 << 20,
        [CU_DEVICE_ATTRIBUTE_MAX_PITCH] = PRETEND_MAX_PITCH,
        [CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED] = !state.lacks_pools,
    };
    *value = values[which];
    return CUDA_SUCCESS;
}
