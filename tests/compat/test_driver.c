/* cuBLAS's contract with CUDA's driver: contexts, memory and graphs. Each scenario runs on ours and
 * on real cuBLAS, which must pass it too. */
#include "tests/compat/libraries.h"
#include "tests/support/routines/contract.h"
#include "tests/support/routines/run.h"

#include <criterion/options.h>
#include <dlfcn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <time.h>

static library driver;

#define CUDA(...) cr_assert_eq(CALL(&driver, __VA_ARGS__), 0, "%s failed", #__VA_ARGS__)

static void open_driver(void)
{
    void *context = NULL;
    open_libraries();
    if (!nvidias.handle)
        return;
    driver.blas = dlopen("libcuda.so.1", RTLD_LAZY);
    CUDA(cuDevicePrimaryCtxRetain, &context, 0);
    CUDA(cuCtxSetCurrent, context);
}

TestSuite(driver, .init = open_driver, .fini = close_libraries);

enum { ORDER = 1024, ELEMENTS = ORDER * ORDER, BITS_OF_ONE = 0x3F800000 };
static const float one = 1, zero = 0;

static atomic_bool has_woken;

static void sleep_a_while(void *unused)
{
    (void)unused;
    nanosleep(&(struct timespec){.tv_nsec = 100000000}, NULL);
    has_woken = true;
}

static void hold_up_default_stream(void)
{
    has_woken = false;
    CUDA(cuLaunchHostFunc, NULL, sleep_a_while, NULL);
}

/* A, of zeros, and then C. */
static float *make_matrices(void)
{
    void *matrices = NULL;
    REQUIRE(anyblasMallocZeroed(handle, &matrices, 2 * ELEMENTS * sizeof(float)));
    return matrices;
}

static void fill_with_ones(float *a)
{
    CUDA(cuMemsetD32Async, a, BITS_OF_ONE, (size_t)ELEMENTS, NULL);
}

static anyblasStatus_t square(const library *from, void *held, float *a)
{
    return CALL(from, cublasSgemm_v2, held, 0, 0, ORDER, ORDER, ORDER, &one, a, ORDER, a, ORDER,
                &zero, a + ELEMENTS, ORDER);
}

static void expect_square_of_ones(const library *from, const float *a)
{
    float last = 0;
    CUDA(cuStreamSynchronize, NULL);
    CUDA(cuMemcpyDtoH_v2, &last, a + 2 * ELEMENTS - 1, sizeof last);
    cr_expect_eq(last, ORDER, "%s: %g", from->name, last);
}

static void *push_green_context(void)
{
    enum { SM_RESOURCE = 1, SMS = 16, DEFAULT_STREAM = 1 };
    uint64_t all[128] = {0}, part[128] = {0};
    unsigned groups = 1;
    void *description = NULL, *green = NULL, *context = NULL;
    REQUIRE(CALL_WITH_INT(&driver, cuDeviceGetDevResource, 0, all, SM_RESOURCE));
    CUDA(cuDevSmResourceSplitByCount, part, &groups, all, NULL, 0, SMS);
    CUDA(cuDevResourceGenerateDesc, &description, part, 1);
    CUDA(cuGreenCtxCreate, &green, description, 0, DEFAULT_STREAM);
    CUDA(cuCtxFromGreenCtx, &context, green);
    CUDA(cuCtxPushCurrent_v2, context);
    return green;
}

static void end_green_context(void *green)
{
    void *popped = NULL;
    CUDA(cuCtxPopCurrent_v2, &popped);
    CUDA(cuGreenCtxDestroy, green);
}

ON_BOTH(driver, work_is_ordered_in_the_current_context)
{
    require_nvidias_handle();
    float *a = make_matrices();
    void *green = push_green_context();
    /* A first call may compile for longer than the stream is held up. */
    REQUIRE(square(from, from->handle, a));
    hold_up_default_stream();
    fill_with_ones(a);
    REQUIRE(square(from, from->handle, a));
    expect_square_of_ones(from, a);
    end_green_context(green);
}

ON_BOTH(driver, an_lt_handle_outlives_the_context_of_its_first_call)
{
    require_nvidias_handle();
    void *lt = NULL, *operation = NULL, *layout = NULL;
    REQUIRE(CALL(from, cublasLtCreate, &lt));
    REQUIRE(CALL(from, cublasLtMatmulDescCreate, &operation, ANYBLAS_COMPUTE_32F, ANYBLAS_R_32F));
    REQUIRE(CALL(from, cublasLtMatrixLayoutCreate, &layout, ANYBLAS_R_32F, (int64_t)ORDER,
                 (int64_t)ORDER, (int64_t)ORDER));
    for (int turn = 0; turn < 4; turn++) {
        float *a = make_matrices(), *c = a + ELEMENTS;
        void *green = turn % 2 ? NULL : push_green_context();
        fill_with_ones(a);
        REQUIRE(CALL(from, cublasLtMatmul, lt, operation, &one, a, layout, a, layout, &zero, c,
                     layout, c, layout, NULL, NULL, (size_t)0, NULL));
        expect_square_of_ones(from, a);
        if (green)
            end_green_context(green);
    }
    REQUIRE(CALL(from, cublasLtDestroy, lt));
}

ON_BOTH(driver, destroying_a_handle_waits)
{
    require_nvidias_handle();
    void *held = NULL;
    float *a = make_matrices();
    REQUIRE(CALL(from, cublasCreate_v2, &held));
    REQUIRE(square(from, held, a));
    hold_up_default_stream();
    REQUIRE(square(from, held, a));
    REQUIRE(CALL(from, cublasDestroy_v2, held));
    cr_expect(has_woken, "%s", from->name);
    CUDA(cuCtxSynchronize, 0);
}

static void require_whole_gpu(void)
{
    require_nvidias_handle();
    if (criterion_options.jobs != 1)
        cr_skip_test("it needs the GPU to itself: -j1");
}

static size_t free_bytes(void)
{
    size_t left = 0, total = 0;
    CUDA(cuMemGetInfo_v2, &left, &total);
    return left;
}

ON_BOTH(driver, contexts_come_and_go_and_no_memory_is_lost)
{
    enum { ROUNDS = 3, SLACK = 16 << 20 };
    require_whole_gpu();
    size_t after_first = 0;
    for (int round = 0; round < ROUNDS; round++) {
        void *context = NULL, *held = NULL;
        float *a = NULL;
        CUDA(cuCtxCreate_v2, &context, 0, 0);
        CUDA(cuMemAlloc_v2, &a, 2 * ELEMENTS * sizeof *a);
        REQUIRE(CALL(from, cublasCreate_v2, &held));
        REQUIRE(square(from, held, a));
        REQUIRE(CALL(from, cublasDestroy_v2, held));
        CUDA(cuCtxDestroy_v2, context);
        after_first = round ? after_first : free_bytes();
    }
    cr_expect_gt(free_bytes() + SLACK, after_first, "%s", from->name);
}

ON_BOTH(driver, a_product_runs_with_memory_full)
{
    enum { MOST_BLOCKS = 512, LEAST_BYTES = 1 << 20 };
    require_whole_gpu();
    void *blocks[MOST_BLOCKS];
    int count = 0;
    float *a = make_matrices();
    fill_with_ones(a);
    for (size_t bytes = free_bytes(); bytes >= LEAST_BYTES && count < MOST_BLOCKS;) {
        if (CALL(&driver, cuMemAlloc_v2, &blocks[count], bytes))
            bytes /= 2;
        else
            count++;
    }
    const anyblasStatus_t status = square(from, from->handle, a);
    while (count > 0)
        CUDA(cuMemFree_v2, blocks[--count]);
    cr_assert_eq(status, ANYBLAS_STATUS_SUCCESS, "%s: %d", from->name, status);
    expect_square_of_ones(from, a);
}

/* Captures two calls. Returns how many nodes they make, or -1 if an edge carries data. */
static int count_plain_nodes(const library *from, const routine_case *c, const call_arguments *a)
{
    enum { NON_BLOCKING = 1, THREAD_LOCAL = 1, MOST_EDGES = 256 };
    void *stream = NULL, *graph = NULL, *starts[MOST_EDGES], *ends[MOST_EDGES];
    size_t edges = MOST_EDGES, nodes = 0;
    CUDA(cuStreamCreate, &stream, NON_BLOCKING);
    REQUIRE(CALL(from, cublasSetStream_v2, from->handle, stream));
    CUDA(cuStreamBeginCapture_v2, stream, THREAD_LOCAL);
    for (int i = 0; i < 2; i++)
        REQUIRE(call_routine(from, c, false, a));
    CUDA(cuStreamEndCapture, stream, &graph);
    CUDA(cuGraphGetNodes, graph, NULL, &nodes);
    const bool is_plain = CALL(&driver, cuGraphGetEdges, graph, starts, ends, &edges) == 0;
    REQUIRE(CALL(from, cublasSetStream_v2, from->handle, NULL));
    CUDA(cuGraphDestroy, graph);
    CUDA(cuStreamDestroy_v2, stream);
    return is_plain ? (int)nodes : -1;
}

Test(driver, graph_edges_are_plain_where_nvidias_are)
{
    require_nvidias_handle();
    int compared = 0;
    for (const routine *r = routines; r < routines + routine_count; r++) {
        if (r->name[strlen("anyblas")] != 'S' || r->traits & HAS_WIDE_RESULT)
            continue;
        routine_case c = plain_case(r, 70, 50);
        c.device_scalars = true;
        routine_run run = routine_prepare(&c);
        REQUIRE(routine_send(handle, &run));
        const call_arguments a = call_arguments_of(&run);
        if (count_plain_nodes(&nvidias, &c, &a) > 0) {
            cr_expect_gt(count_plain_nodes(&ours, &c, &a), 0, "%s", r->name);
            compared++;
        }
        routine_release(handle, &run);
    }
    cr_expect_gt(compared, 0);
}

ON_BOTH(driver, an_increment_of_0_takes_one_launch)
{
    enum { LENGTH = 100000, NON_BLOCKING = 1, THREAD_LOCAL = 1 };
    require_nvidias_handle();
    float *x = make_matrices(), *y = x + ELEMENTS;
    void *stream = NULL, *graph = NULL;
    size_t nodes = 0;
    CUDA(cuStreamCreate, &stream, NON_BLOCKING);
    REQUIRE(CALL(from, cublasSetStream_v2, from->handle, stream));
    CUDA(cuStreamBeginCapture_v2, stream, THREAD_LOCAL);
    REQUIRE(CALL(from, cublasScopy_v2, from->handle, LENGTH, x, 1, y, 0));
    REQUIRE(CALL(from, cublasSaxpy_v2, from->handle, LENGTH, &one, x, 1, y, 0));
    CUDA(cuStreamEndCapture, stream, &graph);
    CUDA(cuGraphGetNodes, graph, NULL, &nodes);
    cr_expect_eq(nodes, 2, "%s: %zu", from->name, nodes);
}
