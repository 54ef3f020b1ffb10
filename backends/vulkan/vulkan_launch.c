/* Launches, with their arguments laid out as glsl_printer.h says. */
#include "vulkan_device.h"

#include "glsl/glsl_printer.h"
#include "numeric.h"

#include <string.h>

static anyblasStatus_t dispatch(vulkan_device *vulkan, anyblasStream_t stream,
                                const kernel_launch *launch, const char pushed[GLSL_PUSHED_BYTES])
{
    vulkan_kernel *kernel = (vulkan_kernel *)launch->kernel;
    const vulkan_device_api *api = &vulkan->context.api;
    const queue_work work = {kernel->pipeline, launch->microseconds};
    queue_command command;
    TRY(vulkan_begin_command(vulkan, stream, work, &command));
    api->CmdPushConstants(command.buffer, vulkan->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                          GLSL_PUSHED_BYTES, pushed);
    api->CmdDispatch(command.buffer, launch->blocks, 1, 1);
    kernel->last_batch = command.batch;
    return queue_end_command(&vulkan->queue);
}

/* The command buffer keeps a copy of the bytes, and writes them when its turn comes. */
static anyblasStatus_t write_tail(vulkan_device *vulkan, anyblasStream_t stream,
                                  const vulkan_block *to, const char *from, size_t bytes)
{
    char whole_words[IR_MAX_ARGUMENT_BYTES] = {0};
    memcpy(whole_words, from, bytes);
    queue_command command;
    TRY(vulkan_begin_command(vulkan, stream, (queue_work){0}, &command));
    vulkan->context.api.CmdUpdateBuffer(command.buffer, to->buffer, to->offset,
                                        ROUND_UP(bytes, sizeof(uint32_t)), whole_words);
    return queue_end_command(&vulkan->queue);
}

static anyblasStatus_t dispatch_with_tail(vulkan_device *vulkan, anyblasStream_t stream,
                                          const kernel_launch *launch, size_t argument_bytes)
{
    const char *arguments = launch->arguments;
    const size_t tail_bytes = argument_bytes - GLSL_HEAD_BYTES;
    const vulkan_block *tail = NULL;
    TRY(vulkan_borrow_block(vulkan, tail_bytes, &tail));
    char pushed[GLSL_PUSHED_BYTES];
    memcpy(pushed, arguments, GLSL_HEAD_BYTES);
    memcpy(pushed + GLSL_HEAD_BYTES, &tail->address, sizeof tail->address);
    anyblasStatus_t status =
        write_tail(vulkan, stream, tail, arguments + GLSL_HEAD_BYTES, tail_bytes);
    if (status == ANYBLAS_STATUS_SUCCESS)
        status = dispatch(vulkan, stream, launch, pushed);
    vulkan_release_scratch(&vulkan->base, stream, tail->address);
    return status;
}

anyblasStatus_t vulkan_launch(device *dev, anyblasStream_t stream, const kernel_launch *launch)
{
    const size_t bytes = (size_t)((vulkan_kernel *)launch->kernel)->signature.argument_bytes;
    if (bytes > GLSL_PUSHED_BYTES)
        return dispatch_with_tail(as_vulkan(dev), stream, launch, bytes);
    char pushed[GLSL_PUSHED_BYTES] = {0};
    if (bytes > 0)
        memcpy(pushed, launch->arguments, bytes);
    return dispatch(as_vulkan(dev), stream, launch, pushed);
}
