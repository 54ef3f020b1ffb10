/* Life inside a CUDA program: its contexts, memory, streams and graphs. */
#include "tests/support/fused/fixture.h"

#include <cuda.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* The program's own view of the driver. Symbols have their versions spelled out, because the
 * plain names change their meaning from one cuda.h to the next. */
static struct {
    CUresult (*init)(unsigned);
    CUresult (*create_context)(CUcontext *, unsigned, CUdevice);
    CUresult (*destroy_context)(CUcontext);
    CUresult (*retain_primary_context)(CUcontext *, CUdevice);
    CUresult (*reset_primary_context)(CUdevice);
    CUresult (*get_context)(CUcontext *);
    CUresult (*set_context)(CUcontext);
    CUresult (*get_pointer_attribute)(void *, CUpointer_attribute, CUdeviceptr);
    CUresult (*allocate)(CUdeviceptr *, size_t);
    CUresult (*free)(CUdeviceptr);
    CUresult (*create_stream)(CUstream *, unsigned);
    CUresult (*synchronize_stream)(CUstream);
    CUresult (*query_stream)(CUstream);
    CUresult (*queue_function)(CUstream, CUhostFn, void *);
    CUresult (*queue_fill)(CUdeviceptr, unsigned char, size_t, CUstream);
    CUresult (*begin_capture)(CUstream, CUstreamCaptureMode);
    CUresult (*end_capture)(CUstream, CUgraph *);
    CUresult (*instantiate)(CUgraphExec *, CUgraph, unsigned long long);
    CUresult (*launch_graph)(CUgraphExec, CUstream);
} driver;

#define CUDA(call) cr_assert_eq((call), CUDA_SUCCESS, "%s failed", #call)

static void bind_symbol(void *library, const char *name, void *function_pointer)
{
    void *symbol = dlsym(library, name);
    cr_assert(symbol, "the driver lacks %s", name);
    memcpy(function_pointer, &symbol, sizeof symbol);
}

static void load_driver(void)
{
    const char *asked = getenv("ANYBLAS_DEVICE");
    if (asked && *asked && strncmp(asked, "cuda", 4) != 0)
        cr_skip_test("ANYBLAS_DEVICE is not CUDA");
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    if (!library)
        cr_skip_test("there is no CUDA driver");
    bind_symbol(library, "cuInit", &driver.init);
    bind_symbol(library, "cuCtxCreate_v2", &driver.create_context);
    bind_symbol(library, "cuCtxDestroy_v2", &driver.destroy_context);
    bind_symbol(library, "cuDevicePrimaryCtxRetain", &driver.retain_primary_context);
    bind_symbol(library, "cuDevicePrimaryCtxReset_v2", &driver.reset_primary_context);
    bind_symbol(library, "cuCtxGetCurrent", &driver.get_context);
    bind_symbol(library, "cuCtxSetCurrent", &driver.set_context);
    bind_symbol(library, "cuPointerGetAttribute", &driver.get_pointer_attribute);
    bind_symbol(library, "cuMemAlloc_v2", &driver.allocate);
    bind_symbol(library, "cuMemFree_v2", &driver.free);
    bind_symbol(library, "cuStreamCreate", &driver.create_stream);
    bind_symbol(library, "cuStreamSynchronize", &driver.synchronize_stream);
    bind_symbol(library, "cuStreamQuery", &driver.query_stream);
    bind_symbol(library, "cuLaunchHostFunc", &driver.queue_function);
    bind_symbol(library, "cuMemsetD8Async", &driver.queue_fill);
    bind_symbol(library, "cuStreamBeginCapture_v2", &driver.begin_capture);
    bind_symbol(library, "cuStreamEndCapture", &driver.end_capture);
    bind_symbol(library, "cuGraphInstantiateWithFlags", &driver.instantiate);
    bind_symbol(library, "cuGraphLaunch", &driver.launch_graph);
    if (driver.init(0) != CUDA_SUCCESS)
        cr_skip_test("there is no CUDA device");
}

static void open_cuda_handle(void)
{
    const anyblasStatus_t status = anyblasCreateOnDevice(&handle, "cuda:0");
    if (status == ANYBLAS_STATUS_ARCH_MISMATCH)
        cr_skip_test("%s", anyblasGetLastError());
    REQUIRE(status);
}

static CUcontext primary_context(void)
{
    CUcontext context = NULL;
    CUDA(driver.retain_primary_context(&context, 0));
    return context;
}

/* Also makes it current. */
static CUcontext new_context(void)
{
    CUcontext context = NULL;
    CUDA(driver.create_context(&context, 0, 0));
    return context;
}

static CUcontext current_context(void)
{
    CUcontext context = NULL;
    CUDA(driver.get_context(&context));
    return context;
}

static CUcontext context_of_handle(void)
{
    void *memory = NULL;
    CUcontext context = NULL;
    REQUIRE(anyblasMalloc(handle, &memory, 4));
    CUDA(driver.get_pointer_attribute(&context, CU_POINTER_ATTRIBUTE_CONTEXT, (CUdeviceptr)memory));
    REQUIRE(anyblasFree(handle, memory));
    return context;
}

/* It takes scratch memory and more than one launch. */
static const gemm_case deep = {.m = 64, .n = 64, .k = 8192, .alpha = 1, .data = DATA_INTEGERS};

TestSuite(cuda_contexts, .init = load_driver, .fini = close_handle);

Test(cuda_contexts, with_none_current_the_primary_one_is_used)
{
    open_cuda_handle();
    expect_gemm(&deep);
    cr_expect_eq(context_of_handle(), primary_context());
    cr_expect_null(current_context());
}

Test(cuda_contexts, memory_is_of_the_handles_own_and_serves_in_the_others)
{
    CUcontext mine = new_context();
    open_cuda_handle();
    const CUcontext currents[] = {primary_context(), NULL, mine};
    for (int i = 0; i < COUNT_OF(currents); i++) {
        CUDA(driver.set_context(currents[i]));
        expect_gemm(&deep);
        cr_expect_eq(current_context(), currents[i]);
        cr_expect_eq(context_of_handle(), mine);
    }
}

/* The driver may give the second context the first one's address. */
Test(cuda_contexts, kernels_of_a_destroyed_context_are_not_reused)
{
    for (int i = 0; i < 2; i++) {
        CUcontext context = new_context();
        open_cuda_handle();
        expect_gemm(&deep);
        close_handle();
        CUDA(driver.destroy_context(context));
    }
}

Test(cuda_contexts, a_handle_outlives_its_context_and_a_reset)
{
    CUcontext context = new_context();
    open_cuda_handle();
    expect_gemm(&deep);
    CUDA(driver.destroy_context(context));
    expect_gemm(&deep);
    CUDA(driver.reset_primary_context(0));
    expect_gemm(&deep);
}

static void linger(void *unused)
{
    (void)unused;
    usleep(100000);
}

/* Were the product not ordered after the fill, the fill would overwrite it. */
static void expect_order_on(CUstream on, const gemm_case *c)
{
    gemm_run run;
    REQUIRE(anyblasSetStream(handle, on));
    REQUIRE(gemm_prepare(handle, c, &run));
    REQUIRE(gemm_queue(handle, &run));
    CUDA(driver.queue_function(on, linger, NULL));
    CUDA(driver.queue_fill((CUdeviceptr)operand_address(&run.c), 0xFF, 64, on));
    REQUIRE(gemm_queue(handle, &run));
    CUDA(driver.synchronize_stream(on));
    expect_result(&run);
    gemm_release(&run);
}

Test(cuda_contexts, a_call_is_ordered_in_the_current_one)
{
    open_cuda_handle();
    new_context();
    expect_order_on(NULL, &deep);
}

#if CUDA_VERSION >= 12040
#define NEWER(name) ((__typeof__(name) *)find_newer(#name))

static void (*find_newer(const char *name))(void)
{
    void (*function)(void) = NULL;
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    if (!dlsym(library, name))
        cr_skip_test("there is no CUDA device with green contexts");
    bind_symbol(library, name, &function);
    return function;
}

/* Also makes it current. */
static CUgreenCtx new_green_context(unsigned units)
{
    CUdevResource all;
    CUdevResource part;
    CUdevResourceDesc description = NULL;
    CUgreenCtx green = NULL;
    CUcontext context = NULL;
    unsigned parts = 1;
    CUDA(NEWER(cuDeviceGetDevResource)(0, &all, CU_DEV_RESOURCE_TYPE_SM));
    CUDA(NEWER(cuDevSmResourceSplitByCount)(&part, &parts, &all, NULL, 0, units));
    CUDA(NEWER(cuDevResourceGenerateDesc)(&description, &part, 1));
    CUDA(NEWER(cuGreenCtxCreate)(&green, description, 0, CU_GREEN_CTX_DEFAULT_STREAM));
    CUDA(NEWER(cuCtxFromGreenCtx)(&context, green));
    CUDA(driver.set_context(context));
    return green;
}

Test(cuda_contexts, calls_are_ordered_in_green_ones_and_outlive_them)
{
    const gemm_case wide = {CASE_BF16, .m = 2048,  .n = 2048,
                            .k = 512,  .alpha = 1, .periodic = true};
    open_cuda_handle();
    for (unsigned units = 8; units <= 16; units += 8) {
        CUstream own = NULL;
        CUgreenCtx green = new_green_context(units);
        CUDA(driver.create_stream(&own, CU_STREAM_NON_BLOCKING));
        expect_order_on(NULL, &deep);
        expect_order_on(NULL, &wide);
        CUDA(driver.set_context(primary_context()));
        expect_order_on(own, &wide);
        REQUIRE(anyblasStreamDestroy(handle, own));
        CUDA(NEWER(cuGreenCtxDestroy)(green));
        expect_gemm(&deep);
    }
}

Test(cuda_contexts, destroying_a_handle_waits_for_a_green_one)
{
    gemm_run run;
    open_cuda_handle();
    new_green_context(8);
    REQUIRE(gemm_prepare(handle, &deep, &run));
    REQUIRE(gemm_queue(handle, &run));
    CUDA(driver.queue_function(NULL, linger, NULL));
    REQUIRE(gemm_queue(handle, &run));
    close_handle();
    cr_expect_eq(driver.query_stream(NULL), CUDA_SUCCESS);
    open_cuda_handle();
    gemm_hand_over(&run, handle);
    gemm_release(&run);
}
#endif

static CUstream stream, other_stream;

static void start_cuda_program(void)
{
    load_driver();
    CUDA(driver.set_context(primary_context()));
    CUDA(driver.create_stream(&stream, CU_STREAM_NON_BLOCKING));
    CUDA(driver.create_stream(&other_stream, CU_STREAM_NON_BLOCKING));
    open_cuda_handle();
    REQUIRE(anyblasSetStream(handle, stream));
}

static CUgraphExec capture(const gemm_run *run, int calls)
{
    CUgraph graph = NULL;
    CUgraphExec executable = NULL;
    CUDA(driver.begin_capture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    for (int i = 0; i < calls; i++)
        REQUIRE(gemm_queue(handle, run));
    CUDA(driver.end_capture(stream, &graph));
    CUDA(driver.instantiate(&executable, graph, 0));
    return executable;
}

/* Starts from the C that the run was prepared with. */
static void expect_replay(CUgraphExec graph, gemm_run *run)
{
    REQUIRE(operand_send(handle, &run->c));
    CUDA(driver.launch_graph(graph, other_stream));
    CUDA(driver.synchronize_stream(other_stream));
    expect_result(run);
}

TestSuite(cuda_programs, .init = start_cuda_program, .fini = close_handle);

Test(cuda_programs, the_drivers_own_memory_works)
{
    gemm_run run;
    CUdeviceptr theirs = 0;
    REQUIRE(gemm_prepare(handle, &deep, &run));
    CUDA(driver.allocate(&theirs, (size_t)run.c.elements * sizeof(float)));
    gemm_run borrowed = run;
    borrowed.c.block.address = (void *)theirs;
    REQUIRE(operand_send(handle, &borrowed.c));
    REQUIRE(gemm_queue(handle, &borrowed));
    expect_result(&borrowed);
    CUDA(driver.free(theirs));
    gemm_release(&run);
}

Test(cuda_programs, destroying_a_handle_waits_for_the_device)
{
    CUDA(driver.queue_function(other_stream, linger, NULL));
    close_handle();
    cr_expect_eq(driver.query_stream(other_stream), CUDA_SUCCESS);
}

Test(cuda_programs, an_sm_count_target_leaves_results_right)
{
    static const int targets[] = {1, 7, 100};
    for (int i = 0; i < COUNT_OF(targets); i++) {
        REQUIRE(anyblasSetSmCountTarget(handle, targets[i]));
        expect_gemm(&deep);
        expect_gemm(
            &(gemm_case){CASE_BF16, .m = 2048, .n = 2048, .k = 512, .alpha = 1, .periodic = true});
    }
}

Test(cuda_programs, only_a_winner_on_all_sms_is_kept)
{
    const anyblasGemmProblem_t problem = {.m = 256, .n = 256, .k = 256};
    anyblasTuneResult_t result;
    for (int target = 8; target >= 0; target -= 8) {
        REQUIRE(anyblasSetSmCountTarget(handle, target));
        REQUIRE(
            anyblasTuneGemm(handle, &problem, &(anyblasTuneOptions_t){.candidates = 2}, &result));
        cr_expect_eq(result.algorithm.tuned, target == 0);
    }
}

Test(cuda_programs, a_first_call_with_no_workspace_can_be_captured)
{
    setenv("ANYBLAS_CACHE_DIR", scratch_folder().text, 1);
    const gemm_case ones = {.m = 64, .n = 64, .k = 65536, .alpha = 1, .data = DATA_ONES};
    gemm_run run;
    REQUIRE(gemm_prepare(handle, &ones, &run));
    CUgraphExec graph = capture(&run, 1);
    expect_replay(graph, &run);
    expect_replay(graph, &run);
    gemm_release(&run);
}

/* On a data-centre GPU this is emulated, and on Hopper compiled only as it is loaded. */
Test(cuda_programs, a_large_first_call_can_be_captured)
{
    const gemm_case large = {.m = 2048, .n = 2048, .k = 500, .alpha = 1, .periodic = true};
    gemm_run run;
    REQUIRE(gemm_prepare(handle, &large, &run));
    expect_replay(capture(&run, 1), &run);
    gemm_release(&run);
}

Test(cuda_programs, capturing_runs_nothing_and_a_replay_keeps_the_order)
{
    enum { CALLS = 4, WORKSPACE_BYTES = 4 << 20 };
    gemm_case accumulating = deep;
    accumulating.beta = 1;
    gemm_run run;
    device_block workspace;
    REQUIRE(gemm_prepare(handle, &accumulating, &run));
    REQUIRE(block_allocate(handle, WORKSPACE_BYTES, false, &workspace));
    REQUIRE(anyblasSetWorkspace(handle, workspace.address, WORKSPACE_BYTES));
    CUgraphExec graph = capture(&run, CALLS);
    run.spec.alpha = 0;
    expect_result(&run);
    run.spec.alpha = CALLS;
    expect_replay(graph, &run);
    gemm_release(&run);
    block_free(&workspace);
}

Test(cuda_programs, device_scalars_are_read_again_at_each_replay)
{
    static const float scalars[][2] = {{2, -1}, {0, 2}, {-1, 0}};
    const gemm_case cases[] = {
        deep,
        {.m = 100, .n = 90, .k = 80},
        {CASE_F16_HALF_SCALARS, .m = 1024, .n = 1024, .k = 256, .periodic = true},
        {CASE_BF16, .m = 2047, .n = 2049, .k = 509, .periodic = true}};
    REQUIRE(anyblasSetPointerMode(handle, ANYBLAS_POINTER_MODE_DEVICE));
    for (int i = 0; i < COUNT_OF(cases); i++) {
        gemm_case c = cases[i];
        c.alpha = c.beta = 1;
        c.device_scalars = true;
        gemm_run run;
        REQUIRE(gemm_prepare(handle, &c, &run));
        CUgraphExec graph = capture(&run, 1);
        for (int j = 0; j < COUNT_OF(scalars); j++) {
            REQUIRE(gemm_set_scalars(&run, scalars[j][0], scalars[j][1]));
            expect_replay(graph, &run);
        }
        gemm_release(&run);
    }
}

Test(cuda_programs, a_replay_follows_the_ends_of_groups)
{
    static const int32_t ends[][4] = {{128, 256, 384, 512}, {0, 3, 3, 470}, {500, 501, 512, 512}};
    const fused_case cases[] = {
        {CASE_BF16, &swiglu, SIZES(264, 512, 72), TN, GROUPS(ALONG_N, ends[0]), .alpha = 0x1p-4},
        {CASE_F16, &every_sum, SIZES(264, 512, 72), GROUPS(ALONG_N, ends[0])},
        {CASE_BF16, &no_formula, SIZES(264, 200, 512), NT, GROUPS(ALONG_K, ends[0])}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        fused_run run;
        CUgraph graph = NULL;
        CUgraphExec executable = NULL;
        fused_prepare(handle, &cases[i], &run);
        CUDA(driver.begin_capture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
        REQUIRE(fused_queue(&run));
        CUDA(driver.end_capture(stream, &graph));
        CUDA(driver.instantiate(&executable, graph, 0));
        for (int j = 0; j < COUNT_OF(ends); j++) {
            run.spec.ends = ends[j];
            fused_refill(&run);
            CUDA(driver.launch_graph(executable, stream));
            expect_fused_result(&run);
        }
        fused_release(&run);
    }
}

Test(cuda_programs, a_graph_outlives_its_handle)
{
    gemm_run run;
    REQUIRE(gemm_prepare(handle, &deep, &run));
    CUgraphExec graph = capture(&run, 1);
    close_handle();
    open_cuda_handle();
    gemm_hand_over(&run, handle);
    expect_replay(graph, &run);
    gemm_release(&run);
}

Test(cuda_programs, a_first_handle_in_a_context_leaves_a_blocking_streams_capture_whole)
{
    CUgraph graph = NULL;
    close_handle();
    new_context();
    CUDA(driver.create_stream(&stream, CU_STREAM_DEFAULT));
    CUDA(driver.begin_capture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    open_cuda_handle();
    CUDA(driver.end_capture(stream, &graph));
}

Test(cuda_programs, a_handle_can_come_and_go_during_a_capture)
{
    gemm_run run;
    CUgraph graph = NULL;
    CUgraphExec executable = NULL;
    REQUIRE(gemm_prepare(handle, &deep, &run));
    close_handle();

    CUDA(driver.begin_capture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    open_cuda_handle();
    REQUIRE(anyblasSetStream(handle, stream));
    REQUIRE(gemm_queue(handle, &run));
    close_handle();
    CUDA(driver.end_capture(stream, &graph));

    CUDA(driver.instantiate(&executable, graph, 0));
    open_cuda_handle();
    gemm_hand_over(&run, handle);
    expect_replay(executable, &run);
    gemm_release(&run);
}

TestSuite(cuda_targets, .init = load_driver, .fini = close_handle);

Test(cuda_targets, an_older_target_can_be_asked_for)
{
    anyblasDeviceInfo_t info;
    setenv("ANYBLAS_TARGET", "sm_75", 1);
    open_cuda_handle();
    REQUIRE(anyblasGetDevice(handle, &info));
    cr_expect_str_eq(info.target, "sm_75");
    expect_gemm(&deep);
}

/* The disk cache is keyed on this text, and one CUDA version has many builds. */
Test(cuda_targets, the_driver_is_described_with_its_build)
{
    anyblasDeviceInfo_t info;
    open_cuda_handle();
    REQUIRE(anyblasGetDevice(handle, &info));
    buffer maps = read_file("/proc/self/maps");
    char build[32] = "";
    const char *name = strstr(maps.data, "/libcuda.so.");
    const bool is_named = name && sscanf(name, "/libcuda.so.%31[0-9.]", build) == 1;
    buffer_free(&maps);
    if (!is_named || strlen(build) < strlen("525.60"))
        cr_skip_test("the driver's file is not named for its build");
    cr_expect(strstr(info.driver, build), "\"%s\" lacks %s", info.driver, build);
}
