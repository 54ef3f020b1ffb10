#include "rig.h"

#include "arithmetic.h"
#include "cuda_driver.h"
#include "failure.h"
#include "random.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Pinning works on whole pages, and no system's are larger than this. */
enum { WORKSPACE_BYTES = 32 << 20, PAGE_BYTES = 64 << 10 };

static size_t bytes_of(int64_t count)
{
    return (size_t)count * sizeof(float);
}

static void arena_release(rig *r, arena *memory)
{
    anyblasFree(r->handle, memory->device);
    if (memory->pinned)
        cuda_unpin(memory->host);
    free(memory->host);
    *memory = (arena){0};
}

static bool arena_replace(rig *r, arena *memory, int64_t count)
{
    arena_release(r, memory);
    const int64_t capacity = round_up(count, PAGE_BYTES / (int64_t)sizeof(float));
    void *device = NULL;
    if (!succeeded(anyblasMalloc(r->handle, &device, bytes_of(capacity))))
        return false;
    memory->device = device;
    memory->host = aligned_alloc(PAGE_BYTES, bytes_of(capacity));
    if (!memory->host)
        return fail("out of host memory for %zu bytes of operands", bytes_of(capacity));
    memory->capacity = capacity;
    return true;
}

static bool reserve_input(rig *r, arena *input, int64_t count, random_seed seed)
{
    if (count <= input->capacity)
        return true;
    if (!arena_replace(r, input, count))
        return false;
    fill_random(input->host, input->capacity, seed);
    if (succeeded(anyblasUpload(r->handle, input->device, input->host, bytes_of(input->capacity))))
        return true;
    arena_release(r, input);
    return false;
}

static bool reserve_output(rig *r, arena *output, int64_t count)
{
    if (count <= output->capacity)
        return true;
    if (!arena_replace(r, output, count))
        return false;
    output->pinned = r->on_cuda && cuda_pin(output->host, bytes_of(output->capacity));
    return true;
}

bool rig_reserve(rig *r, extents sizes)
{
    return reserve_output(r, &r->c, sizes.c) && reserve_input(r, &r->a, sizes.a, SEED_A) &&
           reserve_input(r, &r->b, sizes.b, SEED_B);
}

bool rig_poison_result(rig *r, int64_t count)
{
    if (r->on_cuda)
        return cuda_fill_nan(r->c.device, count, r->stream);
    for (int64_t i = 0; i < count; i++)
        r->c.host[i] = NAN;
    return succeeded(anyblasUpload(r->handle, r->c.device, r->c.host, bytes_of(count)));
}

bool rig_fetch_result(rig *r, int64_t count)
{
    return succeeded(anyblasDownload(r->handle, r->c.host, r->c.device, bytes_of(count)));
}

bool rig_is_alive(rig *r)
{
    return succeeded(anyblasSynchronize(r->handle));
}

static bool open_device(rig *r)
{
    if (!succeeded(anyblasCreateOnDevice(&r->handle, r->options.device)) ||
        !succeeded(anyblasGetDevice(r->handle, &r->device)))
        return false;
    r->on_cuda = strcmp(r->device.backend, "cuda") == 0;
    return (!r->on_cuda || cuda_start(r->device.id)) &&
           succeeded(anyblasSelectorCreateFromHandle(&r->selector, r->handle)) &&
           succeeded(anyblasStreamCreate(r->handle, &r->stream)) &&
           succeeded(anyblasSetStream(r->handle, r->stream));
}

static bool create_events(rig *r)
{
    for (int i = 0; i < EVENT_COUNT; i++)
        if (!succeeded(anyblasEventCreate(r->handle, &r->events[i])))
            return false;
    return true;
}

static bool set_workspace(rig *r)
{
    void **workspace = &r->workspaces[SIDE_ANYBLAS];
    return succeeded(anyblasMalloc(r->handle, workspace, WORKSPACE_BYTES)) &&
           succeeded(anyblasSetWorkspace(r->handle, *workspace, WORKSPACE_BYTES));
}

static bool open_peer(rig *r)
{
    if (!peer_load()) {
        notice("running without cuBLAS: %s", last_failure());
        return true;
    }
    void **workspace = &r->workspaces[SIDE_PEER];
    return peer_create(&r->peer) &&
           succeeded(anyblasMalloc(r->handle, workspace, WORKSPACE_BYTES)) &&
           peer_configure(r->peer, r->stream, *workspace, WORKSPACE_BYTES);
}

bool rig_open(rig *r, const rig_options *options)
{
    *r = (rig){.options = *options};
    return open_device(r) && create_events(r) && (options->no_workspace || set_workspace(r)) &&
           (options->no_peer || !r->on_cuda || open_peer(r));
}

void rig_close(rig *r)
{
    if (!r->handle)
        return;
    peer_destroy(r->peer);
    arena_release(r, &r->a);
    arena_release(r, &r->b);
    arena_release(r, &r->c);
    for (int i = 0; i < SIDE_COUNT; i++)
        anyblasFree(r->handle, r->workspaces[i]);
    for (int i = 0; i < EVENT_COUNT && r->events[i]; i++)
        anyblasEventDestroy(r->handle, r->events[i]);
    if (r->stream)
        anyblasStreamDestroy(r->handle, r->stream);
    if (r->selector)
        anyblasSelectorDestroy(r->selector);
    anyblasDestroy(r->handle);
    *r = (rig){0};
}
