/* A batch of matrices in device memory, with filler before, between and after its columns. */
#ifndef CLI_SELFTEST_STORAGE_H
#define CLI_SELFTEST_STORAGE_H

#include "cli/support/shape.h"

typedef enum {
    LAYOUT_PADDED,  /* every column is aligned, however ragged the sizes */
    LAYOUT_SHIFTED, /* the address and the leading dimension are odd numbers of elements */
    LAYOUT_TIGHT,
    LAYOUT_COUNT
} layout;

const char *layout_name(layout which);

typedef struct {
    int64_t rows, cols, batch, element_bytes;
    int64_t start, leading; /* in elements */
    unsigned char filler;
    char *device; /* the allocation, once it is uploaded */
} storage;

typedef struct {
    storage a, b, c;
} gemm_storage;

gemm_storage lay_out_gemm(const shape *s, layout which);

/* The shape as the selector must be told of it. */
anyblasGemmProblem_t stored_problem(const shape *s, layout which, anyblasMath_t math);

static inline int64_t batch_stride(const storage *x)
{
    return x->leading * x->cols;
}

static inline char *first_element(const storage *x)
{
    return x->device + x->start * x->element_bytes;
}

/* The size of the host's copy, which is tight. */
static inline int64_t tight_bytes(const storage *x)
{
    return x->rows * x->cols * x->batch * x->element_bytes;
}

/* The caller frees `device`, even if the upload fails. */
bool upload_matrices(anyblasHandle_t handle, storage *x, const char *tight);

/* Also fails if the filler has changed. */
bool download_matrices(anyblasHandle_t handle, const storage *x, char *tight);

#endif
