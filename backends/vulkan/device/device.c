/* Opens devices, and gathers the back end's functions. */
#include "backends/vulkan/device/device.h"

#include "backends/vulkan/shader/compiler.h"

#include <stdlib.h>

static pthread_mutex_t open_devices_lock = PTHREAD_MUTEX_INITIALIZER;
static vulkan_device *open_devices[VULKAN_MAX_DEVICES];

static anyblasStatus_t count_devices(int *count)
{
    /* The compiler goes first, since it may bring a newer C++ run time than a driver would. */
    TRY(vulkan_require_compiler());
    const vulkan_instance *instance = NULL;
    TRY(vulkan_get_instance(&instance));
    *count = (int)instance->device_count;
    return ANYBLAS_STATUS_SUCCESS;
}

static anyblasStatus_t describe(int index, anyblasDeviceInfo_t *info)
{
    vulkan_adapter adapter;
    TRY(driver_enter());
    const anyblasStatus_t status = vulkan_query_adapter(index, &adapter);
    driver_leave();
    if (status == ANYBLAS_STATUS_SUCCESS)
        vulkan_adapter_info(&adapter, info);
    return status;
}

vulkan_device *vulkan_new_device(void)
{
    vulkan_device *vulkan = malloc(sizeof *vulkan);
    if (vulkan)
        *vulkan = (vulkan_device){
            .base.backend = &vulkan_backend,
            .staging.lock = PTHREAD_MUTEX_INITIALIZER,
            .scratch.lock = PTHREAD_MUTEX_INITIALIZER,
            .allocations.lock = PTHREAD_MUTEX_INITIALIZER,
            .registered.lock = PTHREAD_MUTEX_INITIALIZER,
            .streams.lock = PTHREAD_MUTEX_INITIALIZER,
            .events.lock = PTHREAD_MUTEX_INITIALIZER,
            .pipelines.lock = PTHREAD_MUTEX_INITIALIZER,
            .open_recordings.lock = PTHREAD_MUTEX_INITIALIZER,
            .recordings.lock = PTHREAD_MUTEX_INITIALIZER,
            .unloading = PTHREAD_MUTEX_INITIALIZER,
            .holders = 1,
        };
    return vulkan;
}

void vulkan_release_device(vulkan_device *vulkan)
{
    if (--vulkan->holders == 0)
        free(vulkan);
}

anyblasStatus_t vulkan_start_device(vulkan_device *vulkan)
{
    TRY(vulkan_adapter_caps(&vulkan->context.adapter, &vulkan->base.caps));
    block_allocator_init(&vulkan->allocator, &vulkan->context);
    heap_init(&vulkan->heap, &vulkan->allocator);
    if (vulkan->base.caps.max_loop_trips > 0) /* lavapipe's addresses are the host's */
        vulkan->base.cut_loop_flag = (uintptr_t)&vulkan->cut_loop;
    queue_init(&vulkan->queue, &vulkan->context, &vulkan->base.caps);
    return vulkan_create_layout(&vulkan->context, VK_NULL_HANDLE, &vulkan->layout);
}

static anyblasStatus_t create_device(int index, const anyblasDeviceInfo_t *info,
                                     vulkan_device **created)
{
    vulkan_device *vulkan = vulkan_new_device();
    if (!vulkan)
        return FAIL_OUT_OF_MEMORY();
    vulkan->base.info = *info;
    anyblasStatus_t status = compiler_enter(DRIVER_ROOM);
    if (status == ANYBLAS_STATUS_SUCCESS) {
        status = vulkan_create_context(index, &vulkan->context);
        if (status == ANYBLAS_STATUS_SUCCESS)
            status = vulkan_start_device(vulkan);
        vulkan_watch_exit();
        compiler_leave();
    }
    if (status == ANYBLAS_STATUS_SUCCESS) {
        *created = vulkan;
    } else {
        vulkan_destroy_context(&vulkan->context);
        vulkan_release_device(vulkan);
    }
    return status;
}

static anyblasStatus_t open_once(int index, const anyblasDeviceInfo_t *info, device **opened)
{
    if (index < 0 || index >= VULKAN_MAX_DEVICES)
        return FAIL(ANYBLAS_STATUS_INVALID_VALUE, "there is no Vulkan device %d", index);
    anyblasStatus_t status = ANYBLAS_STATUS_SUCCESS;
    pthread_mutex_lock(&open_devices_lock);
    if (!open_devices[index])
        status = create_device(index, info, &open_devices[index]);
    if (open_devices[index])
        *opened = &open_devices[index]->base;
    pthread_mutex_unlock(&open_devices_lock);
    return status;
}

static anyblasStatus_t begin_visit(device_visit *visit)
{
    TRY(driver_enter());
    visit->switches = 1;
    return ANYBLAS_STATUS_SUCCESS;
}

static void end_visit(const device_visit *visit)
{
    (void)visit;
    driver_leave();
}

static void trim(device *dev)
{
    vulkan_device *vulkan = as_vulkan(dev);
    if (driver_enter() != ANYBLAS_STATUS_SUCCESS)
        return;
    /* The process may be about to end, and nobody is left to submit its work. */
    (void)queue_drain(&vulkan->queue);
    vulkan_trim_scratch(vulkan);
    vulkan_trim_staging(vulkan);
    heap_trim(&vulkan->heap);
    driver_leave();
}

static anyblasStatus_t compile(device *dev, const buffer *source, buffer *binary)
{
    return vulkan_compile(&as_vulkan(dev)->context.adapter, source, binary);
}

const backend vulkan_backend = {
    .name = "vulkan",
    .count_devices = count_devices,
    .describe = describe,
    .open = open_once,
    .begin_visit = begin_visit,
    .end_visit = end_visit,
    .trim = trim,
    .give_back = vulkan_give_back,
    .allocate = vulkan_allocate,
    .free = vulkan_free,
    .bytes_from = vulkan_bytes_from,
    .upload = vulkan_upload,
    .download = vulkan_download,
    .upload_runs = vulkan_upload_runs,
    .download_runs = vulkan_download_runs,
    .acquire_scratch = vulkan_acquire_scratch,
    .release_scratch = vulkan_release_scratch,
    .create_stream = vulkan_create_stream,
    .destroy_stream = vulkan_destroy_stream,
    .synchronize = vulkan_synchronize,
    .create_event = vulkan_create_event,
    .destroy_event = vulkan_destroy_event,
    .record_event = vulkan_record_event,
    .elapsed_time = vulkan_elapsed_time,
    .compile = compile,
    .load = vulkan_load,
    .unload = vulkan_unload,
    .launch = vulkan_launch,
    .load_source = vulkan_load_source,
    .unload_source = vulkan_unload_source,
    .launch_source = vulkan_launch_source,
};
