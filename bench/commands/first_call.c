#include "bench/commands/first_call.h"

#include "base/timing.h"
#include "bench/measure/cuda_driver.h"
#include "bench/measure/operand_values.h"
#include "bench/measure/workload.h"
#include "cli/support/failure.h"
#include "cli/support/json.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const shape *shape;
    side who;
    const rig_options *options;
    extents sizes;
    operand_set host, device;
    anyblasHandle_t handle;
    peer_handle peer;
    double create_ms, call_ms, relative_error;
} first_call;

static bool start_cuda(const char *device_name)
{
    const char *wanted = device_name ? device_name : getenv("ANYBLAS_DEVICE");
    if (wanted && *wanted && strncmp(wanted, "cuda", strlen("cuda")) != 0)
        return fail("--first-call needs a CUDA device, not '%s'", wanted);
    return cuda_start(wanted) || fail("--first-call needs a CUDA device: %s", last_failure());
}

static bool make_input(const gemm_type *type, char **host, char **device, int64_t bytes,
                       random_seed seed)
{
    if (!cuda_allocate(device, bytes))
        return false;
    *host = allocate((size_t)bytes, 1);
    fill_random(type, *host, bytes, seed);
    return cuda_upload(*device, *host, bytes);
}

static bool make_operands(first_call *run)
{
    const gemm_type *input = shape_type(run->shape);
    return operand_extents(run->shape, &run->sizes) &&
           make_input(input, &run->host.a, &run->device.a, run->sizes.a, SEED_A) &&
           make_input(input, &run->host.b, &run->device.b, run->sizes.b, SEED_B) &&
           cuda_allocate(&run->device.c, run->sizes.c) &&
           cuda_fill(run->device.c, POISON_BYTE, run->sizes.c, NULL) && cuda_synchronize();
}

static bool create_handle(first_call *run)
{
    if (run->who == SIDE_PEER)
        return peer_create(&run->peer);
    anyblasDeviceInfo_t info;
    return succeeded(anyblasCreateOnDevice(&run->handle, run->options->device)) &&
           succeeded(anyblasSetMathMode(run->handle, run->options->math)) &&
           succeeded(anyblasGetDevice(run->handle, &info)) &&
           (strcmp(info.backend, "cuda") == 0 || fail("anyblas chose %s, not CUDA", info.id));
}

static bool call_and_wait(const first_call *run)
{
    const bool queued = run->who == SIDE_PEER ? call_peer(run->peer, run->shape, run->device)
                                              : call_anyblas(run->handle, run->shape, run->device);
    return queued && cuda_synchronize();
}

/* Loading cuBLAS is left out, as loading anyblas is. */
static bool time_it(first_call *run)
{
    if (run->who == SIDE_PEER && !peer_load())
        return false;
    const double start = now_us();
    if (!create_handle(run))
        return false;
    const double created = now_us();
    const bool ran = call_and_wait(run);
    run->call_ms = (now_us() - created) * 1e-3;
    run->create_ms = (created - start) * 1e-3;
    return ran;
}

static bool check_it(first_call *run)
{
    run->host.c = allocate((size_t)run->sizes.c, 1);
    if (!cuda_download(run->host.c, run->device.c, run->sizes.c))
        return false;
    excerpt whole = excerpt_of_all(run->shape, run->host);
    const bool right = excerpt_check(
        &whole, run->host.c, error_sources_of(run->options->math, run->who), &run->relative_error);
    excerpt_destroy(&whole);
    return right || fail("the result is wrong: %s", last_failure());
}

static void report(const first_call *run, bool json)
{
    const label library = run->who == SIDE_PEER ? peer_label() : (label){"anyblas"};
    const double total_ms = run->create_ms + run->call_ms;
    if (!json) {
        printf("%s, first call of %s: %.2f ms (handle %.2f, GEMM and wait %.2f), error %.1e\n",
               library.text, shape_label(run->shape).text, total_ms, run->create_ms, run->call_ms,
               run->relative_error);
        return;
    }
    json_begin_object(NULL);
    json_string("library", library.text);
    json_shape_members(run->shape);
    json_number("total_ms", total_ms);
    json_number("create_ms", run->create_ms);
    json_number("call_ms", run->call_ms);
    json_number("relative_error", run->relative_error);
    json_end_object();
}

static void release(first_call *run)
{
    peer_destroy(run->peer);
    if (run->handle)
        anyblasDestroy(run->handle);
    cuda_free(run->device.a);
    cuda_free(run->device.b);
    cuda_free(run->device.c);
    free(run->host.a);
    free(run->host.b);
    free(run->host.c);
}

bool run_first_call(const shape *s, side who, const request *asked)
{
    first_call run = {.shape = s, .who = who, .options = &asked->rig};
    const bool right =
        start_cuda(asked->rig.device) && make_operands(&run) && time_it(&run) && check_it(&run);
    if (right)
        report(&run, asked->json);
    else
        notice("%s", last_failure());
    release(&run);
    return right;
}
