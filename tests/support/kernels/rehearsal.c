#include "tests/support/kernels/rehearsal.h"

#include "base/error.h"
#include "tests/interpreter/interpreter.h"
#include "tests/interpreter/tensor_map.h"
#include "tests/support/kernels/distinct.h"
#include "tests/support/memory.h"

#include <stdlib.h>
#include <string.h>

enum { REGION_BITS = 40 };

typedef struct {
    uint64_t hash;
    size_t argument_bytes;
} hashed_kernel;

static uint64_t transcript, allocations;

static void note(const char *call, uint64_t x, uint64_t y)
{
    transcript = hash_more(transcript, call, strlen(call));
    transcript = hash_more(transcript, (uint64_t[]){x, y}, sizeof x + sizeof y);
}

static anyblasStatus_t allocate(device *dev, size_t bytes, device_address *address)
{
    (void)dev;
    *address = ++allocations << REGION_BITS;
    note(__func__, *address, bytes);
    return ANYBLAS_STATUS_SUCCESS;
}

static anyblasStatus_t release(device *dev, device_address address)
{
    (void)dev;
    note(__func__, address, 0);
    return ANYBLAS_STATUS_SUCCESS;
}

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

static anyblasStatus_t upload(device *dev, anyblasStream_t stream, device_address to,
                              const void *from, size_t bytes)
{
    (void)dev, (void)stream;
    note(__func__, to, hash_more(0, from, bytes));
    return ANYBLAS_STATUS_SUCCESS;
}

/* Refusing spares the reference. A call that failed never gets here, so its hash is another. */
static anyblasStatus_t download(device *dev, anyblasStream_t stream, void *to, device_address from,
                                size_t bytes)
{
    (void)dev, (void)stream, (void)to;
    note(__func__, from, bytes);
    return FAIL(ANYBLAS_STATUS_NOT_SUPPORTED, "a rehearsal has no results");
}

static anyblasStatus_t load(device *dev, const ir_kernel *kernel, buffer *binary,
                            device_kernel **loaded)
{
    (void)dev, (void)binary;
    const ir_signature *s = &kernel->signature;
    const uint64_t parts[] = {hash_kernel(kernel, 0), kernel->value_count, s->features,
                              (uint64_t)s->subgroup_lanes};
    hashed_kernel *hashed = host_array(1, sizeof *hashed);
    *hashed = (hashed_kernel){hash_more(0, parts, sizeof parts), (size_t)s->argument_bytes};
    *loaded = (device_kernel *)hashed;
    return ANYBLAS_STATUS_SUCCESS;
}

static void unload(device *dev, device_kernel *kernel)
{
    (void)dev;
    free(kernel);
}

/* The interpreter's map is a copy of the layout, whose padding could hold anything. */
static anyblasStatus_t encode_tma_map(device *dev, const tma_layout *t, void *map)
{
    (void)dev;
    TRY(tensor_map_encode(t, map));
    const int64_t fields[] = {
        (int64_t)t->address, t->type,      t->size[0],   t->size[1],
        t->size[2],          t->stride[0], t->stride[1], (int64_t)t->run_bytes << 32 | t->box_runs,
        t->is_ragged};
    _Static_assert(sizeof fields == sizeof *t, "every field must be here");
    memset(map, 0, IR_TMA_MAP_BYTES);
    memcpy(map, fields, sizeof fields);
    return ANYBLAS_STATUS_SUCCESS;
}

static anyblasStatus_t launch(device *dev, anyblasStream_t stream, const kernel_launch *grid)
{
    (void)dev, (void)stream;
    const hashed_kernel *kernel = (const hashed_kernel *)grid->kernel;
    note(__func__, hash_more(kernel->hash, grid->arguments, kernel->argument_bytes), grid->blocks);
    return ANYBLAS_STATUS_SUCCESS;
}

anyblasStatus_t rehearsal_create_handle(const interpreter_options *options, anyblasHandle_t *handle)
{
    static backend rehearsal;
    TRY(interpreter_create_handle(options, handle));
    device *dev = interpreter_device(*handle);
    rehearsal = *dev->backend;
    rehearsal.allocate = allocate;
    rehearsal.free = release;
    rehearsal.acquire_scratch = acquire_scratch;
    rehearsal.release_scratch = release_scratch;
    rehearsal.upload = upload;
    rehearsal.download = download;
    rehearsal.load = load;
    rehearsal.unload = unload;
    rehearsal.encode_tma_map = encode_tma_map;
    rehearsal.launch = launch;
    dev->backend = &rehearsal;
    return ANYBLAS_STATUS_SUCCESS;
}

uint64_t rehearse_sweep(anyblasHandle_t handle, const kernel_variant *kernel, sweep_options options)
{
    transcript = allocations = 0;
    note(interpreter_device(handle)->info.name, 0, 0); /* its target and lanes */
    note(name_of_variant(kernel).text, 0, 0);
    options.silent = true;
    sweep_kernel_with(handle, kernel, options);
    return transcript;
}
