/* Copies of matrices and vectors, with a handle and without. */
#include "tests/interpreter/interpreter.h"
#include "tests/support/strided_copies.h"

#include <pthread.h>

DEVICE_SUITE(transfers);

static int *device_ints(int count)
{
    static const int zeros[16];
    void *memory = NULL;
    REQUIRE(anyblasMalloc(handle, &memory, (size_t)count * sizeof(int)));
    REQUIRE(anyblasUpload(handle, memory, zeros, (size_t)count * sizeof(int)));
    return memory;
}

Test(transfers, only_the_matrix_is_copied)
{
    expect_round_trips();
}

typedef struct {
    pthread_t thread;
    uint64_t seed;
    int intact_trips;
} copier;

enum { COPIERS = 12, TRIPS = 4 }; /* more threads than CUDA has pinned stages */

static void *copy_there_and_back(void *context)
{
    enum { BYTES = (5 << 20) + 3 };
    copier *self = context;
    char *sent = noise(BYTES + TRIPS, self->seed);
    char *back = host_array(BYTES, 1);
    void *memory = NULL;
    (void)anyblasMalloc(handle, &memory, BYTES);
    for (int trip = 0; trip < TRIPS; trip++)
        self->intact_trips +=
            anyblasUpload(handle, memory, sent + trip, BYTES) == ANYBLAS_STATUS_SUCCESS &&
            anyblasDownload(handle, back, memory, BYTES) == ANYBLAS_STATUS_SUCCESS &&
            memcmp(back, sent + trip, BYTES) == 0;
    (void)anyblasFree(handle, memory);
    free(sent), free(back);
    return NULL;
}

Test(transfers, threads_make_large_copies_at_once)
{
    copier copiers[COPIERS];
    for (int i = 0; i < COPIERS; i++) {
        copiers[i] = (copier){.seed = (uint64_t)i};
        cr_assert_eq(pthread_create(&copiers[i].thread, NULL, copy_there_and_back, &copiers[i]), 0);
    }
    for (int i = 0; i < COPIERS; i++) {
        pthread_join(copiers[i].thread, NULL);
        cr_expect_eq(copiers[i].intact_trips, TRIPS);
    }
}

Test(transfers, the_interpreter_copies_alike)
{
    close_handle();
    do_without_disk_cache();
    REQUIRE(interpreter_create_handle(&(interpreter_options){.target = "sm_80"}, &handle));
    expect_round_trip(&(copy_case){33, 17, 2, 40, 35});
}

Test(transfers, forms_without_a_handle_reach_the_default_device)
{
    const int from[] = {1, 2, 3, 4, 5, 6};
    int *memory = device_ints(10);
    int got[10] = {0};
    REQUIRE(anyblasSetMatrix(2, 2, sizeof(int), from, 3, memory, 4));
    REQUIRE(anyblasSetVector(2, sizeof(int), from + 2, 3, memory + 7, 2));
    REQUIRE(anyblasDownload(handle, got, memory, sizeof got));
    cr_expect_arr_eq(got, ((int[]){1, 2, 0, 0, 4, 5, 0, 3, 0, 6}), sizeof got);

    memset(got, 0, sizeof got);
    REQUIRE(anyblasGetMatrix(2, 2, sizeof(int), memory, 4, got, 3));
    REQUIRE(anyblasGetVector(2, sizeof(int), memory + 7, 2, got + 2, 3));
    cr_expect_arr_eq(got, from, sizeof from);
    REQUIRE(anyblasFree(handle, memory));
}

Test(transfers, asynchronous_forms_keep_their_order_in_the_stream)
{
    const int from[] = {1, 2, 3, 4, 5, 6};
    int *memory = device_ints(10);
    int got[8] = {0};
    anyblasStream_t stream = NULL;
    REQUIRE(anyblasStreamCreate(handle, &stream));
    REQUIRE(anyblasSetStream(handle, stream));
    REQUIRE(anyblasSetMatrixAsync(2, 2, sizeof(int), from, 3, memory, 4, stream));
    REQUIRE(anyblasGetVectorAsync(2, sizeof(int), memory, 4, got, 2, stream));
    REQUIRE(anyblasSetVectorAsync(2, sizeof(int), from + 2, 3, memory, 4, stream));
    REQUIRE(anyblasGetMatrixAsync(2, 2, sizeof(int), memory, 4, got + 3, 3, stream));
    REQUIRE(anyblasSynchronize(handle));
    cr_expect_arr_eq(got, ((int[]){1, 0, 4, 3, 2, 0, 6, 5}), sizeof got);
    REQUIRE(anyblasStreamDestroy(handle, stream));
    REQUIRE(anyblasFree(handle, memory));
}

Test(transfers, bad_arguments_are_named_and_change_nothing)
{
    int host[4] = {1, 2, 3, 4};
    int *memory = device_ints(4);
    EXPECT_REFUSAL(anyblasUploadMatrix(NULL, 1, 1, 4, host, 1, memory, 1),
                   ANYBLAS_STATUS_NOT_INITIALIZED, "handle");
    EXPECT_REFUSAL(anyblasDownloadMatrix(NULL, 1, 1, 4, memory, 1, host, 1),
                   ANYBLAS_STATUS_NOT_INITIALIZED, "handle");
    EXPECT_INVALID(anyblasUploadMatrix(handle, -1, 1, 4, host, 1, memory, 1), "rows");
    EXPECT_INVALID(anyblasUploadMatrix(handle, 2, 2, 4, host, 1, memory, 2), "ldsrc");
    EXPECT_INVALID(anyblasDownloadMatrix(handle, 2, 2, 4, memory, 2, host, 1), "lddst");
    EXPECT_INVALID(anyblasDownloadMatrix(handle, 2, 2, 4, NULL, 2, host, 2), "src");
    EXPECT_INVALID(anyblasSetMatrix(1, -1, 4, host, 1, memory, 1), "cols");
    EXPECT_INVALID(anyblasSetMatrix(0, 0, 4, host, 0, memory, 1), "lda");
    EXPECT_INVALID(anyblasGetMatrix(2, 2, 4, memory, 2, NULL, 2), "B");
    EXPECT_INVALID(anyblasSetVector(-1, 4, host, 1, memory, 1), "n");
    EXPECT_INVALID(anyblasSetVector(2, 0, host, 1, memory, 1), "elemSize");
    EXPECT_INVALID(anyblasSetVector(2, 4, host, -1, memory, 1), "incx");
    EXPECT_INVALID(anyblasGetVector(2, 4, memory, 1, host, 0), "incy");
    EXPECT_INVALID(anyblasSetVector(2, 4, host, 1, memory, INT64_C(1) << 62), "overflows");
    EXPECT_INVALID(anyblasGetMatrix(INT64_MAX, 1, 2, memory, INT64_MAX, host, INT64_MAX),
                   "overflows");
    REQUIRE(anyblasSetVector(0, 4, NULL, 1, NULL, 1));
    REQUIRE(anyblasDownloadMatrix(handle, 0, 3, 4, NULL, 1, NULL, 1));

    cr_expect_arr_eq(host, ((int[]){1, 2, 3, 4}), sizeof host);
    REQUIRE(anyblasDownload(handle, host, memory, sizeof host));
    cr_expect_arr_eq(host, ((int[4]){0}), sizeof host);
    REQUIRE(anyblasFree(handle, memory));
}
