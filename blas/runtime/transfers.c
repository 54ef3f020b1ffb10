/* Copies of matrices and vectors between host and device. A vector is a matrix of one row. */
#include "backends/discovery.h"
#include "base/numeric.h"
#include "blas/runtime/handle.h"

#include <anyblas/runtime.h>
#include <inttypes.h>

/* What a routine calls its arguments. */
typedef struct {
    const char *cols, *from, *from_ld, *to, *to_ld;
} argument_names;

static const argument_names handle_names = {"cols", "src", "ldsrc", "dst", "lddst"};
static const argument_names matrix_names = {"cols", "A", "lda", "B", "ldb"};
static const argument_names vector_names = {"n", "x", "incx", "y", "incy"};

typedef struct {
    const argument_names *names;
    int64_t rows, cols, element_bytes;
    const void *from;
    int64_t from_ld;
    void *to;
    int64_t to_ld;
} strided_copy;

typedef enum { TO_DEVICE, TO_HOST } direction;

typedef struct {
    device *dev; /* NULL for the one that anyblasCreate would open */
    uint64_t home;
    anyblasStream_t stream;
    bool may_return_early;
} route;

static const route blocking = {.home = NO_CONTEXT};

static route queued_on(anyblasStream_t stream)
{
    return (route){.home = NO_CONTEXT, .stream = stream, .may_return_early = true};
}

static route through(anyblasHandle_t handle)
{
    return (route){.dev = handle->dev, .home = handle->home, .stream = handle_stream(handle)};
}

static anyblasStatus_t require_least(const char *routine, const char *name, int64_t value,
                                     int64_t least)
{
    if (value >= least)
        return ANYBLAS_STATUS_SUCCESS;
    return FAIL(ANYBLAS_STATUS_INVALID_VALUE,
                "%s: %s is %" PRId64 ", and must be at least %" PRId64, routine, name, value,
                least);
}

static anyblasStatus_t check_sizes(const char *routine, const strided_copy *c)
{
    TRY(require_least(routine, "rows", c->rows, 0));
    TRY(require_least(routine, c->names->cols, c->cols, 0));
    TRY(require_least(routine, "elemSize", c->element_bytes, 1));
    TRY(require_least(routine, c->names->from_ld, c->from_ld, MAX(c->rows, 1)));
    return require_least(routine, c->names->to_ld, c->to_ld, MAX(c->rows, 1));
}

/* Of a copy that is not empty. */
static anyblasStatus_t check_side(const char *routine, const strided_copy *c, const char *name,
                                  const void *start, int64_t ld)
{
    if (!start)
        return FAIL(ANYBLAS_STATUS_INVALID_VALUE, "%s: %s must not be null", routine, name);
    const int64_t most_elements = PTRDIFF_MAX / c->element_bytes;
    if (c->rows > most_elements || c->cols - 1 > (most_elements - c->rows) / ld)
        return FAIL(ANYBLAS_STATUS_INVALID_VALUE, "%s: the size of %s in bytes overflows", routine,
                    name);
    return ANYBLAS_STATUS_SUCCESS;
}

static copy_layout layout_of(const strided_copy *c, direction way)
{
    const size_t element = (size_t)c->element_bytes;
    if (c->cols == 1 || (c->from_ld == c->rows && c->to_ld == c->rows))
        return one_run((size_t)(c->rows * c->cols) * element);
    return (copy_layout){
        .run_bytes = (size_t)c->rows * element,
        .runs = (size_t)c->cols,
        .host_pitch = (size_t)(way == TO_DEVICE ? c->from_ld : c->to_ld) * element,
        .device_pitch = (size_t)(way == TO_DEVICE ? c->to_ld : c->from_ld) * element,
    };
}

static anyblasStatus_t transfer(const char *routine, direction way, route by, const strided_copy *c)
{
    TRY(refuse_forked_child(routine));
    USE_DEFAULT_FLOAT_ENVIRONMENT();
    TRY(check_sizes(routine, c));
    if (c->rows == 0 || c->cols == 0)
        return ANYBLAS_STATUS_SUCCESS;
    TRY(check_side(routine, c, c->names->from, c->from, c->from_ld));
    TRY(check_side(routine, c, c->names->to, c->to, c->to_ld));
    device *dev = by.dev;
    if (!dev)
        TRY(recall_usual_device(built_backends, &dev));
    VISIT(dev, by.stream, .home = by.home);
    copy_layout layout = layout_of(c, way);
    layout.may_return_early = by.may_return_early;
    if (way == TO_DEVICE)
        return dev->backend->upload_runs(dev, by.stream, address_of(c->to), c->from, &layout);
    return dev->backend->download_runs(dev, by.stream, c->to, address_of(c->from), &layout);
}

anyblasStatus_t anyblasUploadMatrix(anyblasHandle_t handle, int64_t rows, int64_t cols,
                                    int64_t elemSize, const void *src, int64_t ldsrc, void *dst,
                                    int64_t lddst)
{
    REQUIRE_HANDLE(handle);
    const strided_copy copy = {&handle_names, rows, cols, elemSize, src, ldsrc, dst, lddst};
    return transfer(__func__, TO_DEVICE, through(handle), &copy);
}

anyblasStatus_t anyblasDownloadMatrix(anyblasHandle_t handle, int64_t rows, int64_t cols,
                                      int64_t elemSize, const void *src, int64_t ldsrc, void *dst,
                                      int64_t lddst)
{
    REQUIRE_HANDLE(handle);
    const strided_copy copy = {&handle_names, rows, cols, elemSize, src, ldsrc, dst, lddst};
    return transfer(__func__, TO_HOST, through(handle), &copy);
}

anyblasStatus_t anyblasSetVector(int64_t n, int64_t elemSize, const void *x, int64_t incx, void *y,
                                 int64_t incy)
{
    const strided_copy copy = {&vector_names, 1, n, elemSize, x, incx, y, incy};
    return transfer(__func__, TO_DEVICE, blocking, &copy);
}

anyblasStatus_t anyblasGetVector(int64_t n, int64_t elemSize, const void *x, int64_t incx, void *y,
                                 int64_t incy)
{
    const strided_copy copy = {&vector_names, 1, n, elemSize, x, incx, y, incy};
    return transfer(__func__, TO_HOST, blocking, &copy);
}

anyblasStatus_t anyblasSetMatrix(int64_t rows, int64_t cols, int64_t elemSize, const void *A,
                                 int64_t lda, void *B, int64_t ldb)
{
    const strided_copy copy = {&matrix_names, rows, cols, elemSize, A, lda, B, ldb};
    return transfer(__func__, TO_DEVICE, blocking, &copy);
}

anyblasStatus_t anyblasGetMatrix(int64_t rows, int64_t cols, int64_t elemSize, const void *A,
                                 int64_t lda, void *B, int64_t ldb)
{
    const strided_copy copy = {&matrix_names, rows, cols, elemSize, A, lda, B, ldb};
    return transfer(__func__, TO_HOST, blocking, &copy);
}

anyblasStatus_t anyblasSetVectorAsync(int64_t n, int64_t elemSize, const void *x, int64_t incx,
                                      void *y, int64_t incy, anyblasStream_t stream)
{
    const strided_copy copy = {&vector_names, 1, n, elemSize, x, incx, y, incy};
    return transfer(__func__, TO_DEVICE, queued_on(stream), &copy);
}

anyblasStatus_t anyblasGetVectorAsync(int64_t n, int64_t elemSize, const void *x, int64_t incx,
                                      void *y, int64_t incy, anyblasStream_t stream)
{
    const strided_copy copy = {&vector_names, 1, n, elemSize, x, incx, y, incy};
    return transfer(__func__, TO_HOST, queued_on(stream), &copy);
}

anyblasStatus_t anyblasSetMatrixAsync(int64_t rows, int64_t cols, int64_t elemSize, const void *A,
                                      int64_t lda, void *B, int64_t ldb, anyblasStream_t stream)
{
    const strided_copy copy = {&matrix_names, rows, cols, elemSize, A, lda, B, ldb};
    return transfer(__func__, TO_DEVICE, queued_on(stream), &copy);
}

anyblasStatus_t anyblasGetMatrixAsync(int64_t rows, int64_t cols, int64_t elemSize, const void *A,
                                      int64_t lda, void *B, int64_t ldb, anyblasStream_t stream)
{
    const strided_copy copy = {&matrix_names, rows, cols, elemSize, A, lda, B, ldb};
    return transfer(__func__, TO_HOST, queued_on(stream), &copy);
}
