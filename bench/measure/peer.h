/* cuBLAS, the library that anyblas is measured beside. */
#ifndef BENCH_MEASURE_PEER_H
#define BENCH_MEASURE_PEER_H

#include "bench/measure/any_call.h"
#include "bench/measure/gemm_call.h"

typedef struct cublasContext *peer_handle;

/* The other functions need this to have succeeded. */
bool peer_load(void);

/* "cuBLAS 13.1.0". */
label peer_label(void);

/* On the current CUDA context, in the default math mode. */
bool peer_create(peer_handle *handle);
void peer_destroy(peer_handle handle);
bool peer_configure(peer_handle handle, anyblasStream_t stream, void *workspace, size_t bytes);
bool call_peer(peer_handle handle, const shape *s, operand_set on);

/* For the routines of levels 1 to 3. `name` is anyblas's without its prefix, such as "Saxpy". */
bool peer_set_pointer_mode(peer_handle handle, anyblasPointerMode_t mode);
bool peer_find(const char *name, any_function **function);
bool call_peer_routine(peer_handle handle, const any_call *call);

/* Whether the last call failed because cuBLAS does not support it. */
bool peer_refused(void);

#endif
