/* Reading an entry's parameters from PTX, which needs no device. */
#include "backends/cuda/ptx_entry.h"
#include "tests/support/fixture.h"

static const char ptx[] = "// .entry first(.param .u32 gone)\n"
                          ".visible .entry first_of_two() { ret; }\n"
                          ".entry none { ret; }\n"
                          ".visible .entry first(\n"
                          "    .param .u64 .ptr .global .align 16 x, /* .param .u8 a, */\n"
                          "    .param.f32 s16,\n"
                          "    .param .align 8 .b8 pair[8] // the last\n"
                          ") .maxntid 256, 1, 1 { ret; }\n"
                          ".entry fixed() .minnctapersm 2 .reqntid 0x20,4 { ret; }";
static const unsigned block[3] = {32, 1, 1};

Test(cuda_ptx_entry, parameters_are_counted_and_measured)
{
    kernel_interface interface = {3, .parameters = {{true, 1}, {false, 4}, {false, 8}}};
    REQUIRE(check_ptx_entry(ptx, "first", &interface, block));
    REQUIRE(check_ptx_entry(ptx, "first_of_two", &(kernel_interface){0}, block));
    REQUIRE(check_ptx_entry(ptx, "none", &(kernel_interface){0}, block));
    EXPECT_INVALID(check_ptx_entry(ptx, "firs", &interface, block), "firs");
    EXPECT_INVALID(check_ptx_entry(ptx, "none", &interface, block), "parameterCount");
    interface.parameter_count = 2;
    EXPECT_INVALID(check_ptx_entry(ptx, "first", &interface, block), "parameterCount");
    interface.parameters[1].bytes = 8;
    EXPECT_INVALID(check_ptx_entry(ptx, "first", &interface, block), "bytes");
}

Test(cuda_ptx_entry, a_required_block_is_the_only_one)
{
    const kernel_interface none = {0};
    REQUIRE(check_ptx_entry(ptx, "fixed", &none, (unsigned[]){32, 4, 1}));
    EXPECT_INVALID(check_ptx_entry(ptx, "fixed", &none, block), "blockSize");
    EXPECT_INVALID(check_ptx_entry(ptx, "fixed", &none, (unsigned[]){32, 4, 2}), "blockSize");
}

Test(cuda_ptx_entry, text_that_is_cut_short_ends_the_reading)
{
    const kernel_interface interface = {3, .parameters = {{true, 1}, {false, 4}, {false, 8}}};
    for (size_t length = 0; length < (size_t)(strstr(ptx, "pair[") - ptx); length++) {
        buffer cut = {0};
        buffer_append(&cut, ptx, length);
        cr_expect_eq(check_ptx_entry(cut.data, "first", &interface, block),
                     ANYBLAS_STATUS_INVALID_VALUE);
        buffer_free(&cut);
    }
}
