/* The part of the CUDA Driver API that the bench needs, declared here so that it builds without
 * CUDA's headers. */
#ifndef BENCH_MEASURE_CUDA_DRIVER_H
#define BENCH_MEASURE_CUDA_DRIVER_H

#include <anyblas/anyblas.h>
#include <stdbool.h>

typedef struct CUgraphExec_st *cuda_graph;

/* Opens the driver, and makes the primary context of a device ("cuda:1"; NULL or "cuda" for the
 * first) current on this thread. The other functions need this to have succeeded. */
bool cuda_start(const char *device);

bool cuda_synchronize(void);
bool cuda_allocate(char **memory, int64_t bytes);
void cuda_free(char *memory);
bool cuda_upload(char *device, const char *host, int64_t bytes);
bool cuda_download(char *host, const char *device, int64_t bytes);
bool cuda_fill(char *device, unsigned char byte, int64_t bytes, anyblasStream_t stream);

/* Pinned memory downloads several times faster. Pinning works on whole pages, and no system's are
 * larger than this. */
enum { PAGE_BYTES = 64 << 10 };
bool cuda_pin(void *host, size_t bytes);
void cuda_unpin(void *host);

/* Records what is queued on `stream` from begin to end as a graph, ready to launch. */
bool cuda_begin_capture(anyblasStream_t stream);
bool cuda_end_capture(anyblasStream_t stream, cuda_graph *graph);
void cuda_cancel_capture(anyblasStream_t stream);
bool cuda_launch_graph(cuda_graph graph, anyblasStream_t stream);
void cuda_destroy_graph(cuda_graph graph);

#endif
