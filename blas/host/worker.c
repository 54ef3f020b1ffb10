#include "blas/host/worker.h"

#include <stdlib.h>
#include <sys/param.h>

enum { COLUMN_ALIGNMENT = 16 }; /* lets kernels load whole vectors */

int64_t device_ld(const operand *array)
{
    const int64_t multiple = COLUMN_ALIGNMENT / (int64_t)size_of(array->type);
    return array->rows <= 1 ? 1 : roundup(array->rows, multiple);
}

size_t device_bytes(const operand *array)
{
    return (size_t)(device_ld(array) * array->cols) * size_of(array->type);
}

static void free_staging(worker *self)
{
    free(self->staging);
    self->staging = NULL;
    self->staging_bytes = 0;
}

static anyblasStatus_t reserve_staging(worker *self, const operand *array)
{
    const size_t bytes = (size_t)(array->rows * array->cols) * size_of(array->type);
    if (bytes <= self->staging_bytes)
        return ANYBLAS_STATUS_SUCCESS;
    free_staging(self);
    self->staging = malloc(bytes);
    if (!self->staging)
        return ANYBLAS_STATUS_ALLOC_FAILED;
    self->staging_bytes = bytes;
    return ANYBLAS_STATUS_SUCCESS;
}

/* Room for a tile is kept, because touching fresh pages takes longer than copying to them. */
static anyblasStatus_t leave_staging(worker *self, anyblasStatus_t status)
{
    if (self->staging_bytes > MAX_TILE_BYTES)
        free_staging(self);
    return status;
}

static bool is_plain(const operand *array)
{
    return array->ld > 0 && !array->conjugated;
}

anyblasStatus_t upload(worker *self, void *to, const operand *from)
{
    const int64_t size = (int64_t)size_of(from->type);
    if (is_plain(from))
        return anyblasUploadMatrix(self->handle, from->rows, from->cols, size, from->first,
                                   from->ld, to, device_ld(from));
    TRY(reserve_staging(self, from));
    gather(self->staging, from);
    return leave_staging(self, anyblasUploadMatrix(self->handle, from->rows, from->cols, size,
                                                   self->staging, from->rows, to, device_ld(from)));
}

anyblasStatus_t download(worker *self, const operand *to, const void *from)
{
    const int64_t size = (int64_t)size_of(to->type);
    if (is_plain(to) && to->use == WRITTEN && !to->triangle)
        return anyblasDownloadMatrix(self->handle, to->rows, to->cols, size, from, device_ld(to),
                                     writable(to->first), to->ld);
    TRY(reserve_staging(self, to));
    const anyblasStatus_t status = anyblasDownloadMatrix(
        self->handle, to->rows, to->cols, size, from, device_ld(to), self->staging, to->rows);
    if (status == ANYBLAS_STATUS_SUCCESS)
        scatter(to, self->staging);
    return leave_staging(self, status);
}
