#include "bench/measure/rig.h"

#include "base/numeric.h"
#include "base/tables/residue_use_name.h"
#include "bench/measure/cuda_driver.h"
#include "bench/measure/operand_values.h"
#include "cli/support/failure.h"

#include <stdlib.h>
#include <string.h>

enum { WORKSPACE_BYTES = ANYBLAS_USUAL_SCRATCH_BYTES, ASSUMED_CACHE_BYTES = 64 << 20 };

static char *copy_of(const rig *r, side who, const arena *memory)
{
    return station_of(r, who) == &r->twin ? memory->twin : memory->device;
}

static bool allocate_on(const station *s, char **memory, size_t bytes)
{
    void *allocated = NULL;
    const bool done = succeeded(anyblasMalloc(s->handle, &allocated, bytes));
    *memory = allocated;
    return done;
}

static void arena_release(rig *r, arena *memory)
{
    anyblasFree(r->home.handle, memory->device);
    if (memory->twin)
        anyblasFree(r->twin.handle, memory->twin);
    if (memory->pinned)
        cuda_unpin(memory->host);
    free(memory->host);
    *memory = (arena){0};
}

static bool arena_replace(rig *r, arena *memory, int64_t bytes)
{
    arena_release(r, memory);
    const size_t capacity = (size_t)ROUND_UP(bytes, PAGE_BYTES);
    if (!allocate_on(&r->home, &memory->device, capacity) ||
        (has_twin(r) && !allocate_on(&r->twin, &memory->twin, capacity)))
        return false;
    memory->host = aligned_alloc(PAGE_BYTES, capacity);
    if (!memory->host)
        return fail("out of host memory for %zu bytes of operands", capacity);
    memory->bytes = (int64_t)capacity;
    return true;
}

static bool arena_send(const rig *r, const arena *memory, int64_t bytes)
{
    return succeeded(anyblasUpload(r->home.handle, memory->device, memory->host, (size_t)bytes)) &&
           (!has_twin(r) ||
            succeeded(anyblasUpload(r->twin.handle, memory->twin, memory->host, (size_t)bytes)));
}

static bool reserve_input(rig *r, arena *input, const gemm_type *type, int64_t bytes,
                          random_seed seed)
{
    if (bytes <= input->bytes)
        return true;
    if (!arena_replace(r, input, bytes))
        return false;
    fill_random(type, input->host, input->bytes, seed);
    if (arena_send(r, input, input->bytes))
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
    output->pinned =
        station_of(r, SIDE_PEER)->on_cuda && cuda_pin(output->host, (size_t)output->bytes);
    return true;
}

const char *rig_residue_use(const rig *r)
{
    anyblasResidueSettings_t settings = {0};
    (void)anyblasGetResidues(r->home.handle, &settings);
    return name_of_residue_use(settings.use);
}

bool rig_can_hold(const rig *r, double bytes)
{
    const double memory = (double)r->home.device.memoryBytes;
    return bytes <= memory || fail("the operands take %.3g GB, and the device has %.3g GB",
                                   bytes * 1e-9, memory * 1e-9);
}

/* Twice the cache, because a cache that is barely exceeded still keeps much of the data. */
int rig_sets_past_cache(const rig *r, int64_t set_bytes)
{
    const int64_t cache =
        r->home.device.cacheBytes ? (int64_t)r->home.device.cacheBytes : ASSUMED_CACHE_BYTES;
    return (int)MIN(2 * cache / set_bytes + 1, MAX_SETS);
}

bool rig_reserve(rig *r, const gemm_type *input, extents sizes)
{
    return reserve_output(r, &r->c, sizes.c) &&
           reserve_input(r, &r->a[arena_index(input)], input, sizes.a, SEED_A) &&
           reserve_input(r, &r->b[arena_index(input)], input, sizes.b, SEED_B);
}

bool rig_send_inputs(rig *r, const gemm_type *input, extents sizes)
{
    return arena_send(r, &r->a[arena_index(input)], sizes.a) &&
           arena_send(r, &r->b[arena_index(input)], sizes.b);
}

bool rig_send_arrays(rig *r, side who, const void *const *pointers, int64_t count)
{
    const int64_t bytes = count * (int64_t)sizeof *pointers;
    return (bytes <= r->arrays.bytes || arena_replace(r, &r->arrays, bytes)) &&
           succeeded(anyblasUpload(station_of(r, who)->handle, copy_of(r, who, &r->arrays),
                                   pointers, (size_t)bytes));
}

bool rig_send_result(rig *r, int64_t bytes)
{
    return arena_send(r, &r->c, bytes);
}

operand_set rig_operands(const rig *r, side who, const shape *s)
{
    const int input = arena_index(shape_type(s));
    return (operand_set){copy_of(r, who, &r->a[input]),
                         copy_of(r, who, s->gram ? &r->a[input] : &r->b[input]),
                         copy_of(r, who, &r->c), copy_of(r, who, &r->bias),
                         .arrays = (void **)copy_of(r, who, &r->arrays)};
}

char *rig_result(const rig *r, side who)
{
    return copy_of(r, who, &r->c);
}

bool rig_poison_result(rig *r, side who, int64_t offset, int64_t bytes)
{
    const station *s = station_of(r, who);
    char *c = copy_of(r, who, &r->c) + offset;
    if (s->on_cuda)
        return cuda_fill(c, POISON_BYTE, bytes, s->stream);
    memset(r->c.host, POISON_BYTE, (size_t)bytes);
    return succeeded(anyblasUpload(s->handle, c, r->c.host, (size_t)bytes));
}

bool rig_fetch_result(rig *r, side who, int64_t offset, int64_t bytes, char *to)
{
    const char *c = copy_of(r, who, &r->c) + offset;
    return succeeded(anyblasDownload(station_of(r, who)->handle, to, c, (size_t)bytes));
}

bool rig_is_alive(rig *r)
{
    return succeeded(anyblasSynchronize(r->home.handle));
}

static bool open_home(rig *r)
{
    return station_open(&r->home, r->options.device) &&
           succeeded(anyblasSetMathMode(r->home.handle, r->options.math)) &&
           succeeded(anyblasSelectorCreateFromHandle(&r->selector, r->home.handle));
}

/* The old one stays until the side has the new. */
static bool set_workspace(rig *r, side who, size_t bytes)
{
    const station *s = station_of(r, who);
    void *old = r->workspaces[who], *made = NULL;
    if (!succeeded(anyblasMalloc(s->handle, &made, bytes)))
        return false;
    r->workspaces[who] = made;
    return (who == SIDE_PEER ? peer_configure(r->peer, s->stream, made, bytes)
                             : succeeded(anyblasSetWorkspace(s->handle, made, bytes))) &&
           succeeded(anyblasFree(s->handle, old));
}

static bool set_workspaces(rig *r, int64_t bytes)
{
    if (bytes == r->workspace_bytes)
        return true;
    const bool are_set =
        (r->options.no_workspace || set_workspace(r, SIDE_ANYBLAS, (size_t)bytes)) &&
        (!r->peer || set_workspace(r, SIDE_PEER, (size_t)bytes));
    r->workspace_bytes = are_set ? bytes : 0;
    return are_set;
}

static bool make_bias(rig *r, const gemm_type *type, int64_t count)
{
    const int64_t bytes = count * type->bytes;
    if (bytes > r->bias.bytes && !arena_replace(r, &r->bias, bytes))
        return false;
    fill_random(type, r->bias.host, bytes, SEED_BIAS);
    return arena_send(r, &r->bias, bytes);
}

bool rig_suit(rig *r, const shape *s)
{
    const call_details *d = &s->details;
    return succeeded(anyblasSetMathMode(r->home.handle, s->math)) &&
           set_workspaces(r, d->workspace_bytes ? d->workspace_bytes : WORKSPACE_BYTES) &&
           (!d->fused || make_bias(r, shape_output_type(s), s->m));
}

static bool go_without_peer(rig *r)
{
    notice("running without cuBLAS: %s", last_failure());
    station_close(&r->twin);
    return true;
}

static bool open_peer_on_twin(rig *r)
{
    anyblasDeviceInfo_t twin;
    const int matches = find_cuda_twin(&r->home.device, &twin);
    if (matches == 0)
        return true;
    if (!peer_load() || !station_open(&r->twin, twin.id))
        return go_without_peer(r);
    if (matches > 1)
        notice("%d CUDA devices are named '%s'; cuBLAS runs on %s", matches, twin.name, twin.id);
    return peer_create(&r->peer);
}

static bool open_peer(rig *r)
{
    if (!r->home.on_cuda)
        return open_peer_on_twin(r);
    return peer_load() ? peer_create(&r->peer) : go_without_peer(r);
}

bool rig_open(rig *r, const rig_options *options)
{
    *r = (rig){.options = *options};
    if (!open_home(r) || (!options->no_peer && !open_peer(r)))
        return false;
    r->weights.handle = r->home.handle;
    r->weights.peers_handle = r->peer ? station_of(r, SIDE_PEER)->handle : NULL;
    return set_workspaces(r, WORKSPACE_BYTES);
}

void rig_close(rig *r)
{
    if (!r->home.handle)
        return;
    peer_destroy(r->peer);
    clear_stock(&r->weights);
    for (int type = 0; type < GEMM_TYPE_COUNT; type++) {
        arena_release(r, &r->a[type]);
        arena_release(r, &r->b[type]);
    }
    arena_release(r, &r->c);
    arena_release(r, &r->bias);
    arena_release(r, &r->arrays);
    for (side who = 0; who < SIDE_COUNT; who++)
        anyblasFree(station_of(r, who)->handle, r->workspaces[who]);
    if (r->selector)
        anyblasSelectorDestroy(r->selector);
    station_close(&r->twin);
    station_close(&r->home);
    *r = (rig){0};
}
