/* Makes and destroys kernels from source. */
#include "backends/vulkan/shader/source.h"

#include "backends/vulkan/shader/compiler.h"
#include "backends/vulkan/shader/loop_watch.h"
#include "backends/vulkan/shader/reflection.h"
#include "base/comments.h"
#include "base/numeric.h"
#include "ptx/emit/glsl/declarations.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Returns the end of the #version line, or NULL if that does not come first or is too old for a
 * compute shader. Given such a source, glslang would print all its built-in functions. */
static const char *skip_version(const char *glsl)
{
    const char *at = skip_spaces_and_comments(glsl);
    if (*at != '#')
        return NULL;
    at = skip_spaces_and_comments(at + 1);
    if (strncmp(at, "version", strlen("version")) != 0)
        return NULL;
    char *profile = NULL;
    const long version = strtol(at + strlen("version"), &profile, 10);
    const bool is_embedded = strncmp(skip_spaces_and_comments(profile), "es", 2) == 0;
    return version >= (is_embedded ? 310 : 420) ? at + strcspn(at, "\n") : NULL;
}

/* GLSL starts at main, so another entry point is called from one, and the source's is renamed. */
static void add_main(const char *glsl, const char *body, const char *entry, buffer *text)
{
    int lines = 1;
    for (const char *c = glsl; c < body; c++)
        lines += *c == '\n';
    buffer_append(text, glsl, (size_t)(body - glsl));
    buffer_printf(text, "\n#define main anyblas_other_main\n#line %d%s", lines + 1, body);
    buffer_printf(text, "\n#undef main\nvoid main() { %s(); }\n", entry);
}

static anyblasStatus_t compile_glsl(const vulkan_adapter *adapter, const kernel_source *source,
                                    buffer *module)
{
    const char *glsl = source->code.data, *body = skip_version(glsl);
    if (!body)
        return FAIL(ANYBLAS_STATUS_INVALID_VALUE,
                    "the GLSL must start with a #version that has compute shaders, such as 450");
    buffer text = {0};
    if (strcmp(source->entry, "main") == 0)
        buffer_append(&text, glsl, strlen(glsl));
    else
        add_main(glsl, body, source->entry, &text);
    const anyblasStatus_t status =
        text.failed ? FAIL_OUT_OF_MEMORY() : vulkan_compile(adapter, &text, module);
    buffer_free(&text);
    return status == ANYBLAS_STATUS_INTERNAL_ERROR ? ANYBLAS_STATUS_INVALID_VALUE : status;
}

static anyblasStatus_t check_block(const VkPhysicalDeviceLimits *limits,
                                   const kernel_source *source, const shader_needs *needs)
{
    const uint32_t *block = needs->block;
    const bool is_given = source->block[0] || source->block[1] || source->block[2];
    for (int axis = 0; axis < 3; axis++) {
        if (is_given && (uint32_t)MAX(source->block[axis], 1) != block[axis])
            return FAIL(ANYBLAS_STATUS_INVALID_VALUE, "blockSize is not the shader's %u x %u x %u",
                        block[0], block[1], block[2]);
        if (block[axis] < 1 || block[axis] > limits->maxComputeWorkGroupSize[axis] ||
            (double)block[0] * block[1] * block[2] > limits->maxComputeWorkGroupInvocations)
            return FAIL(
                ANYBLAS_STATUS_NOT_SUPPORTED,
                "a block of %u x %u x %u is past the device's limit of %u threads, or %u along %c",
                block[0], block[1], block[2], limits->maxComputeWorkGroupInvocations,
                limits->maxComputeWorkGroupSize[axis], 'x' + axis);
    }
    if (needs->shared_bytes > limits->maxComputeSharedMemorySize)
        return FAIL(ANYBLAS_STATUS_NOT_SUPPORTED,
                    "it shares %" PRIu64 " bytes, past the device's limit of %u",
                    needs->shared_bytes, limits->maxComputeSharedMemorySize);
    if (source->shared_bytes != 0)
        return FAIL(ANYBLAS_STATUS_INVALID_VALUE, "sharedBytes is for PTX, and must be 0");
    return ANYBLAS_STATUS_SUCCESS;
}

static anyblasStatus_t check_scalars(const kernel_interface *interface, const shader_needs *needs)
{
    uint8_t declared[GLSL_PUSHED_BYTES] = {0};
    for (int i = 0, used = 0; i < interface->parameter_count; i++) {
        const int bytes = interface->parameters[i].bytes;
        if (interface->parameters[i].is_buffer)
            continue;
        declared[ROUND_UP(used, bytes)] = (uint8_t)bytes;
        used = ROUND_UP(used, bytes) + bytes;
    }
    for (int offset = 0; offset < GLSL_PUSHED_BYTES; offset++)
        if (needs->pushed_members[offset] && needs->pushed_members[offset] != declared[offset])
            return FAIL(ANYBLAS_STATUS_INVALID_VALUE,
                        "the push constant at offset %d has %d bytes, but the parameters put no "
                        "such scalar there",
                        offset, needs->pushed_members[offset]);
    return ANYBLAS_STATUS_SUCCESS;
}

static anyblasStatus_t check_parameters(const VkPhysicalDeviceLimits *limits,
                                        const vulkan_source_kernel *kernel,
                                        const shader_needs *needs)
{
    const size_t pushed_bytes = push_scalars(&kernel->interface, NULL, NULL);
    if (needs->buffers > kernel->buffers)
        return FAIL(ANYBLAS_STATUS_INVALID_VALUE,
                    "the shader has binding %" PRIu64 ", but the parameters have %u buffers",
                    needs->buffers - 1, kernel->buffers);
    if (needs->pushed_bytes > pushed_bytes)
        return FAIL(ANYBLAS_STATUS_INVALID_VALUE,
                    "the shader has %" PRIu64
                    " bytes of push constants, but the scalar parameters have %zu",
                    needs->pushed_bytes, pushed_bytes);
    if (pushed_bytes > GLSL_PUSHED_BYTES ||
        kernel->buffers > limits->maxPerStageDescriptorStorageBuffers)
        return FAIL(ANYBLAS_STATUS_NOT_SUPPORTED,
                    "the parameters are past the limit of %d bytes of scalars, or of %u buffers",
                    GLSL_PUSHED_BYTES, limits->maxPerStageDescriptorStorageBuffers);
    return check_scalars(&kernel->interface, needs);
}

static anyblasStatus_t create_layouts(const vulkan_context *vk, vulkan_source_kernel *kernel)
{
    VkDescriptorSetLayoutBinding bindings[ANYBLAS_MAX_PARAMETERS];
    for (uint32_t i = 0; i < kernel->buffers; i++)
        bindings[i] = (VkDescriptorSetLayoutBinding){i, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1,
                                                     VK_SHADER_STAGE_COMPUTE_BIT, NULL};
    const VkDescriptorSetLayoutCreateInfo set = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = kernel->buffers,
        .pBindings = bindings};
    VkDescriptorSetLayout set_layout = VK_NULL_HANDLE;
    TRY_VULKAN(vk->api.CreateDescriptorSetLayout(vk->handle, &set, NULL, &set_layout),
               "describe a kernel's buffers");
    kernel->pipeline.set_layout = set_layout;
    return vulkan_create_layout(vk, set_layout, &kernel->pipeline.layout);
}

static anyblasStatus_t create_pipeline(const vulkan_device *vulkan, const buffer *module,
                                       const char *entry, const shader_needs *needs,
                                       vulkan_source_kernel *kernel)
{
    buffer watched = {0};
    if (vulkan->base.cut_loop_flag && needs->has_loops) {
        spirv_append_watched(&watched, module, needs->entry_function, vulkan->base.cut_loop_flag);
        module = &watched;
    }
    const pipeline_recipe recipe = {(const void *)module->data, module->size, entry,
                                    .layout = kernel->pipeline.layout};
    const anyblasStatus_t status =
        watched.failed ? FAIL_OUT_OF_MEMORY()
                       : vulkan_create_pipeline(&vulkan->context, &recipe, &kernel->pipeline);
    buffer_free(&watched);
    return status;
}

static anyblasStatus_t load(const vulkan_device *vulkan, const kernel_source *source,
                            buffer *compiled, vulkan_source_kernel *kernel)
{
    const vulkan_context *vk = &vulkan->context;
    const bool is_glsl = source->language == ANYBLAS_LANGUAGE_GLSL;
    const buffer *module = is_glsl ? compiled : &source->code;
    const char *entry = is_glsl ? "main" : source->entry;
    shader_needs needs;
    if (is_glsl)
        TRY(compile_glsl(&vk->adapter, source, compiled));
    TRY(reflect_shader(&vk->adapter, module, entry, &needs));
    TRY(check_block(&vk->adapter.core.limits, source, &needs));
    TRY(check_parameters(&vk->adapter.core.limits, kernel, &needs));
    TRY(create_layouts(vk, kernel));
    if (kernel->buffers > 0)
        TRY(vulkan_create_descriptor_pool(vk, SOURCE_SETS, kernel->buffers,
                                          &kernel->pipeline.pool));
    return create_pipeline(vulkan, module, entry, &needs, kernel);
}

anyblasStatus_t vulkan_load_source(device *dev, const kernel_source *source,
                                   kernel_interface *interface, source_kernel **kernel)
{
    const vulkan_context *vk = &as_vulkan(dev)->context;
    if (source->language == ANYBLAS_LANGUAGE_PTX)
        return FAIL(ANYBLAS_STATUS_NOT_SUPPORTED,
                    "the Vulkan back end takes GLSL or SPIR-V, and not PTX");
    vulkan_source_kernel *created = vulkan_new_kernel(as_vulkan(dev), sizeof *created);
    if (!created)
        return FAIL_OUT_OF_MEMORY();
    for (int axis = 0; axis < 3; axis++)
        interface->max_grid[axis] = vk->adapter.core.limits.maxComputeWorkGroupCount[axis];
    created->interface = *interface;
    for (int i = 0; i < interface->parameter_count; i++)
        created->buffers += interface->parameters[i].is_buffer;
    pthread_mutex_init(&created->lock, NULL);
    buffer compiled = {0};
    const anyblasStatus_t status = load(as_vulkan(dev), source, &compiled, created);
    buffer_free(&compiled);
    if (status == ANYBLAS_STATUS_SUCCESS)
        *kernel = (source_kernel *)created;
    else
        vulkan_unload_source(dev, (source_kernel *)created);
    return status;
}

void vulkan_unload_source(device *dev, source_kernel *kernel)
{
    vulkan_source_kernel *loaded = (vulkan_source_kernel *)kernel;
    pthread_mutex_destroy(&loaded->lock);
    vulkan_release_pipeline(as_vulkan(dev), &loaded->pipeline);
}
