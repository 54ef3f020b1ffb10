/* A captured launch that overlaps the one before it gives the graph a programmatic edge. */
#include "tests/cuda/cuda_fixture.h"

static CUstream stream;

static void open_on_stream(void)
{
    start_driver();
    CUDA(cuCtxSetCurrent(primary_context(0)));
    CUDA(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
    open_handle();
    REQUIRE(anyblasSetStream(handle, stream));
}

TestSuite(cuda_graph_edges, .init = open_on_stream, .fini = stop_driver);

/* Of the launches since the last count. */
static int count_overlaps(void)
{
    static int counted;
    int overlaps = 0;
    cr_assert_lt(counted, driver->launches);
    for (; counted < driver->launches; counted++)
        overlaps += pretend_launched(counted).overlaps;
    return overlaps;
}

enum { N = 1024 };
static const float two = 2;

static void call_levels_1_and_2(void)
{
    const float *a = absent_operand(1);
    float *x = absent_operand(2);
    float *y = absent_operand(3);
    REQUIRE(anyblasSaxpy(handle, N, &two, x, 1, y, 1));
    REQUIRE(anyblasSgemv(handle, ANYBLAS_OP_N, N, N, &two, a, N, x, 1, &two, y, 1));
}

static void call_level_3(void)
{
    REQUIRE(anyblasSsyrk(handle, ANYBLAS_FILL_MODE_LOWER, ANYBLAS_OP_N, N, N, &two,
                         absent_operand(1), N, &two, absent_operand(2), N));
}

Test(cuda_graph_edges, levels_1_and_2_overlap_only_outside_a_capture)
{
    call_levels_1_and_2();
    cr_expect_eq(count_overlaps(), driver->launches);
    CUDA(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    call_levels_1_and_2();
    cr_expect_eq(count_overlaps(), 0);
}

Test(cuda_graph_edges, a_captured_level_3_overlaps_where_gemm_in_its_type_does)
{
    CUDA(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    call_level_3();
    cr_expect_eq(count_overlaps(), driver->launches);
    REQUIRE(anyblasSetGraphOverlap(handle, ANYBLAS_GRAPH_OVERLAP_NARROW_GEMM));
    call_level_3();
    cr_expect_eq(count_overlaps(), 0);
}

Test(cuda_graph_edges, a_captured_gemm_overlaps_as_the_handle_says)
{
    static const case_type types[] = {CASE_F32, CASE_I8, CASE_C64, CASE_BF16, CASE_E4M3};
    static const int first_to_overlap[] = {[ANYBLAS_GRAPH_OVERLAP_PRODUCTS] = 0,
                                           [ANYBLAS_GRAPH_OVERLAP_NARROW_GEMM] = 3,
                                           [ANYBLAS_GRAPH_OVERLAP_NONE] = COUNT_OF(types)};
    CUDA(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    for (int mode = 0; mode < COUNT_OF(first_to_overlap); mode++) {
        if (mode > 0)
            REQUIRE(anyblasSetGraphOverlap(handle, (anyblasGraphOverlap_t)mode));
        EXPECT_INVALID(anyblasSetGraphOverlap(handle, (anyblasGraphOverlap_t)3), "overlap");
        for (int i = 0; i < COUNT_OF(types); i++) {
            REQUIRE(multiply(types[i], 64, 64, 65536));
            cr_expect_eq(count_overlaps() > 0, i >= first_to_overlap[mode], "%d, %d", mode, i);
        }
    }
}
