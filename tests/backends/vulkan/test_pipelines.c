/* What the driver is told when a kernel is loaded, and what is kept of its work. lavapipe's caches
 * hold only a header, so the cache's data here is the test's own. */
#include "dispatch/dispatcher.h"
#include "tests/backends/vulkan/watched_device.h"

#include <stdlib.h>

static const char machine_code[] = "what the driver compiled";

static struct {
    int pipelines;
    int warm_pipelines; /* made from a cache that started with `machine_code` */
    VkPipelineCache warm_cache;
    uint32_t lanes;
    VkPipelineShaderStageCreateFlags flags;
} seen;

static vulkan_device_api watched;

static VkResult create_cache(VkDevice owner, const VkPipelineCacheCreateInfo *info,
                             const VkAllocationCallbacks *hooks, VkPipelineCache *created)
{
    if (info->initialDataSize > 0) {
        cr_assert_eq(info->initialDataSize, sizeof machine_code);
        cr_assert_arr_eq(info->pInitialData, machine_code, sizeof machine_code);
    }
    const VkPipelineCacheCreateInfo empty = {.sType = info->sType};
    const VkResult result = watched.CreatePipelineCache(owner, &empty, hooks, created);
    seen.warm_cache = info->initialDataSize > 0 ? *created : VK_NULL_HANDLE;
    return result;
}

static VkResult get_cache_data(VkDevice owner, VkPipelineCache cache, size_t *bytes, void *data)
{
    (void)owner, (void)cache;
    *bytes = sizeof machine_code;
    if (data)
        memcpy(data, machine_code, sizeof machine_code);
    return VK_SUCCESS;
}

/* The real driver is not asked for a subgroup size, which it may not have. */
static VkResult create_pipeline(VkDevice owner, VkPipelineCache cache, uint32_t count,
                                const VkComputePipelineCreateInfo *info,
                                const VkAllocationCallbacks *hooks, VkPipeline *created)
{
    const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo *size = info->stage.pNext;
    seen.pipelines++;
    seen.warm_pipelines += cache && cache == seen.warm_cache;
    seen.lanes = size ? size->requiredSubgroupSize : 0;
    seen.flags = info->stage.flags;
    VkComputePipelineCreateInfo plain = *info;
    plain.stage.pNext = NULL;
    plain.stage.flags = 0;
    return watched.CreateComputePipelines(owner, cache, count, &plain, hooks, created);
}

static void watch_pipelines(void)
{
    setenv("ANYBLAS_CACHE_DIR", scratch_folder().text, 1);
    open_watched_device();
    watched = vulkan->context.api;
    vulkan->context.api.CreatePipelineCache = create_cache;
    vulkan->context.api.GetPipelineCacheData = get_cache_data;
    vulkan->context.api.CreateComputePipelines = create_pipeline;
}

TestSuite(vulkan_pipelines, .init = watch_pipelines, .fini = close_watched_device);

static buffer copy_of(const buffer *original)
{
    buffer copy = {0};
    buffer_append(&copy, original->data, original->size);
    return copy;
}

static anyblasStatus_t load_and_unload(buffer *binary)
{
    device_kernel *kernel = NULL;
    TRY(api->load(dev, &(ir_kernel){.signature = signature}, binary, &kernel));
    api->unload(dev, kernel);
    return ANYBLAS_STATUS_SUCCESS;
}

static void expect_request(int lanes, unsigned features, uint32_t want_lanes, bool want_full)
{
    signature.subgroup_lanes = lanes;
    signature.features = features;
    REQUIRE(load_and_unload(&spirv));
    cr_expect_eq(seen.lanes, want_lanes);
    cr_expect_eq(seen.flags,
                 want_full ? VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT : 0);
}

Test(vulkan_pipelines, subgroups_are_pinned_where_the_kernel_asks_and_the_device_can)
{
    vulkan->context.adapter.pins_subgroups = true;
    expect_request(16, IR_FULL_SUBGROUPS, 16, true);
    expect_request(32, IR_PORTABLE, 32, false);
    expect_request(0, IR_FULL_SUBGROUPS, 0, false);
    vulkan->context.adapter.pins_subgroups = false;
    expect_request(32, IR_FULL_SUBGROUPS, 0, false);
}

/* Multiplies with no kernel in memory, as a new process would. */
static void start_and_multiply(void)
{
    REQUIRE(anyblasCreateOnDevice(&handle, dev->info.id));
    dispatcher *attached = NULL;
    REQUIRE(dispatcher_attach(dev, &attached));
    kernel_cache *kernels = &attached->kernels;
    for (int i = 0; i < KERNEL_CACHE_BUCKETS; i++) {
        for (cached_kernel *old = NULL; (old = kernels->buckets[i]); kernels->count--) {
            kernels->buckets[i] = old->next;
            api->unload(dev, old->kernel);
            free(old);
        }
    }
    seen.pipelines = seen.warm_pipelines = 0;
    expect_gemm(&(gemm_case){.m = 16, .n = 16, .k = 16, .alpha = 1});
    cr_expect_eq(seen.pipelines, kernels->count, "each pipeline should be made once");
    cr_expect_gt(seen.pipelines, 0);
    dispatcher_detach(attached);
    close_handle();
}

static void expect_cold_start_and_then_warm(void)
{
    start_and_multiply();
    cr_expect_eq(seen.warm_pipelines, 0);
    start_and_multiply();
    cr_expect_eq(seen.warm_pipelines, seen.pipelines);
}

Test(vulkan_pipelines, a_warm_start_hands_the_driver_its_own_code_and_no_other_drivers)
{
    VkPhysicalDeviceProperties *core = &vulkan->context.adapter.core;
    expect_cold_start_and_then_warm();
    core->pipelineCacheUUID[VK_UUID_SIZE - 1]++;
    expect_cold_start_and_then_warm();
    core->driverVersion++;
    expect_cold_start_and_then_warm();
    core->deviceID++;
    expect_cold_start_and_then_warm();
}

Test(vulkan_pipelines, the_real_driver_takes_back_the_data_that_it_gave)
{
    vulkan->context.api = watched;
    buffer binary = copy_of(&spirv);
    REQUIRE(load_and_unload(&binary));
    cr_assert_gt(binary.size, spirv.size);
    api->unload(dev, increment);
    REQUIRE(api->load(dev, &(ir_kernel){.signature = signature}, &binary, &increment));
    const device_address counters = new_counters();
    REQUIRE(launch_increment(NULL, counters, counters));
    expect_counters(NULL, counters, 1);
    buffer_free(&binary);
}

/* create_cache checks what does reach it. */
Test(vulkan_pipelines, damaged_code_never_reaches_the_driver)
{
    buffer whole = copy_of(&spirv);
    REQUIRE(load_and_unload(&whole));
    cr_assert_gt(whole.size, spirv.size + sizeof machine_code);
    for (size_t at = spirv.size; at < whole.size; at++) {
        buffer damaged = copy_of(&whole);
        damaged.data[at] ^= 1;
        if (load_and_unload(&damaged) == ANYBLAS_STATUS_SUCCESS)
            cr_expect_arr_eq(damaged.data, whole.data, whole.size, "byte %zu was not mended", at);
        else
            cr_expect_geq(at, spirv.size + sizeof machine_code, "byte %zu was not ignored", at);
        buffer_free(&damaged);
    }
    cr_expect_eq(seen.warm_pipelines, 0);
    buffer_free(&whole);
}

Test(vulkan_pipelines, a_kernel_loads_even_if_its_code_cannot_be_saved)
{
    enum { CALLS_TO_BUILD = 3 }; /* the cache, the module and the pipeline */
    vulkan->context.api = watched;
    for (int call = CALLS_TO_BUILD + 1; call <= CALLS_TO_BUILD + 2; call++) {
        buffer binary = copy_of(&spirv);
        fail_call(call, VK_ERROR_OUT_OF_HOST_MEMORY);
        REQUIRE(load_and_unload(&binary));
        cr_expect_str_eq(failed_function, "GetPipelineCacheData");
        cr_expect_eq(binary.size, spirv.size);
        buffer_free(&binary);
    }
    cr_expect_eq(live_others, 0);
}
