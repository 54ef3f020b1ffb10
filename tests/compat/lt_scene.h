/* One form of cublasLtMatmul, and its data. The values are small multiples of powers of two, so all
 * is exact up to the activation. */
#ifndef TESTS_COMPAT_LT_SCENE_H
#define TESTS_COMPAT_LT_SCENE_H

#include "tests/compat/lt_interface.h"

/* A type that is stated. Zeros are a type that is left to its default. */
typedef struct {
    bool is_stated;
    anyblasDataType_t type;
} lt_type;

#define STATED(type) \
    {                \
        true, type   \
    }

/* Zeros are the plainest case, which has an A that is transposed. */
typedef struct {
    const char *name;
    anyblasDataType_t input, output;
    lt_type c;                    /* by default, the output's */
    lt_type bias, aux;            /* by default, the output's too, and the library is not told */
    bool knows_bias_type;         /* nor is it told the one that is stated */
    anyblasComputeType_t compute; /* 0: f32's, or f64's */
    int epilogue, pointer_mode, batch_mode, scale_mode[2];
    int m, n, k, batch;
    double beta;
    bool plain_a, transposed_b, by_rows, in_place;
    bool shares_bias;    /* among a batch */
    bool lists_scalars;  /* each group has its own */
    bool has_wide_sizes; /* groups' are 64-bit */
    bool scales_inputs, scales_c, scales_d, scales_aux, has_amax, has_aux_amax;
} lt_form;

/* A right result is from `low` to `high`. */
typedef struct {
    double low, high;
} range;

/* Column-major, with padding. A group's leading dimension is `ld + product * ld_growth`. */
typedef struct {
    anyblasDataType_t type;
    int64_t ld, ld_growth, stride, count;
    double *values; /* at the start */
    range *right;   /* at the end */
    device_block block;
} tensor;

/* clang-format off */
typedef enum {
    THE_A, THE_B, THE_C, THE_D, THE_ALPHA, THE_BETA, THE_BIAS, THE_AUX,
    THE_A_SCALE, THE_B_SCALE, THE_C_SCALE, THE_D_SCALE, THE_AUX_SCALE, THE_AMAX, THE_AUX_AMAX,
    TENSORS
} tensor_name;
/* clang-format on */

/* A tensor that the form lacks has a count of 0. */
typedef struct {
    lt_form form;
    anyblasDataType_t scalar;
    tensor tensors[TENSORS];
} lt_scene;

typedef struct {
    int64_t rows, columns;
} shape;

lt_scene make_scene(const lt_form *form);
void free_scene(lt_scene *s);

/* Of a group, which is smaller than the one before, or else of the whole batch. */
int64_t size_of(const lt_scene *s, int whole, int product);

/* Of A, B, C or D, as its layout says. */
shape shape_of(const lt_scene *s, tensor_name matrix, int product);

int64_t place_of(const tensor *t, int product, int64_t row, int64_t column);

/* What it holds now. The caller frees it. */
double *read_tensor(const tensor *t);

static inline bool has_bits(int epilogue, int bits)
{
    return (epilogue & bits) == bits;
}

#endif
