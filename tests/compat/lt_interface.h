/* What the tests need of cublasLt.h, which may not be installed. */
#ifndef TESTS_COMPAT_LT_INTERFACE_H
#define TESTS_COMPAT_LT_INTERFACE_H

#include "tests/compat/libraries.h"

#include <dlfcn.h>

/* clang-format off */
/* The attributes of a descriptor, a layout, a preference and an algorithm. */
enum {
    POINTER_MODE = 2, TRANSA, TRANSB, FILL_MODE = 6, EPILOGUE, BIAS_POINTER, BIAS_STRIDE = 10,
    AUX_POINTER, AUX_LD, AUX_STRIDE, ALPHA_VECTOR_STRIDE, A_SCALE = 17, B_SCALE, C_SCALE, D_SCALE,
    D_AMAX, AUX_TYPE, AUX_SCALE, AUX_AMAX, BIAS_TYPE = 26, A_SCALE_MODE = 31,
    ALPHA_STRIDE = 39, BETA_STRIDE
};
enum {
    ORDER = 1, LEADING_DIMENSION = 4, BATCH_COUNT, BATCH_OFFSET, BATCH_MODE = 8, ROWS_ARRAY,
    WIDTH_OF_SIZES = 12, WIDTH_OF_LDS
};
enum { MAX_WORKSPACE = 1, REDUCTIONS = 3, ALIGNMENT_OF_A = 5, AVERAGE_K = 13, AVERAGE_M, AVERAGE_N };
enum { SPLITS = 2 };

/* Their values. */
enum { FILL_LOWER, FILL_FULL = 2 };
enum { STRIDED, POINTERS, GROUPED };
enum { HOST_SCALARS, DEVICE_SCALARS, TWO_VECTORS, VECTOR_AND_ZERO, VECTOR_AND_HOST };
enum { ONE_SCALE, OUTER_VECTOR = 3, VECTORS_OF_128, BLOCKS_OF_128, SCALE_PER_GROUP };
enum {
    NO_EPILOGUE = 1, RELU = 2, BIAS = 4, GELU = 32, AUX = 128, DRELU = 8 | AUX, DGELU = 64 | AUX,
    BGRAD = 16, BGRADA = 256, BGRADB = 512
};
/* clang-format on */

typedef struct {
    uint64_t algorithm[8];
    size_t workspace_bytes;
    int state;
    float waves;
    int reserved[4];
} heuristic_result;

/* `call` has the library, as `from`, and the objects. */
#define SET(call, setter, object, which, type, value) \
    REQUIRE(CALL((call)->from, setter, (call)->object, which, &(type){value}, sizeof(type)))
#define SET_OPERATION(call, ...) SET(call, cublasLtMatmulDescSetAttribute, operation, __VA_ARGS__)
#define SET_LAYOUT(call, i, ...) SET(call, cublasLtMatrixLayoutSetAttribute, layout[i], __VA_ARGS__)
#define SET_PREFERENCE(call, ...) \
    SET(call, cublasLtMatmulPreferenceSetAttribute, preference, __VA_ARGS__)

static inline bool has_groups(const library *from)
{
    return dlsym(from->lt, "cublasLtGroupedMatrixLayoutCreate");
}

#endif
