/* Launches, with their arguments laid out as glsl/declarations.h says. */
#include "backends/vulkan/device/device.h"

#include "base/numeric.h"
#include "ptx/emit/glsl/declarations.h"

#include <string.h>

static anyblasStatus_t record_dispatch(vulkan_device *vulkan, anyblasStream_t stream,
                                       const vulkan_dispatch *d)
{
    const vulkan_device_api *api = &vulkan->context.api;
    const queue_work work = {d->pipeline->handle, d->microseconds};
    queue_command command;
    TRY(vulkan_begin_command(vulkan, stream, work, &command));
    if (d->set)
        api->CmdBindDescriptorSets(command.buffer, VK_PIPELINE_BIND_POINT_COMPUTE, d->layout, 0, 1,
                                   &d->set, 0, NULL);
    api->CmdPushConstants(command.buffer, d->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                          GLSL_PUSHED_BYTES, d->pushed);
    api->CmdDispatch(command.buffer, d->grid[0], d->grid[1], d->grid[2]);
    d->pipeline->last_batch = command.batch;
    return queue_end_command(&vulkan->queue);
}

/* An empty grid has the driver compile the pipeline now, while it is known to be safe. This asks
 * for less room than loading did, so that a call which has loaded its kernels can launch them all.
 */
static anyblasStatus_t finish_compiling(vulkan_device *vulkan, anyblasStream_t stream,
                                        vulkan_dispatch empty)
{
    TRY(compiler_enter(compiler_room(empty.pipeline->spirv_bytes) / 2));
    empty.grid[0] = 0;
    empty.microseconds = 0;
    anyblasStatus_t status = record_dispatch(vulkan, stream, &empty);
    if (status == ANYBLAS_STATUS_SUCCESS)
        status = queue_wait(&vulkan->queue, empty.pipeline->last_batch);
    compiler_leave();
    return status;
}

anyblasStatus_t vulkan_queue_dispatch(vulkan_device *vulkan, anyblasStream_t stream,
                                      const vulkan_dispatch *dispatch)
{
    if (dispatch->pipeline->last_batch == 0 && compiles_late(vulkan))
        TRY(finish_compiling(vulkan, stream, *dispatch));
    return record_dispatch(vulkan, stream, dispatch);
}

static anyblasStatus_t dispatch(vulkan_device *vulkan, anyblasStream_t stream,
                                const kernel_launch *launch, const char pushed[GLSL_PUSHED_BYTES])
{
    const vulkan_dispatch described = {.pipeline = &((vulkan_kernel *)launch->kernel)->pipeline,
                                       .layout = vulkan->layout,
                                       .pushed = pushed,
                                       .grid = {launch->blocks, 1, 1},
                                       .microseconds = launch->microseconds};
    return vulkan_queue_dispatch(vulkan, stream, &described);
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
