/* Kernels as compute pipelines. */
#include "backends/vulkan/device/device.h"

#include "backends/vulkan/shader/binary.h"
#include "backends/vulkan/shader/spirv.h"
#include "ptx/emit/glsl/declarations.h"

#include <stdlib.h>

anyblasStatus_t vulkan_create_layout(const vulkan_context *vk, VkDescriptorSetLayout set,
                                     VkPipelineLayout *layout)
{
    const VkPushConstantRange arguments = {VK_SHADER_STAGE_COMPUTE_BIT, 0, GLSL_PUSHED_BYTES};
    const VkPipelineLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                             .setLayoutCount = set != VK_NULL_HANDLE,
                                             .pSetLayouts = &set,
                                             .pushConstantRangeCount = 1,
                                             .pPushConstantRanges = &arguments};
    VkPipelineLayout created = VK_NULL_HANDLE;
    TRY_VULKAN(vk->api.CreatePipelineLayout(vk->handle, &info, NULL, &created),
               "make a pipeline layout");
    *layout = created;
    return ANYBLAS_STATUS_SUCCESS;
}

anyblasStatus_t vulkan_create_descriptor_pool(const vulkan_context *vk, uint32_t sets,
                                              uint32_t buffers, VkDescriptorPool *pool)
{
    const VkDescriptorPoolSize size = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, sets * buffers};
    const VkDescriptorPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                             .maxSets = sets,
                                             .poolSizeCount = 1,
                                             .pPoolSizes = &size};
    VkDescriptorPool created = VK_NULL_HANDLE;
    TRY_VULKAN(vk->api.CreateDescriptorPool(vk->handle, &info, NULL, &created),
               "make a descriptor pool");
    *pool = created;
    return ANYBLAS_STATUS_SUCCESS;
}

static anyblasStatus_t create_module(const vulkan_context *vk, const pipeline_recipe *recipe,
                                     VkShaderModule *module)
{
    if (!spirv_is_whole(recipe->spirv, recipe->spirv_bytes))
        return FAIL(ANYBLAS_STATUS_INVALID_VALUE, "a kernel's binary is not a SPIR-V module");
    const VkShaderModuleCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                           .codeSize = recipe->spirv_bytes,
                                           .pCode = recipe->spirv};
    return vulkan_check(vk->api.CreateShaderModule(vk->handle, &info, NULL, module),
                        "load a kernel");
}

static anyblasStatus_t build_pipeline(const vulkan_context *vk, const pipeline_recipe *recipe,
                                      VkPipeline *pipeline)
{
    const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo lanes = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
        .requiredSubgroupSize = (uint32_t)recipe->subgroup_lanes,
    };
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .pName = recipe->entry},
        .layout = recipe->layout,
    };
    if (recipe->subgroup_lanes > 0 && vk->adapter.pins_subgroups) {
        info.stage.pNext = &lanes;
        if (recipe->needs_full_subgroups)
            info.stage.flags = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
    }
    TRY(create_module(vk, recipe, &info.stage.module));
    const VkResult result =
        vk->api.CreateComputePipelines(vk->handle, recipe->cache, 1, &info, NULL, pipeline);
    vk->api.DestroyShaderModule(vk->handle, info.stage.module, NULL);
    return vulkan_check(result, "build a kernel's pipeline");
}

anyblasStatus_t vulkan_create_pipeline(const vulkan_context *vk, const pipeline_recipe *recipe,
                                       vulkan_pipeline *pipeline)
{
    VkPipeline built = VK_NULL_HANDLE;
    pipeline->spirv_bytes = recipe->spirv_bytes;
    TRY(compiler_enter(compiler_room(recipe->spirv_bytes)));
    const anyblasStatus_t status = build_pipeline(vk, recipe, &built);
    compiler_leave();
    if (status == ANYBLAS_STATUS_SUCCESS)
        pipeline->handle = built;
    return status;
}

static void destroy_pipeline(vulkan_device *vulkan, const vulkan_pipeline *pipeline)
{
    if (!pipeline->handle)
        return;
    (void)queue_wait(&vulkan->queue, pipeline->last_batch);
    /* A process that is exiting can do without the memory. */
    if (compiler_enter(0) != ANYBLAS_STATUS_SUCCESS)
        return;
    vulkan->context.api.DestroyPipeline(vulkan->context.handle, pipeline->handle, NULL);
    /* The first batch has it freed, and the second shows that that is done. */
    for (int i = 0; i < 2 && compiles_late(vulkan); i++)
        (void)queue_run_empty_batch(&vulkan->queue);
    compiler_leave();
}

static void destroy_objects(vulkan_device *vulkan, const vulkan_pipeline *pipeline)
{
    const vulkan_context *vk = &vulkan->context;
    if (driver_enter() != ANYBLAS_STATUS_SUCCESS)
        return;
    destroy_pipeline(vulkan, pipeline);
    vk->api.DestroyDescriptorPool(vk->handle, pipeline->pool, NULL);
    vk->api.DestroyPipelineLayout(vk->handle, pipeline->layout, NULL);
    vk->api.DestroyDescriptorSetLayout(vk->handle, pipeline->set_layout, NULL);
    driver_leave();
}

void *vulkan_new_kernel(vulkan_device *vulkan, size_t bytes)
{
    vulkan_pipeline *pipeline = calloc(1, bytes);
    if (!pipeline || registry_add(&vulkan->pipelines, (uintptr_t)pipeline, 1, pipeline) !=
                         ANYBLAS_STATUS_SUCCESS) {
        free(pipeline);
        return NULL;
    }
    pipeline->holders = 1;
    vulkan->holders++;
    return pipeline;
}

void vulkan_release_pipeline(vulkan_device *vulkan, vulkan_pipeline *pipeline)
{
    if (--pipeline->holders > 0)
        return;
    pthread_mutex_lock(&vulkan->unloading);
    if (registry_remove(&vulkan->pipelines, (uintptr_t)pipeline))
        destroy_objects(vulkan, pipeline);
    pthread_mutex_unlock(&vulkan->unloading);
    free(pipeline);
    vulkan_release_device(vulkan);
}

/* Their holders still have them to free. */
void vulkan_destroy_pipelines(vulkan_device *vulkan)
{
    pthread_mutex_lock(&vulkan->unloading);
    for (const vulkan_pipeline *each; (each = registry_remove_any(&vulkan->pipelines));)
        destroy_objects(vulkan, each);
    pthread_mutex_unlock(&vulkan->unloading);
}

static anyblasStatus_t create_cache(const vulkan_context *vk, const binary_parts *parts,
                                    VkPipelineCache *cache)
{
    const VkPipelineCacheCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO,
                                            .initialDataSize = parts->pipeline_bytes,
                                            .pInitialData = parts->pipeline};
    return vulkan_check(vk->api.CreatePipelineCache(vk->handle, &info, NULL, cache),
                        "make a pipeline cache");
}

/* If this fails, the next process merely compiles again. */
static void save_cache(const vulkan_context *vk, VkPipelineCache cache, buffer *binary)
{
    size_t bytes = 0;
    if (vk->api.GetPipelineCacheData(vk->handle, cache, &bytes, NULL) != VK_SUCCESS || bytes == 0)
        return;
    void *data = calloc(1, bytes);
    if (data && vk->api.GetPipelineCacheData(vk->handle, cache, &bytes, data) == VK_SUCCESS)
        binary_set_pipeline(&vk->adapter, binary, data, bytes);
    free(data);
}

/* Each kernel has a cache of its own, so that its binary holds no other kernel's code. */
static anyblasStatus_t create_cached_pipeline(const vulkan_device *vulkan, buffer *binary,
                                              vulkan_kernel *kernel)
{
    const vulkan_context *vk = &vulkan->context;
    const binary_parts parts = binary_split(&vk->adapter, binary);
    VkPipelineCache cache = VK_NULL_HANDLE;
    TRY(create_cache(vk, &parts, &cache));
    const ir_signature *signature = &kernel->signature;
    const pipeline_recipe recipe = {parts.spirv,
                                    parts.spirv_bytes,
                                    "main",
                                    vulkan->layout,
                                    cache,
                                    signature->subgroup_lanes,
                                    signature->features & IR_FULL_SUBGROUPS};
    const anyblasStatus_t status = vulkan_create_pipeline(vk, &recipe, &kernel->pipeline);
    if (status == ANYBLAS_STATUS_SUCCESS && !parts.pipeline)
        save_cache(vk, cache, binary);
    vk->api.DestroyPipelineCache(vk->handle, cache, NULL);
    return status;
}

anyblasStatus_t vulkan_load(device *dev, const ir_kernel *program, buffer *binary,
                            device_kernel **kernel)
{
    const vulkan_adapter *adapter = &as_vulkan(dev)->context.adapter;
    if (glsl_needs_shuffles(program) &&
        !(adapter->core_1_1.subgroupSupportedOperations & VK_SUBGROUP_FEATURE_SHUFFLE_BIT))
        return FAIL(ANYBLAS_STATUS_NOT_SUPPORTED, "%s lacks the subgroup shuffles of kernel %s",
                    adapter->core.deviceName, program->signature.name);
    vulkan_kernel *loaded = vulkan_new_kernel(as_vulkan(dev), sizeof *loaded);
    if (!loaded)
        return FAIL_OUT_OF_MEMORY();
    loaded->signature = program->signature;
    const anyblasStatus_t status = create_cached_pipeline(as_vulkan(dev), binary, loaded);
    if (status == ANYBLAS_STATUS_SUCCESS)
        *kernel = (device_kernel *)loaded;
    else
        vulkan_release_pipeline(as_vulkan(dev), &loaded->pipeline);
    return status;
}

void vulkan_unload(device *dev, device_kernel *kernel)
{
    vulkan_release_pipeline(as_vulkan(dev), &((vulkan_kernel *)kernel)->pipeline);
}
