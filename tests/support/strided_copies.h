/* A round trip of a matrix through `handle`'s device, for the tests of every back end. */
#ifndef TESTS_SUPPORT_STRIDED_COPIES_H
#define TESTS_SUPPORT_STRIDED_COPIES_H

#include "tests/support/fixture.h"
#include "tests/support/memory.h"

#include <stdlib.h>

typedef struct {
    int64_t rows, cols, element_bytes, host_ld, device_ld;
} copy_case;

enum { COPY_MARGIN = 7 }; /* bytes on either side, which also misalign the matrix */

static inline size_t copy_extent(const copy_case *c, int64_t ld)
{
    return (size_t)(((c->cols - 1) * ld + c->rows) * c->element_bytes) + 2 * (size_t)COPY_MARGIN;
}

static inline char *noise(size_t bytes, uint64_t seed)
{
    char *data = host_array((int64_t)bytes, 1);
    for (size_t i = 0; i < bytes; i++) {
        seed = seed * 6364136223846793005U + 1442695040888963407U;
        data[i] = (char)(seed >> 56);
    }
    return data;
}

static inline void copy_on_host(const copy_case *c, const char *from, int64_t from_ld, char *to,
                                int64_t to_ld)
{
    for (int64_t col = 0; col < c->cols; col++)
        memcpy(to + COPY_MARGIN + col * to_ld * c->element_bytes,
               from + COPY_MARGIN + col * from_ld * c->element_bytes,
               (size_t)(c->rows * c->element_bytes));
}

/* Every byte of the destination is checked, in each direction. */
static inline void expect_round_trip(const copy_case *c)
{
    const size_t host_bytes = copy_extent(c, c->host_ld);
    const size_t device_bytes = copy_extent(c, c->device_ld);
    char *source = noise(host_bytes, 1);
    char *want = noise(device_bytes, 2);
    char *got = noise(device_bytes, 3);
    char *back = noise(host_bytes, 4);
    char *want_back = noise(host_bytes, 4);
    void *memory = NULL;
    REQUIRE(anyblasMalloc(handle, &memory, device_bytes));
    REQUIRE(anyblasUpload(handle, memory, want, device_bytes));
    char *matrix = (char *)memory + COPY_MARGIN;

    REQUIRE(anyblasUploadMatrix(handle, c->rows, c->cols, c->element_bytes, source + COPY_MARGIN,
                                c->host_ld, matrix, c->device_ld));
    REQUIRE(anyblasDownload(handle, got, memory, device_bytes));
    copy_on_host(c, source, c->host_ld, want, c->device_ld);
    cr_expect_arr_eq(got, want, device_bytes, "upload of %d x %d", (int)c->rows, (int)c->cols);

    REQUIRE(anyblasDownloadMatrix(handle, c->rows, c->cols, c->element_bytes, matrix, c->device_ld,
                                  back + COPY_MARGIN, c->host_ld));
    copy_on_host(c, source, c->host_ld, want_back, c->host_ld);
    cr_expect_arr_eq(back, want_back, host_bytes, "download of %d x %d", (int)c->rows,
                     (int)c->cols);

    REQUIRE(anyblasFree(handle, memory));
    free(source), free(want), free(got), free(back), free(want_back);
}

/* The last two have runs that straddle the staging slots, and runs that exceed one. */
static inline void expect_round_trips(void)
{
    static const copy_case cases[] = {
        {1, 1, 1, 1, 1},
        {5, 1, 4, 9, 7},
        {6, 7, 8, 6, 6},
        {5, 7, 3, 9, 5},
        {4, 9, 16, 4, 11},
        {33, 17, 2, 40, 35},
        {1, 20000, 4, 3, 2},
        {1, 20001, 2, 1, 5},
        {1001, 1100, 8, 1003, 1002},
        {1100000, 2, 4, 1100001, 1100002},
    };
    for (int i = 0; i < COUNT_OF(cases); i++)
        expect_round_trip(&cases[i]);
}

#endif
