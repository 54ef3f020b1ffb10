/* The types that the programs know by name, each a combination that anyblasGemmEx takes. */
#ifndef CLI_SUPPORT_GEMM_TYPE_H
#define CLI_SUPPORT_GEMM_TYPE_H

#include <anyblas/anyblas.h>
#include <stdbool.h>

#define GEMM_TYPE_NAMES "f32, tf32, f16, bf16, f64, c32, c64, i8, e4m3 or e5m2"

/* A real number in memory. A complex element is two of them. */
typedef enum {
    SCALAR_F32,
    SCALAR_F64,
    SCALAR_F16,
    SCALAR_BF16,
    SCALAR_I8,
    SCALAR_I32,
    SCALAR_E4M3,
    SCALAR_E5M2,
    SCALAR_COUNT
} scalar;

typedef struct {
    anyblasDataType_t code;
    scalar scalar;
} element_type;

typedef struct {
    const char *name;
    element_type input, output;
    int parts; /* scalars in an element */
    anyblasComputeType_t compute;
    scalar sum; /* also the type of alpha and beta */
} gemm_type;

enum { GEMM_TYPE_COUNT = 10 };
extern const gemm_type gemm_types[GEMM_TYPE_COUNT];

/* `name` is in lower case. NULL if there is no such type. */
const gemm_type *find_gemm_type(const char *name);

const char *scalar_name(scalar which);
int64_t scalar_bytes(scalar which);
bool has_fp8_factors(const gemm_type *type);
bool type_has_beta(const gemm_type *type, double beta);

/* The size of an element of A or B, and of C. */
int64_t input_bytes(const gemm_type *type);
int64_t output_bytes(const gemm_type *type);

#endif
