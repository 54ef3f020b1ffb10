/* The back end. All work is done at once under the device's lock, so streams order nothing. */
#include "tests/interpreter/interpreter.h"

#include "base/numeric.h"
#include "blas/runtime/handle.h"
#include "tests/interpreter/machine.h"
#include "tests/interpreter/operations.h"
#include "tests/interpreter/program.h"
#include "tests/interpreter/tensor_map.h"
#include "tests/support/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { DEFAULT_LANES = 32, DEFAULT_LOOP_STEPS = 1 << 28 };

typedef struct {
    device base;
    interpreter_options options;
    pthread_mutex_t lock;
    address_space memory;
} interpreter;

static address_space *lock_memory(device *dev)
{
    interpreter *self = (interpreter *)dev;
    pthread_mutex_lock(&self->lock);
    return &self->memory;
}

static anyblasStatus_t unlock_memory(device *dev, anyblasStatus_t status)
{
    pthread_mutex_unlock(&((interpreter *)dev)->lock);
    return status;
}

static anyblasStatus_t allocate(device *dev, size_t bytes, device_address *address)
{
    return unlock_memory(dev, space_allocate(lock_memory(dev), bytes, address));
}

static anyblasStatus_t release(device *dev, device_address address)
{
    return unlock_memory(dev, space_free(lock_memory(dev), address));
}

static anyblasStatus_t upload(device *dev, anyblasStream_t stream, device_address to,
                              const void *from, size_t bytes)
{
    (void)stream;
    return unlock_memory(dev, space_write(lock_memory(dev), to, from, bytes));
}

static anyblasStatus_t download(device *dev, anyblasStream_t stream, void *to, device_address from,
                                size_t bytes)
{
    (void)stream;
    return unlock_memory(dev, space_read(lock_memory(dev), to, from, bytes));
}

static anyblasStatus_t upload_runs(device *dev, anyblasStream_t stream, device_address to,
                                   const void *from, const copy_layout *layout)
{
    for (size_t run = 0; run < layout->runs; run++)
        TRY(upload(dev, stream, to + run * layout->device_pitch,
                   (const char *)from + run * layout->host_pitch, layout->run_bytes));
    return ANYBLAS_STATUS_SUCCESS;
}

static anyblasStatus_t download_runs(device *dev, anyblasStream_t stream, void *to,
                                     device_address from, const copy_layout *layout)
{
    for (size_t run = 0; run < layout->runs; run++)
        TRY(download(dev, stream, (char *)to + run * layout->host_pitch,
                     from + run * layout->device_pitch, layout->run_bytes));
    return ANYBLAS_STATUS_SUCCESS;
}

/* Scratch is not pooled, so that each call gets fresh poison and exact bounds. */
static anyblasStatus_t acquire_scratch(device *dev, anyblasStream_t stream, size_t bytes,
                                       device_address *address)
{
    (void)stream;
    return allocate(dev, bytes, address);
}

static void release_scratch(device *dev, anyblasStream_t stream, device_address address)
{
    (void)stream;
    release(dev, address);
}

static void trim(device *dev)
{
    (void)dev;
}

static anyblasStatus_t create_stream(device *dev, anyblasStream_t *stream)
{
    (void)dev;
    *stream = host_array(1, 1);
    return ANYBLAS_STATUS_SUCCESS;
}

static anyblasStatus_t destroy_stream(device *dev, anyblasStream_t stream)
{
    (void)dev;
    free(stream);
    return ANYBLAS_STATUS_SUCCESS;
}

static anyblasStatus_t synchronize(device *dev, anyblasStream_t stream)
{
    (void)dev, (void)stream;
    return ANYBLAS_STATUS_SUCCESS;
}

/* An event is the host's time in milliseconds, or 0 until it is recorded. */
static anyblasStatus_t create_event(device *dev, anyblasEvent_t *event)
{
    (void)dev;
    *event = host_array(1, sizeof(double));
    return ANYBLAS_STATUS_SUCCESS;
}

static anyblasStatus_t destroy_event(device *dev, anyblasEvent_t event)
{
    (void)dev;
    free(event);
    return ANYBLAS_STATUS_SUCCESS;
}

static anyblasStatus_t record_event(device *dev, anyblasStream_t stream, anyblasEvent_t event)
{
    (void)dev, (void)stream;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    *(double *)event = (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
    return ANYBLAS_STATUS_SUCCESS;
}

static anyblasStatus_t elapsed_time(device *dev, anyblasEvent_t start, anyblasEvent_t stop,
                                    float *milliseconds)
{
    (void)dev;
    const double from = *(double *)start, to = *(double *)stop;
    if (from == 0 || to == 0)
        return FAIL(ANYBLAS_STATUS_INVALID_VALUE, "an event has not been recorded");
    *milliseconds = (float)(to - from);
    return ANYBLAS_STATUS_SUCCESS;
}

/* The IR itself is what runs, so the binary is empty. */
static anyblasStatus_t compile(device *dev, const buffer *source, buffer *binary)
{
    (void)dev, (void)source, (void)binary;
    return ANYBLAS_STATUS_SUCCESS;
}

static anyblasStatus_t load(device *dev, const ir_kernel *kernel, buffer *binary,
                            device_kernel **loaded)
{
    (void)binary;
    program *code = NULL;
    TRY(program_create(kernel, &dev->caps.limits, &((interpreter *)dev)->options, &code));
    *loaded = (device_kernel *)code;
    return ANYBLAS_STATUS_SUCCESS;
}

static void unload(device *dev, device_kernel *kernel)
{
    (void)dev;
    program_destroy((program *)kernel);
}

static anyblasStatus_t encode_tma_map(device *dev, const tma_layout *layout, void *map)
{
    (void)dev;
    return tensor_map_encode(layout, map);
}

static anyblasStatus_t launch(device *dev, anyblasStream_t stream, const kernel_launch *grid)
{
    (void)stream;
    const program *code = (const program *)grid->kernel;
    const uint32_t together = (uint32_t)MAX(code->kernel.signature.cluster_blocks, 1);
    if (grid->blocks < 1 || grid->blocks % together != 0 || grid->blocks > dev->caps.max_blocks)
        return FAIL(ANYBLAS_STATUS_EXECUTION_FAILED, "kernel %s: the device cannot run %u blocks",
                    code->kernel.signature.name, grid->blocks);
    return unlock_memory(dev, run_grid(code, lock_memory(dev), grid->blocks, grid->arguments));
}

/* It is never discovered, so it has no functions for that. */
static const backend interpreter_backend = {
    .name = "interpreter",
    .trim = trim,
    .allocate = allocate,
    .free = release,
    .upload = upload,
    .download = download,
    .upload_runs = upload_runs,
    .download_runs = download_runs,
    .acquire_scratch = acquire_scratch,
    .release_scratch = release_scratch,
    .create_stream = create_stream,
    .destroy_stream = destroy_stream,
    .synchronize = synchronize,
    .create_event = create_event,
    .destroy_event = destroy_event,
    .record_event = record_event,
    .elapsed_time = elapsed_time,
    .compile = compile,
    .load = load,
    .unload = unload,
    .encode_tma_map = encode_tma_map,
    .launch = launch,
};

static anyblasDeviceInfo_t describe(const device_caps *caps, int lanes)
{
    /* Not a CPU device, whose addresses the tests would take for the host's. */
    anyblasDeviceInfo_t info = {.id = "interpreter",
                                .backend = "interpreter",
                                .kind = ANYBLAS_DEVICE_VIRTUAL_GPU,
                                .computeUnits = caps->units,
                                .memoryBytes = MAX_ALLOCATION_BYTES};
    snprintf(info.target, sizeof info.target, "%s", caps->target);
    snprintf(info.name, sizeof info.name, "%s, interpreted in %d lanes", caps->target, lanes);
    return info;
}

static interpreter_options with_defaults(interpreter_options options, const device_caps *caps)
{
    const int own_lanes = caps->limits.subgroup_lanes ? caps->limits.subgroup_lanes : DEFAULT_LANES;
    options.lanes = options.lanes ? options.lanes : own_lanes;
    options.compute_units = options.compute_units ? options.compute_units : caps->units;
    options.max_loop_steps = options.max_loop_steps ? options.max_loop_steps : DEFAULT_LOOP_STEPS;
    return options;
}

anyblasStatus_t interpreter_create_handle(const interpreter_options *options,
                                          anyblasHandle_t *handle)
{
    device_caps caps;
    TRY(caps_for_target(options->target, &caps));
    if (options->lanes < 0 || options->lanes > MAX_LANES)
        return FAIL(ANYBLAS_STATUS_INVALID_VALUE, "lanes must be from 1 to %d", MAX_LANES);
    interpreter *self = host_array(1, sizeof *self);
    self->options = with_defaults(*options, &caps);
    caps.units = self->options.compute_units;
    if (caps.limits.subgroup_lanes > 0)
        caps.limits.subgroup_lanes = self->options.lanes;
    if (options->adjust)
        options->adjust(&caps);
    self->base = (device){.backend = &interpreter_backend,
                          .info = describe(&caps, self->options.lanes),
                          .caps = caps};
    pthread_mutex_init(&self->lock, NULL);
    const anyblasStatus_t status = handle_create(&self->base, handle);
    if (status != ANYBLAS_STATUS_SUCCESS)
        free(self);
    return status;
}

device *interpreter_device(anyblasHandle_t handle)
{
    return handle->dev;
}

bool interpreter_knows(ir_opcode opcode, ir_type type)
{
    return find_operation(opcode, type);
}
