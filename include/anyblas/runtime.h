/* Errors, devices, handles, streams, events and memory: the same on every back end.
 *
 * A call that is refused changes nothing. A null handle gives ANYBLAS_STATUS_NOT_INITIALIZED.
 * Every function may be called from any thread, and threads may share a handle. */
#ifndef ANYBLAS_RUNTIME_H
#define ANYBLAS_RUNTIME_H

#include <anyblas/types.h>

/* Errors */

/* "ANYBLAS_STATUS_INVALID_VALUE", and "an argument is invalid". */
ANYBLAS_API const char *anyblasGetStatusName(anyblasStatus_t status);
ANYBLAS_API const char *anyblasGetStatusString(anyblasStatus_t status);

/* Why this thread's last call failed. As with errno, it means nothing after a success. */
ANYBLAS_API const char *anyblasGetLastError(void);

/* The library's ANYBLAS_VERSION. The handle may be NULL. */
ANYBLAS_API anyblasStatus_t anyblasGetVersion(anyblasHandle_t handle, int *version);

/* Devices and handles */

/* Lists the usable devices of every back end, best first. */
ANYBLAS_API anyblasStatus_t anyblasGetDeviceCount(int *count);
ANYBLAS_API anyblasStatus_t anyblasGetDeviceInfo(int index, anyblasDeviceInfo_t *info);

/* Opens the device that ANYBLAS_DEVICE names, else the best one. On CUDA the handle stays with
 * that GPU. Each call runs in its stream's context or, on a default stream, in the current one. If
 * that is not on the GPU, it runs where the handle was made, or else in the primary context. */
ANYBLAS_API anyblasStatus_t anyblasCreate(anyblasHandle_t *handle);

/* `deviceName` is a back end ("cuda", "vulkan"), an id ("cuda:1"), or NULL for the default.
 * "cuda:current" is the CUDA runtime's device: the current context's, else the first. */
ANYBLAS_API anyblasStatus_t anyblasCreateOnDevice(anyblasHandle_t *handle, const char *deviceName);

/* Queued work still runs; on CUDA this waits for the device, and leaves captures alone. Memory,
 * streams and events belong to the device and stay valid. */
ANYBLAS_API anyblasStatus_t anyblasDestroy(anyblasHandle_t handle);

ANYBLAS_API anyblasStatus_t anyblasGetDevice(anyblasHandle_t handle, anyblasDeviceInfo_t *info);

/* Settings */

/* Also forgets the workspace, as cuBLAS does. */
ANYBLAS_API anyblasStatus_t anyblasSetStream(anyblasHandle_t handle, anyblasStream_t stream);
ANYBLAS_API anyblasStatus_t anyblasGetStream(anyblasHandle_t handle, anyblasStream_t *stream);

/* Makes calls use this device memory, aligned to 256 bytes, in place of the device's scratch pool.
 * Any size works, 0 too; below 32 MiB some shapes run more slowly, and batch-invariant math may
 * still borrow from the pool. anyblasSetStream undoes it. */
ANYBLAS_API anyblasStatus_t anyblasSetWorkspace(anyblasHandle_t handle, void *workspace,
                                                size_t bytes);

/* What any call may borrow from the scratch pool, and a workspace that is enough for every shape.
 */
enum { ANYBLAS_USUAL_SCRATCH_BYTES = 32 << 20 };

/* The device memory that a product from residues may borrow while it runs, where the workspace has
 * less. It starts as ANYBLAS_SCRATCH says, or else as the usual, which is also the least. Results
 * depend on this limit, and so a call that planned for more than the usual and cannot get it fails
 * with ANYBLAS_STATUS_ALLOC_FAILED. What was borrowed is kept for the next call, until
 * anyblasDestroy. */
ANYBLAS_API anyblasStatus_t anyblasSetScratchLimit(anyblasHandle_t handle, size_t bytes);
ANYBLAS_API anyblasStatus_t anyblasGetScratchLimit(anyblasHandle_t handle, size_t *bytes);

/* They start as zeros, but for a `use` that ANYBLAS_RESIDUES names. */
ANYBLAS_API anyblasStatus_t anyblasSetResidues(anyblasHandle_t handle,
                                               const anyblasResidueSettings_t *settings);
ANYBLAS_API anyblasStatus_t anyblasGetResidues(anyblasHandle_t handle,
                                               anyblasResidueSettings_t *settings);

ANYBLAS_API anyblasStatus_t anyblasSetPointerMode(anyblasHandle_t handle,
                                                  anyblasPointerMode_t mode);
ANYBLAS_API anyblasStatus_t anyblasGetPointerMode(anyblasHandle_t handle,
                                                  anyblasPointerMode_t *mode);
ANYBLAS_API anyblasStatus_t anyblasSetAtomicsMode(anyblasHandle_t handle,
                                                  anyblasAtomicsMode_t mode);
ANYBLAS_API anyblasStatus_t anyblasGetAtomicsMode(anyblasHandle_t handle,
                                                  anyblasAtomicsMode_t *mode);
ANYBLAS_API anyblasStatus_t anyblasSetMathMode(anyblasHandle_t handle, anyblasMath_t mode);
ANYBLAS_API anyblasStatus_t anyblasGetMathMode(anyblasHandle_t handle, anyblasMath_t *mode);

/* On CUDA, plans calls as if the GPU had only this many SMs, so that kernels which stay resident
 * leave the rest to other work, such as NCCL's. 0, the default, is all, and more than all is
 * refused. Other back ends ignore it. */
ANYBLAS_API anyblasStatus_t anyblasSetSmCountTarget(anyblasHandle_t handle, int smCountTarget);
ANYBLAS_API anyblasStatus_t anyblasGetSmCountTarget(anyblasHandle_t handle, int *smCountTarget);

/* The default is ANYBLAS_GRAPH_OVERLAP_PRODUCTS. */
ANYBLAS_API anyblasStatus_t anyblasSetGraphOverlap(anyblasHandle_t handle,
                                                   anyblasGraphOverlap_t overlap);

/* Streams and timing events */

/* A new stream is ordered with no other, the default stream included. */
ANYBLAS_API anyblasStatus_t anyblasStreamCreate(anyblasHandle_t handle, anyblasStream_t *stream);

/* Queued work still runs. This handle, if set to the stream, returns to the default stream;
 * move any other handle off it first. */
ANYBLAS_API anyblasStatus_t anyblasStreamDestroy(anyblasHandle_t handle, anyblasStream_t stream);

/* Waits for all work on the handle's stream. */
ANYBLAS_API anyblasStatus_t anyblasSynchronize(anyblasHandle_t handle);

ANYBLAS_API anyblasStatus_t anyblasEventCreate(anyblasHandle_t handle, anyblasEvent_t *event);
ANYBLAS_API anyblasStatus_t anyblasEventDestroy(anyblasHandle_t handle, anyblasEvent_t event);

/* Marks the time at which the handle's stream finishes the work queued so far. */
ANYBLAS_API anyblasStatus_t anyblasEventRecord(anyblasHandle_t handle, anyblasEvent_t event);

/* Waits for both events. One that was never recorded gives ANYBLAS_STATUS_INVALID_VALUE. */
ANYBLAS_API anyblasStatus_t anyblasEventElapsedTime(anyblasHandle_t handle, float *milliseconds,
                                                    anyblasEvent_t start, anyblasEvent_t stop);

/* Memory */

/* Device memory, aligned to 256 bytes, that every handle on the device can use. Pointer arithmetic
 * works on it. Zero bytes give NULL. */
ANYBLAS_API anyblasStatus_t anyblasMalloc(anyblasHandle_t handle, void **pointer, size_t bytes);

/* The same, holding zeros, or a copy of the host's `data`. They wait for the handle's stream. */
ANYBLAS_API anyblasStatus_t anyblasMallocZeroed(anyblasHandle_t handle, void **pointer,
                                                size_t bytes);
ANYBLAS_API anyblasStatus_t anyblasMallocFrom(anyblasHandle_t handle, void **pointer,
                                              const void *data, size_t bytes);

/* Waits for the device's queued work first. NULL is accepted. */
ANYBLAS_API anyblasStatus_t anyblasFree(anyblasHandle_t handle, void *pointer);

/* Copy in order with the handle's stream, and return with the data there. */
ANYBLAS_API anyblasStatus_t anyblasUpload(anyblasHandle_t handle, void *dst, const void *src,
                                          size_t bytes);
ANYBLAS_API anyblasStatus_t anyblasDownload(anyblasHandle_t handle, void *dst, const void *src,
                                            size_t bytes);

/* The same for rows x cols elements of any size. Leading dimensions count elements, and what lies
 * between the columns is not touched. A vector with an increment is one row. */
ANYBLAS_API anyblasStatus_t anyblasUploadMatrix(anyblasHandle_t handle, int64_t rows, int64_t cols,
                                                int64_t elemSize, const void *src, int64_t ldsrc,
                                                void *dst, int64_t lddst);
ANYBLAS_API anyblasStatus_t anyblasDownloadMatrix(anyblasHandle_t handle, int64_t rows,
                                                  int64_t cols, int64_t elemSize, const void *src,
                                                  int64_t ldsrc, void *dst, int64_t lddst);

/* cuBLAS's forms of those, which have no handle: they use the default stream of the device that
 * anyblasCreate would open. Increments must be positive. */
ANYBLAS_API anyblasStatus_t anyblasSetVector(int64_t n, int64_t elemSize, const void *x,
                                             int64_t incx, void *y, int64_t incy);
ANYBLAS_API anyblasStatus_t anyblasGetVector(int64_t n, int64_t elemSize, const void *x,
                                             int64_t incx, void *y, int64_t incy);
ANYBLAS_API anyblasStatus_t anyblasSetMatrix(int64_t rows, int64_t cols, int64_t elemSize,
                                             const void *A, int64_t lda, void *B, int64_t ldb);
ANYBLAS_API anyblasStatus_t anyblasGetMatrix(int64_t rows, int64_t cols, int64_t elemSize,
                                             const void *A, int64_t lda, void *B, int64_t ldb);

/* The same in order with `stream`. These may return before the copy is made, so the host's memory
 * must be left alone until the stream has been waited for. */
ANYBLAS_API anyblasStatus_t anyblasSetVectorAsync(int64_t n, int64_t elemSize, const void *x,
                                                  int64_t incx, void *y, int64_t incy,
                                                  anyblasStream_t stream);
ANYBLAS_API anyblasStatus_t anyblasGetVectorAsync(int64_t n, int64_t elemSize, const void *x,
                                                  int64_t incx, void *y, int64_t incy,
                                                  anyblasStream_t stream);
ANYBLAS_API anyblasStatus_t anyblasSetMatrixAsync(int64_t rows, int64_t cols, int64_t elemSize,
                                                  const void *A, int64_t lda, void *B, int64_t ldb,
                                                  anyblasStream_t stream);
ANYBLAS_API anyblasStatus_t anyblasGetMatrixAsync(int64_t rows, int64_t cols, int64_t elemSize,
                                                  const void *A, int64_t lda, void *B, int64_t ldb,
                                                  anyblasStream_t stream);

#endif
