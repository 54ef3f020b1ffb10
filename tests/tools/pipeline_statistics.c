#include "tests/tools/pipeline_statistics.h"

#include "backends/vulkan/device/device.h"
#include "base/numeric.h"
#include "blas/runtime/handle.h"
#include "tests/support/memory.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_EXTENSIONS = 32, MAX_STATISTICS = 64, MAX_REPRESENTATIONS = 8 };

typedef enum { FIGURE, SPILLS, SCRATCH } meaning;

/* Drivers name their statistics as they please. */
static const struct {
    const char *name, *label;
    meaning meaning;
} known_statistics[] = {
    /* RADV */
    {"VGPRs", "vgprs", FIGURE},
    {"SGPRs", "sgprs", FIGURE},
    {"Spilled VGPRs", "spilled-vgprs", SPILLS},
    {"Spilled SGPRs", "spilled-sgprs", SPILLS},
    {"Scratch size", "scratch", SCRATCH},
    {"Subgroups per SIMD", "waves", FIGURE},
    {"LDS size", "shared", FIGURE},
    {"Instructions", "instructions", FIGURE},
    {"Inverse Throughput", "cycles", FIGURE},
    /* ANV */
    {"Max live registers", "registers", FIGURE},
    {"Spill Count", "spills", SPILLS},
    {"Fill Count", "fills", SPILLS},
    {"Scratch Memory Size", "scratch", SCRATCH},
    {"Workgroup Memory Size", "shared", FIGURE},
    {"Instruction Count", "instructions", FIGURE},
    {"Cycle Count", "cycles", FIGURE},
};

static struct {
    PFN_vkCreateDevice CreateDevice;
    PFN_vkCreateComputePipelines CreateComputePipelines;
    PFN_vkGetPipelineExecutablePropertiesKHR GetProperties;
    PFN_vkGetPipelineExecutableStatisticsKHR GetStatistics;
    PFN_vkGetPipelineExecutableInternalRepresentationsKHR GetRepresentations;
} driver;

static bool wants_assembly;
static pipeline_report last_report;

/* Reading a pipeline. A query that fails adds nothing, so the report then counts no spills. */

static void read_lanes(VkDevice owner, VkPipeline pipeline, pipeline_report *report)
{
    const VkPipelineInfoKHR info = {VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, .pipeline = pipeline};
    VkPipelineExecutablePropertiesKHR properties = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_PROPERTIES_KHR};
    uint32_t count = 1;
    if (driver.GetProperties(owner, &info, &count, &properties) == VK_SUCCESS)
        buffer_printf(&report->figures, "lanes=%" PRIu32, properties.subgroupSize);
}

static void add_statistic(pipeline_report *report, int row, uint64_t value)
{
    const meaning means = known_statistics[row].meaning;
    buffer_printf(&report->figures, " %s=%" PRIu64, known_statistics[row].label, value);
    report->counts_spills |= means == SPILLS;
    report->counts_scratch |= means == SCRATCH;
    report->spills |= means != FIGURE && value > 0;
}

static void read_statistics(VkDevice owner, const VkPipelineExecutableInfoKHR *executable,
                            pipeline_report *report)
{
    VkPipelineExecutableStatisticKHR all[MAX_STATISTICS] = {0};
    uint32_t count = MAX_STATISTICS;
    for (uint32_t i = 0; i < count; i++)
        all[i].sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR;
    if (driver.GetStatistics(owner, executable, &count, all) != VK_SUCCESS)
        return;
    for (int row = 0; row < COUNT_OF(known_statistics); row++)
        for (uint32_t i = 0; i < count; i++)
            if (strcmp(all[i].name, known_statistics[row].name) == 0)
                add_statistic(report, row, all[i].value.u64);
}

/* Representations come in the order of compilation. Those with no `pData` only give their size. */
static void read_assembly(VkDevice owner, const VkPipelineExecutableInfoKHR *executable,
                          pipeline_report *report)
{
    VkPipelineExecutableInternalRepresentationKHR all[MAX_REPRESENTATIONS] = {0};
    uint32_t count = MAX_REPRESENTATIONS;
    for (uint32_t i = 0; i < count; i++)
        all[i].sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INTERNAL_REPRESENTATION_KHR;
    if (driver.GetRepresentations(owner, executable, &count, all) != VK_SUCCESS || count == 0)
        return;
    char *text = host_array((int64_t)all[count - 1].dataSize + 1, 1);
    all[count - 1].pData = text;
    if (driver.GetRepresentations(owner, executable, &count, all) == VK_SUCCESS)
        buffer_printf(&report->assembly, "%s", text);
    free(text);
}

static pipeline_report read_pipeline(VkDevice owner, VkPipeline pipeline)
{
    const VkPipelineExecutableInfoKHR executable = {VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR,
                                                    .pipeline = pipeline};
    pipeline_report report = {0};
    read_lanes(owner, pipeline, &report);
    read_statistics(owner, &executable, &report);
    if (wants_assembly)
        read_assembly(owner, &executable, &report);
    return report;
}

pipeline_report take_pipeline_report(void)
{
    const pipeline_report report = last_report;
    last_report = (pipeline_report){0};
    return report;
}

/* The replaced functions */

static void *writable(const void *pointer)
{
    return (void *)(uintptr_t)pointer;
}

static VkResult create_device(VkPhysicalDevice adapter, const VkDeviceCreateInfo *given,
                              const VkAllocationCallbacks *hooks, VkDevice *created)
{
    const char *extensions[MAX_EXTENSIONS] = {VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME};
    if (given->enabledExtensionCount >= MAX_EXTENSIONS)
        return VK_ERROR_TOO_MANY_OBJECTS;
    for (uint32_t i = 0; i < given->enabledExtensionCount; i++)
        extensions[i + 1] = given->ppEnabledExtensionNames[i];
    const VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR feature = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR,
        .pNext = writable(given->pNext),
        .pipelineExecutableInfo = VK_TRUE,
    };
    VkDeviceCreateInfo info = *given;
    info.pNext = &feature;
    info.enabledExtensionCount++;
    info.ppEnabledExtensionNames = extensions;
    return driver.CreateDevice(adapter, &info, hooks, created);
}

static VkResult create_pipelines(VkDevice owner, VkPipelineCache cache, uint32_t count,
                                 const VkComputePipelineCreateInfo *given,
                                 const VkAllocationCallbacks *hooks, VkPipeline *created)
{
    if (count != 1)
        return VK_ERROR_TOO_MANY_OBJECTS;
    VkComputePipelineCreateInfo info = *given;
    info.flags |= VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR;
    if (wants_assembly)
        info.flags |= VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR;
    const VkResult result = driver.CreateComputePipelines(owner, cache, 1, &info, hooks, created);
    if (result == VK_SUCCESS)
        last_report = read_pipeline(owner, *created);
    return result;
}

static void watch_pipelines(PFN_vkGetDeviceProcAddr find, vulkan_context *vk)
{
#define FIND(name) (PFN_##name) find(vk->handle, #name)
    driver.GetProperties = FIND(vkGetPipelineExecutablePropertiesKHR);
    driver.GetStatistics = FIND(vkGetPipelineExecutableStatisticsKHR);
    driver.GetRepresentations = FIND(vkGetPipelineExecutableInternalRepresentationsKHR);
    driver.CreateComputePipelines = vk->api.CreateComputePipelines;
    vk->api.CreateComputePipelines = create_pipelines;
}

anyblasStatus_t open_reporting_handle(bool with_assembly, anyblasHandle_t *handle)
{
    wants_assembly = with_assembly;
    /* The back end loads its compiler before any driver, and so must this. */
    int device_count = 0;
    const vulkan_instance *instance = NULL;
    TRY(vulkan_backend.count_devices(&device_count));
    TRY(vulkan_get_instance(&instance));
    driver.CreateDevice = instance->api.CreateDevice;
    vulkan_instance_api *table = writable(&instance->api);
    table->CreateDevice = create_device;

    setenv("ANYBLAS_DEVICE", "vulkan", 0);
    TRY(anyblasCreate(handle));
    if ((*handle)->dev->backend != &vulkan_backend)
        return FAIL(ANYBLAS_STATUS_INVALID_VALUE, "ANYBLAS_DEVICE must name a Vulkan device");
    watch_pipelines(instance->api.GetDeviceProcAddr, &as_vulkan((*handle)->dev)->context);
    return ANYBLAS_STATUS_SUCCESS;
}
