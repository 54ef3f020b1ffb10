#include "bench/measure/station.h"

#include "bench/measure/cuda_driver.h"
#include "cli/support/failure.h"

#include <string.h>

static bool is_cuda(const anyblasDeviceInfo_t *device)
{
    return strcmp(device->backend, "cuda") == 0;
}

static bool create_events(station *s)
{
    for (int i = 0; i < EVENT_COUNT; i++)
        if (!succeeded(anyblasEventCreate(s->handle, &s->events[i])))
            return false;
    return true;
}

bool station_open(station *s, const char *device)
{
    *s = (station){0};
    if (!succeeded(anyblasCreateOnDevice(&s->handle, device)) ||
        !succeeded(anyblasGetDevice(s->handle, &s->device)))
        return false;
    s->on_cuda = is_cuda(&s->device);
    return (!s->on_cuda || cuda_start(s->device.id)) &&
           succeeded(anyblasStreamCreate(s->handle, &s->stream)) &&
           succeeded(anyblasSetStream(s->handle, s->stream)) && create_events(s);
}

void station_close(station *s)
{
    for (int i = 0; i < EVENT_COUNT && s->events[i]; i++)
        anyblasEventDestroy(s->handle, s->events[i]);
    if (s->stream)
        anyblasStreamDestroy(s->handle, s->stream);
    if (s->handle)
        anyblasDestroy(s->handle);
    *s = (station){0};
}

int find_cuda_twin(const anyblasDeviceInfo_t *device, anyblasDeviceInfo_t *twin)
{
    int count = 0, matches = 0;
    anyblasGetDeviceCount(&count);
    for (int i = 0; i < count; i++) {
        anyblasDeviceInfo_t other;
        if (anyblasGetDeviceInfo(i, &other) != ANYBLAS_STATUS_SUCCESS || !is_cuda(&other) ||
            strcmp(other.name, device->name) != 0)
            continue;
        if (matches++ == 0)
            *twin = other;
    }
    return matches;
}
