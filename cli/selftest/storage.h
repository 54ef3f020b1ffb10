/* A batch of matrices on the host and on the device, with filler before, between and after its
 * columns. */
#ifndef CLI_SELFTEST_STORAGE_H
#define CLI_SELFTEST_STORAGE_H

#include "base/reference/matrix.h"
#include "base/reference/random.h"
#include "cli/support/shape.h"

typedef enum {
    LAYOUT_PADDED,  /* every column is aligned, however ragged the sizes */
    LAYOUT_SHIFTED, /* the address and the leading dimension are odd numbers of elements */
    LAYOUT_TIGHT,
    LAYOUT_COUNT
} layout;

const char *layout_name(layout which);

typedef struct {
    host_matrix matrix;  /* with its data once it is filled */
    int64_t start, size; /* in elements: of the first matrix, and of an allocation */
    unsigned char filler;
    char *host, *device; /* the allocations */
} storage;

typedef struct {
    storage a, b, c;
} gemm_storage;

gemm_storage lay_out_gemm(const shape *s, layout which);

/* The shape as the selector must be told of it. */
anyblasGemmProblem_t stored_problem(const shape *s, layout which, anyblasMath_t math);

/* Makes the host's copy, with random values or else with NaNs. */
void fill_storage(storage *x, random_seed seed, bool is_random);

/* In the host's copy of op(X), in the first product. */
void *element_at(const storage *x, int64_t row, int64_t col);

static inline char *first_on_device(const storage *x)
{
    return x->device + x->start * x->matrix.type->bytes;
}

bool upload_storage(anyblasHandle_t handle, storage *x);

/* Also fails if the filler has changed. */
bool download_storage(anyblasHandle_t handle, const storage *x);

void free_storage(anyblasHandle_t handle, const storage *x);

#endif
