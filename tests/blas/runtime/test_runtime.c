/* Errors, handles, settings, streams, events, workspaces and memory. */
#include "tests/support/fixture.h"

#include <pthread.h>
#include <stdlib.h>

static const gemm_case small = {.m = 64, .n = 64, .k = 64, .alpha = 1};
static const gemm_case split = {.m = 2, .n = 1, .k = 400000, .alpha = 1, .data = DATA_INTEGERS};

Test(status, every_status_has_its_name_and_its_own_string)
{
#define NAMED(status)   \
    {                   \
        status, #status \
    }
    static const struct {
        anyblasStatus_t status;
        const char *name;
    } all[] = {
        NAMED(ANYBLAS_STATUS_SUCCESS),          NAMED(ANYBLAS_STATUS_NOT_INITIALIZED),
        NAMED(ANYBLAS_STATUS_ALLOC_FAILED),     NAMED(ANYBLAS_STATUS_INVALID_VALUE),
        NAMED(ANYBLAS_STATUS_ARCH_MISMATCH),    NAMED(ANYBLAS_STATUS_MAPPING_ERROR),
        NAMED(ANYBLAS_STATUS_EXECUTION_FAILED), NAMED(ANYBLAS_STATUS_INTERNAL_ERROR),
        NAMED(ANYBLAS_STATUS_NOT_SUPPORTED),    NAMED(ANYBLAS_STATUS_LICENSE_ERROR),
    };
    for (int i = 0; i < COUNT_OF(all); i++) {
        cr_expect_str_eq(anyblasGetStatusName(all[i].status), all[i].name);
        for (int j = 0; j < i; j++)
            cr_expect_str_neq(anyblasGetStatusString(all[i].status),
                              anyblasGetStatusString(all[j].status));
    }
}

Test(status, an_unknown_status_still_has_text)
{
    static const int unknown[] = {-1, 2, 17, 1000};
    for (int i = 0; i < COUNT_OF(unknown); i++) {
        cr_expect_gt(strlen(anyblasGetStatusName((anyblasStatus_t)unknown[i])), 0);
        cr_expect_gt(strlen(anyblasGetStatusString((anyblasStatus_t)unknown[i])), 0);
    }
}

static void *fail_on_another_thread(void *started_empty)
{
    *(bool *)started_empty = *anyblasGetLastError() == '\0';
    anyblasGetVersion(NULL, NULL);
    return NULL;
}

Test(status, the_last_error_belongs_to_its_thread)
{
    cr_expect_str_empty(anyblasGetLastError());
    EXPECT_REFUSAL(anyblasSynchronize(NULL), ANYBLAS_STATUS_NOT_INITIALIZED, "handle");
    char *mine = strdup(anyblasGetLastError());

    bool started_empty = false;
    pthread_t thread;
    cr_assert_eq(pthread_create(&thread, NULL, fail_on_another_thread, &started_empty), 0);
    pthread_join(thread, NULL);
    cr_expect(started_empty);
    cr_expect_str_eq(anyblasGetLastError(), mine);
    free(mine);
}

Test(status, the_version_needs_no_handle)
{
    int version = 0;
    REQUIRE(anyblasGetVersion(NULL, &version));
    cr_expect_eq(version, ANYBLAS_VERSION);
    EXPECT_INVALID(anyblasGetVersion(NULL, NULL), "version");
}

#define EXPECT_NO_HANDLE(call) EXPECT_REFUSAL(call, ANYBLAS_STATUS_NOT_INITIALIZED, "handle")

Test(status, a_null_handle_is_not_initialized)
{
    anyblasDeviceInfo_t info;
    anyblasStream_t stream = NULL;
    anyblasEvent_t event = NULL;
    anyblasPointerMode_t pointer_mode = ANYBLAS_POINTER_MODE_HOST;
    anyblasMath_t math = ANYBLAS_DEFAULT_MATH;
    anyblasSelector_t selector = NULL;
    void *memory = NULL;
    float value = 0;
    EXPECT_NO_HANDLE(anyblasDestroy(NULL));
    EXPECT_NO_HANDLE(anyblasGetDevice(NULL, &info));
    EXPECT_NO_HANDLE(anyblasSetStream(NULL, NULL));
    EXPECT_NO_HANDLE(anyblasGetStream(NULL, &stream));
    EXPECT_NO_HANDLE(anyblasSetWorkspace(NULL, NULL, 0));
    EXPECT_NO_HANDLE(anyblasSetPointerMode(NULL, pointer_mode));
    EXPECT_NO_HANDLE(anyblasGetPointerMode(NULL, &pointer_mode));
    EXPECT_NO_HANDLE(anyblasSetMathMode(NULL, math));
    EXPECT_NO_HANDLE(anyblasGetMathMode(NULL, &math));
    EXPECT_NO_HANDLE(anyblasStreamCreate(NULL, &stream));
    EXPECT_NO_HANDLE(anyblasStreamDestroy(NULL, stream));
    EXPECT_NO_HANDLE(anyblasEventCreate(NULL, &event));
    EXPECT_NO_HANDLE(anyblasEventDestroy(NULL, event));
    EXPECT_NO_HANDLE(anyblasEventRecord(NULL, event));
    EXPECT_NO_HANDLE(anyblasEventElapsedTime(NULL, &value, event, event));
    EXPECT_NO_HANDLE(anyblasMalloc(NULL, &memory, 4));
    EXPECT_NO_HANDLE(anyblasFree(NULL, NULL));
    EXPECT_NO_HANDLE(anyblasUpload(NULL, memory, &value, sizeof value));
    EXPECT_NO_HANDLE(anyblasDownload(NULL, &value, memory, sizeof value));
    EXPECT_NO_HANDLE(anyblasSelectorCreateFromHandle(&selector, NULL));
    EXPECT_NO_HANDLE(anyblasSetGemmAlgorithm(NULL, NULL));
}

DEVICE_SUITE(handles);

Test(handles, null_outputs_are_refused)
{
    EXPECT_INVALID(anyblasCreate(NULL), "handle");
    EXPECT_INVALID(anyblasGetDeviceCount(NULL), "count");
    EXPECT_INVALID(anyblasGetDeviceInfo(0, NULL), "info");
    EXPECT_INVALID(anyblasGetDevice(handle, NULL), "info");
    EXPECT_INVALID(anyblasGetStream(handle, NULL), "stream");
    EXPECT_INVALID(anyblasGetPointerMode(handle, NULL), "mode");
    EXPECT_INVALID(anyblasGetMathMode(handle, NULL), "mode");
    EXPECT_INVALID(anyblasStreamCreate(handle, NULL), "stream");
    EXPECT_INVALID(anyblasEventCreate(handle, NULL), "event");
    EXPECT_INVALID(anyblasMalloc(handle, NULL, 4), "pointer");
}

Test(handles, the_device_is_listed_and_opens_by_its_id)
{
    anyblasDeviceInfo_t mine, other;
    REQUIRE(anyblasGetDevice(handle, &mine));
    cr_expect(*mine.name && *mine.driver && *mine.target && mine.memoryBytes > 0);

    int count = 0, matches = 0;
    REQUIRE(anyblasGetDeviceCount(&count));
    for (int i = 0; i < count; i++) {
        REQUIRE(anyblasGetDeviceInfo(i, &other));
        matches += strcmp(other.id, mine.id) == 0 && strcmp(other.name, mine.name) == 0;
    }
    cr_expect_eq(matches, 1);
    EXPECT_INVALID(anyblasGetDeviceInfo(-1, &other), "index");
    EXPECT_INVALID(anyblasGetDeviceInfo(count, &other), "index");

    close_handle();
    REQUIRE(anyblasCreateOnDevice(&handle, mine.id));
    REQUIRE(anyblasGetDevice(handle, &other));
    cr_expect_str_eq(other.id, mine.id);
}

Test(handles, modes_keep_the_last_valid_value)
{
    anyblasPointerMode_t pointer_mode = ANYBLAS_POINTER_MODE_DEVICE;
    REQUIRE(anyblasGetPointerMode(handle, &pointer_mode));
    cr_expect_eq(pointer_mode, ANYBLAS_POINTER_MODE_HOST);
    REQUIRE(anyblasSetPointerMode(handle, ANYBLAS_POINTER_MODE_DEVICE));
    EXPECT_INVALID(anyblasSetPointerMode(handle, (anyblasPointerMode_t)2), "mode");
    REQUIRE(anyblasGetPointerMode(handle, &pointer_mode));
    cr_expect_eq(pointer_mode, ANYBLAS_POINTER_MODE_DEVICE);

    const anyblasMath_t flagged =
        ANYBLAS_PEDANTIC_MATH | ANYBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION;
    anyblasMath_t math = ANYBLAS_DEFAULT_MATH;
    REQUIRE(anyblasSetMathMode(handle, ANYBLAS_FAST_MATH |
                                           ANYBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION));
    REQUIRE(anyblasSetMathMode(handle, flagged));
    EXPECT_INVALID(anyblasSetMathMode(handle, ANYBLAS_FAST_MATH | ANYBLAS_PEDANTIC_MATH), "mode");
    EXPECT_INVALID(anyblasSetMathMode(handle, (anyblasMath_t)7), "mode");
    EXPECT_INVALID(anyblasSetMathMode(handle, (anyblasMath_t)32), "mode");
    REQUIRE(anyblasGetMathMode(handle, &math));
    cr_expect_eq(math, flagged);
}

Test(handles, every_math_mode_but_tf32_keeps_f32_accuracy)
{
    for (anyblasMath_t math = ANYBLAS_DEFAULT_MATH; math < ANYBLAS_TF32_TENSOR_OP_MATH; math++) {
        REQUIRE(anyblasSetMathMode(handle, math));
        expect_gemm(&small);
    }
}

Test(handles, settings_do_not_spread_to_other_handles)
{
    anyblasHandle_t other = NULL;
    anyblasStream_t stream = NULL, mine = NULL;
    REQUIRE(anyblasCreate(&other));
    REQUIRE(anyblasStreamCreate(other, &stream));
    REQUIRE(anyblasSetStream(other, stream));
    REQUIRE(anyblasSetPointerMode(other, ANYBLAS_POINTER_MODE_DEVICE));

    REQUIRE(anyblasGetStream(handle, &mine));
    cr_expect_null(mine);
    expect_gemm(&small);
    REQUIRE(anyblasStreamDestroy(other, stream));
    REQUIRE(anyblasDestroy(other));
}

Test(handles, queued_work_and_memory_outlive_their_handle)
{
    gemm_run run;
    REQUIRE(gemm_prepare(handle, &split, &run));
    REQUIRE(gemm_queue(handle, &run));
    close_handle();
    open_handle();
    gemm_hand_over(&run, handle);
    expect_result(&run);
    gemm_release(&run);
}

DEVICE_SUITE(streams);

Test(streams, destroying_the_current_stream_returns_to_the_default)
{
    anyblasStream_t stream = NULL, current = NULL;
    REQUIRE(anyblasStreamCreate(handle, &stream));
    REQUIRE(anyblasSetStream(handle, stream));
    REQUIRE(anyblasGetStream(handle, &current));
    cr_expect(stream && current == stream);

    REQUIRE(anyblasStreamDestroy(handle, stream));
    REQUIRE(anyblasGetStream(handle, &current));
    cr_expect_null(current);
    expect_gemm(&small);
}

Test(streams, queued_work_outlives_its_stream)
{
    gemm_run run;
    anyblasStream_t stream = NULL;
    device_block spare;
    REQUIRE(gemm_prepare(handle, &split, &run));
    REQUIRE(block_allocate(handle, 4, false, &spare));
    REQUIRE(anyblasStreamCreate(handle, &stream));
    REQUIRE(anyblasSetStream(handle, stream));
    REQUIRE(gemm_queue(handle, &run));
    REQUIRE(anyblasStreamDestroy(handle, stream));
    block_free(&spare); /* waits for the whole device */
    expect_result(&run);
    gemm_release(&run);
}

Test(streams, do_not_share_scratch_memory)
{
    enum { STREAMS = 4, ROUNDS = 8 };
    anyblasStream_t streams[STREAMS];
    gemm_run runs[STREAMS];
    for (int i = 0; i < STREAMS; i++) {
        gemm_case c = split;
        c.k += 4 * i;
        c.beta = 1;
        REQUIRE(anyblasStreamCreate(handle, &streams[i]));
        REQUIRE(gemm_prepare(handle, &c, &runs[i]));
    }
    for (int call = 0; call < STREAMS * ROUNDS; call++) {
        REQUIRE(anyblasSetStream(handle, streams[call % STREAMS]));
        REQUIRE(gemm_queue(handle, &runs[call % STREAMS]));
    }
    for (int i = 0; i < STREAMS; i++) {
        REQUIRE(anyblasSetStream(handle, streams[i]));
        runs[i].spec.alpha = ROUNDS;
        expect_result(&runs[i]);
        gemm_release(&runs[i]);
        REQUIRE(anyblasStreamDestroy(handle, streams[i]));
    }
}

Test(streams, events_mark_times_in_order)
{
    anyblasEvent_t events[3];
    gemm_run run;
    REQUIRE(gemm_prepare(handle, &split, &run));
    for (int i = 0; i < COUNT_OF(events); i++) {
        REQUIRE(anyblasEventCreate(handle, &events[i]));
        REQUIRE(anyblasEventRecord(handle, events[i]));
        REQUIRE(gemm_queue(handle, &run));
    }
    float one_call = 0, two_calls = 0;
    REQUIRE(anyblasEventElapsedTime(handle, &one_call, events[0], events[1]));
    REQUIRE(anyblasEventElapsedTime(handle, &two_calls, events[0], events[2]));
    cr_expect(0 < one_call && one_call < two_calls, "%g ms, then %g ms", one_call, two_calls);
    for (int i = 0; i < COUNT_OF(events); i++)
        REQUIRE(anyblasEventDestroy(handle, events[i]));
    gemm_release(&run);
}

Test(streams, an_event_must_exist_and_have_been_recorded)
{
    anyblasEvent_t recorded = NULL, fresh = NULL;
    float milliseconds = 0;
    REQUIRE(anyblasEventCreate(handle, &recorded));
    REQUIRE(anyblasEventCreate(handle, &fresh));
    REQUIRE(anyblasEventRecord(handle, recorded));
    EXPECT_INVALID(anyblasEventElapsedTime(handle, &milliseconds, recorded, fresh), "");
    EXPECT_INVALID(anyblasEventElapsedTime(handle, &milliseconds, fresh, recorded), "");
    EXPECT_INVALID(anyblasEventElapsedTime(handle, &milliseconds, NULL, recorded), "start");
    EXPECT_INVALID(anyblasEventElapsedTime(handle, NULL, recorded, recorded), "milliseconds");
    EXPECT_INVALID(anyblasEventRecord(handle, NULL), "event");
    REQUIRE(anyblasEventDestroy(handle, recorded));
    REQUIRE(anyblasEventDestroy(handle, fresh));
}

DEVICE_SUITE(workspace);

enum { ARENA_BYTES = 2 << 20 };
static unsigned char arena_copy[ARENA_BYTES];

/* Every float in it is a NaN, and every counter is at its largest. */
static device_block dirty_arena(void)
{
    device_block smem;
    memset(arena_copy, 0xff, ARENA_BYTES);
    REQUIRE(block_allocate(handle, ARENA_BYTES, false, &smem));
    REQUIRE(block_write(&smem, 0, arena_copy, ARENA_BYTES));
    return smem;
}

/* One past the last byte that has been written. */
static size_t bytes_used(const device_block *smem)
{
    REQUIRE(block_read(smem, 0, arena_copy, ARENA_BYTES));
    size_t used = ARENA_BYTES;
    while (used > 0 && arena_copy[used - 1] == 0xff)
        used--;
    return used;
}

Test(workspace, any_size_and_contents_work_and_nothing_past_it_is_written)
{
    static const size_t sizes[] = {0, 1, 1000, 16 << 10, 1 << 20};
    device_block smem = dirty_arena();
    for (int i = 0; i < COUNT_OF(sizes); i++) {
        REQUIRE(anyblasSetWorkspace(handle, smem.address, sizes[i]));
        expect_gemm(&split);
        expect_gemm(&(gemm_case){.m = 64, .n = 64, .k = 8192, .alpha = 1, .data = DATA_INTEGERS});
        cr_expect_leq(bytes_used(&smem), sizes[i], "a workspace of %zu bytes", sizes[i]);
    }
    cr_expect_gt(bytes_used(&smem), 0, "no call used the workspace");
    block_free(&smem);
}

Test(workspace, setting_a_stream_forgets_it)
{
    device_block smem = dirty_arena();
    REQUIRE(anyblasSetWorkspace(handle, smem.address, ARENA_BYTES));
    REQUIRE(anyblasSetStream(handle, NULL));
    expect_gemm(&split);
    cr_expect_eq(bytes_used(&smem), 0);
    block_free(&smem);
}

Test(workspace, a_misaligned_one_is_refused_and_the_old_one_kept)
{
    device_block smem = dirty_arena();
    REQUIRE(anyblasSetWorkspace(handle, smem.address, ARENA_BYTES));
    EXPECT_INVALID(anyblasSetWorkspace(handle, (char *)smem.address + 128, 1024), "workspace");
    EXPECT_INVALID(anyblasSetWorkspace(handle, NULL, 1024), "workspace");
    expect_gemm(&split);
    cr_expect_gt(bytes_used(&smem), 0);
    block_free(&smem);
}

DEVICE_SUITE(memory);

Test(memory, is_aligned_and_takes_pointer_arithmetic)
{
    char *text = NULL, copy[8] = "";
    REQUIRE(anyblasMalloc(handle, (void **)&text, sizeof copy));
    cr_expect_eq((uintptr_t)text % 256, 0);
    REQUIRE(anyblasUpload(handle, text, "abcdefg", sizeof copy));
    REQUIRE(anyblasUpload(handle, text + 3, "XYZ", 3));
    REQUIRE(anyblasDownload(handle, copy, text + 1, sizeof copy - 1));
    cr_expect_str_eq(copy, "bcXYZg");
    REQUIRE(anyblasFree(handle, text));
}

Test(memory, zero_bytes_need_no_pointers)
{
    void *pointer = &pointer;
    REQUIRE(anyblasMalloc(handle, &pointer, 0));
    cr_expect_null(pointer);
    REQUIRE(anyblasUpload(handle, NULL, NULL, 0));
    REQUIRE(anyblasDownload(handle, NULL, NULL, 0));
    REQUIRE(anyblasFree(handle, NULL));
}

Test(memory, null_pointers_are_refused)
{
    float value = 0;
    void *pointer = NULL;
    REQUIRE(anyblasMalloc(handle, &pointer, sizeof value));
    EXPECT_INVALID(anyblasUpload(handle, NULL, &value, sizeof value), "dst");
    EXPECT_INVALID(anyblasUpload(handle, pointer, NULL, sizeof value), "src");
    EXPECT_INVALID(anyblasDownload(handle, NULL, pointer, sizeof value), "dst");
    EXPECT_INVALID(anyblasDownload(handle, &value, NULL, sizeof value), "src");
    REQUIRE(anyblasFree(handle, pointer));
}

Test(memory, running_out_is_a_status)
{
    void *pointer = NULL;
    EXPECT_REFUSAL(anyblasMalloc(handle, &pointer, (size_t)1 << 46), ANYBLAS_STATUS_ALLOC_FAILED,
                   "");
    EXPECT_REFUSAL(anyblasMalloc(handle, &pointer, SIZE_MAX), ANYBLAS_STATUS_ALLOC_FAILED, "");
    expect_gemm(&small);
}
