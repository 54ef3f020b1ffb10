#include "tests/support/spy.h"

#include "backends/discovery.h"
#include "base/error.h"

#include <stdlib.h>

spy_state spy;
static const backend *real;

static anyblasStatus_t inject(anyblasStatus_t fault)
{
    return fault == ANYBLAS_STATUS_SUCCESS ? fault : FAIL(fault, "injected fault");
}

static anyblasStatus_t tally(anyblasStatus_t status, atomic_int *counter, int change)
{
    if (status == ANYBLAS_STATUS_SUCCESS)
        *counter += change;
    return status;
}

static void spy_trim(device *dev)
{
    spy.trims++;
    real->trim(dev);
}

static anyblasStatus_t spy_allocate(device *dev, size_t bytes, device_address *address)
{
    return tally(real->allocate(dev, bytes, address), &spy.allocations, 1);
}

static anyblasStatus_t spy_free(device *dev, device_address address)
{
    return tally(real->free(dev, address), &spy.allocations, -1);
}

static anyblasStatus_t spy_acquire_scratch(device *dev, anyblasStream_t stream, size_t bytes,
                                           device_address *address)
{
    if (bytes > spy.spared_scratch_bytes)
        TRY(inject(spy.scratch_fault));
    return tally(real->acquire_scratch(dev, stream, bytes, address), &spy.scratch_blocks, 1);
}

static void spy_release_scratch(device *dev, anyblasStream_t stream, device_address address)
{
    spy.scratch_blocks--;
    real->release_scratch(dev, stream, address);
}

static anyblasStatus_t spy_compile(device *dev, const buffer *source, buffer *binary)
{
    TRY(inject(spy.compile_fault));
    if (spy.sources)
        buffer_append(spy.sources, source->data, source->size);
    return tally(real->compile(dev, source, binary), &spy.compiles, 1);
}

static anyblasStatus_t spy_load(device *dev, const ir_kernel *program, buffer *binary,
                                device_kernel **kernel)
{
    if (spy.loads >= spy.spared_loads)
        TRY(inject(spy.load_fault));
    TRY(tally(real->load(dev, program, binary, kernel), &spy.kernels, 1));
    spy.loads++;
    return ANYBLAS_STATUS_SUCCESS;
}

static void spy_unload(device *dev, device_kernel *kernel)
{
    spy.kernels--;
    real->unload(dev, kernel);
}

static anyblasStatus_t spy_launch(device *dev, anyblasStream_t stream, const kernel_launch *launch)
{
    TRY(inject(spy.launch_fault));
    return tally(real->launch(dev, stream, launch), &spy.launches, 1);
}

anyblasStatus_t spy_install(device **watched)
{
    static backend wrapper;
    TRY(open_device(built_backends, getenv("ANYBLAS_DEVICE"), watched));
    real = (*watched)->backend;
    wrapper = *real;
    wrapper.trim = spy_trim;
    wrapper.allocate = spy_allocate;
    wrapper.free = spy_free;
    wrapper.acquire_scratch = spy_acquire_scratch;
    wrapper.release_scratch = spy_release_scratch;
    wrapper.compile = spy_compile;
    wrapper.load = spy_load;
    wrapper.unload = spy_unload;
    wrapper.launch = spy_launch;
    (*watched)->backend = &wrapper;
    return ANYBLAS_STATUS_SUCCESS;
}
