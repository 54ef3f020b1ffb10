#include "rig.h"

#include "arithmetic.h"
#include "cuda_driver.h"
#include "failure.h"
#include "random.h"

#include <stdlib.h>
#include <string.h>

/* Pinning works on whole pages, and no system's are larger than this. */
enum { WORKSPACE_BYTES = 32 << 20, PAGE_BYTES = 64 << 10 };

static void arena_release(rig *r, arena *memory)
{
    anyblasFree(r->handle, memory->device);
    if (memory->pinned)
        cuda_unpin(memory->host);
    free(memory->host);
    *memory = (arena){0};
}

static bool arena_replace(rig *r, arena *memory, int64_t bytes)
{
    arena_release(r, memory);
    const size_t capacity = (size_t)round_up(bytes, PAGE_BYTES);
    void *device = NULL;
    if (!succeeded(anyblasMalloc(r->handle, &device, capacity)))
        return false;
    memory->device = device;
    memory->host = aligned_alloc(PAGE_BYTES, capacity);
    if (!memory->host)
        return fail("out of host memory for %zu bytes of operands", capacity);
    memory->bytes = (int64_t)capacity;
    return true;
}

static bool reserve_input(rig *r, arena *input, scalar type, int64_t bytes, random_seed seed)
{
    if (bytes <= input->bytes)
        return true;
    if (!arena_replace(r, input, bytes))
        return false;
    fill_random(type, input->host, input->bytes, seed);
    if (succeeded(anyblasUpload(r->handle, input->device, input->host, (size_t)input->bytes)))
        return true;
    arena_release(r, input);
    return false;
}

static bool reserve_output(rig *r, arena *output, int64_t bytes)
{
    if (bytes <= output->bytes)
        return true;
    if (!arena_replace(r, output, bytes))
        return false;
    output->pinned = r->on_cuda && cuda_pin(output->host, (size_t)output->bytes);
    return true;
}

bool rig_reserve(rig *r, scalar input, extents sizes)
{
    return reserve_output(r, &r->c, sizes.c) &&
           reserve_input(r, &r->a[input], input, sizes.a, SEED_A) &&
           reserve_input(r, &r->b[input], input, sizes.b, SEED_B);
}

bool rig_send_inputs(rig *r, scalar input, extents sizes)
{
    const arena *a = &r->a[input], *b = &r->b[input];
    return succeeded(anyblasUpload(r->handle, a->device, a->host, (size_t)sizes.a)) &&
           succeeded(anyblasUpload(r->handle, b->device, b->host, (size_t)sizes.b));
}

operand_set rig_operands(const rig *r, const shape *s)
{
    const scalar input = shape_type(s)->input.scalar;
    return (operand_set){r->a[input].device, r->b[input].device, r->c.device};
}

bool rig_poison_result(rig *r, int64_t bytes)
{
    if (r->on_cuda)
        return cuda_fill(r->c.device, POISON_BYTE, bytes, r->stream);
    memset(r->c.host, POISON_BYTE, (size_t)bytes);
    return succeeded(anyblasUpload(r->handle, r->c.device, r->c.host, (size_t)bytes));
}

bool rig_fetch_result(rig *r, int64_t bytes)
{
    return succeeded(anyblasDownload(r->handle, r->c.host, r->c.device, (size_t)bytes));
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
           succeeded(anyblasSetMathMode(r->handle, r->options.math)) &&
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
    for (scalar type = 0; type < SCALAR_COUNT; type++) {
        arena_release(r, &r->a[type]);
        arena_release(r, &r->b[type]);
    }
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
