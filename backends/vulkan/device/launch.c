/* Launches, with their arguments laid out as glsl/declarations.h says. */
#include "backends/vulkan/device/device.h"

#include "base/numeric.h"
#include "ptx/emit/glsl/declarations.h"

#include <string.h>

static void record_dispatch(const vulkan_device_api *api, VkCommandBuffer commands,
                            const vulkan_dispatch *d)
{
    if (d->set)
        api->CmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, d->layout, 0, 1,
                                   &d->set, 0, NULL);
    api->CmdPushConstants(commands, d->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, GLSL_PUSHED_BYTES,
                          d->pushed);
    api->CmdDispatch(commands, d->grid[0], d->grid[1], d->grid[2]);
}

static anyblasStatus_t add_to_queue(vulkan_device *vulkan, anyblasStream_t stream,
                                    const vulkan_dispatch *d)
{
    const queue_work work = {d->pipeline->handle, d->microseconds};
    queue_command command;
    TRY(vulkan_begin_command(vulkan, stream, work, &command));
    record_dispatch(&vulkan->context.api, command.buffer, d);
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
    anyblasStatus_t status = add_to_queue(vulkan, stream, &empty);
    if (status == ANYBLAS_STATUS_SUCCESS)
        status = queue_wait(&vulkan->queue, empty.pipeline->last_batch);
    compiler_leave();
    return status;
}

anyblasStatus_t vulkan_queue_dispatch(vulkan_device *vulkan, anyblasStream_t stream,
                                      const vulkan_dispatch *dispatch)
{
    vulkan_recording *recording = dispatch->recording;
    if (dispatch->pipeline->last_batch == 0 && compiles_late(vulkan))
        TRY(finish_compiling(vulkan, recording ? NULL : stream, *dispatch));
    if (!recording)
        return add_to_queue(vulkan, stream, dispatch);
    TRY(recording_prepare_for(vulkan, recording, dispatch->pipeline));
    record_dispatch(&vulkan->context.api, recording->commands, dispatch);
    return ANYBLAS_STATUS_SUCCESS;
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

/* The arguments that are not pushed. */
typedef struct {
    const char *start;
    size_t bytes;
    char *pushed_address;
} argument_tail;

static anyblasStatus_t queue_with_tail(vulkan_device *vulkan, anyblasStream_t stream,
                                       const vulkan_dispatch *d, argument_tail tail)
{
    const vulkan_block *block = NULL;
    TRY(vulkan_borrow_block(vulkan, stream, tail.bytes, &block));
    memcpy(tail.pushed_address, &block->address, sizeof block->address);
    anyblasStatus_t status = write_tail(vulkan, stream, block, tail.start, tail.bytes);
    if (status == ANYBLAS_STATUS_SUCCESS)
        status = vulkan_queue_dispatch(vulkan, stream, d);
    vulkan_release_scratch(&vulkan->base, stream, block->address);
    return status;
}

static anyblasStatus_t record_with_tail(vulkan_device *vulkan, anyblasStream_t stream,
                                        const vulkan_dispatch *d, argument_tail tail)
{
    device_address address = 0;
    TRY(recording_keep_tail(vulkan, d->recording, tail.start, tail.bytes, &address));
    memcpy(tail.pushed_address, &address, sizeof address);
    return vulkan_queue_dispatch(vulkan, stream, d);
}

static anyblasStatus_t launch_in(vulkan_device *vulkan, anyblasStream_t stream,
                                 vulkan_recording *recording, const kernel_launch *launch)
{
    vulkan_kernel *kernel = (vulkan_kernel *)launch->kernel;
    const size_t bytes = (size_t)kernel->signature.argument_bytes;
    char pushed[GLSL_PUSHED_BYTES] = {0};
    if (bytes > 0)
        memcpy(pushed, launch->arguments, MIN(bytes, sizeof pushed));
    const vulkan_dispatch d = {.pipeline = &kernel->pipeline,
                               .layout = vulkan->layout,
                               .pushed = pushed,
                               .grid = {launch->blocks, 1, 1},
                               .microseconds = launch->microseconds,
                               .recording = recording};
    if (bytes <= sizeof pushed)
        return vulkan_queue_dispatch(vulkan, stream, &d);
    const argument_tail tail = {(const char *)launch->arguments + GLSL_HEAD_BYTES,
                                bytes - GLSL_HEAD_BYTES, pushed + GLSL_HEAD_BYTES};
    return (recording ? record_with_tail : queue_with_tail)(vulkan, stream, &d, tail);
}

anyblasStatus_t vulkan_launch(device *dev, anyblasStream_t stream, const kernel_launch *launch)
{
    vulkan_recording *recording = vulkan_find_recording(as_vulkan(dev), stream);
    const anyblasStatus_t status = launch_in(as_vulkan(dev), stream, recording, launch);
    /* The call's earlier launches cannot be taken back. */
    if (recording && status != ANYBLAS_STATUS_SUCCESS)
        recording->failure = status;
    return status;
}
