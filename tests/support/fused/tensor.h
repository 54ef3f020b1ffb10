/* One array of a fused call: a matrix, a vector, a mask or scales, for each product. It knows what
 * each element must hold after the call. */
#ifndef TESTS_SUPPORT_FUSED_TENSOR_H
#define TESTS_SUPPORT_FUSED_TENSOR_H

#include "base/buffer.h"
#include "tests/support/fused/estimate.h"
#include "tests/support/gemm/operand.h"

typedef enum {
    PLACED_ALIGNED,  /* with padding and gaps, and every column on a multiple of 16 bytes */
    PLACED_TIGHT,    /* end to end */
    PLACED_SKEWED,   /* with padding and gaps, and on no boundary */
    PLACED_BACKWARD, /* aligned, with a negative stride */
} placement;

enum { ALL_SHARE = 1 << 30 };

typedef struct {
    const char *name;
    anyblasDataType_t type;
    int64_t rows, columns;
    int64_t rows_per_value, columns_per_value; /* 0 is 1 */
    bool transposed;                           /* it is stored row by row */
    int64_t count;                             /* 1: the products share it */
    placement placed;
    bool listed; /* it is found through pointers, which are aligned differently if it is skewed */
    bool fenced;
} tensor_form;

typedef struct {
    double low, high;
    enum { MUST_STAY, IN_RANGE, UNDEFINED } rule;
} expected_value;

typedef struct {
    tensor_form form;
    operand store;            /* a mask's is of 16-bit words */
    int64_t *lds;             /* NULL, or one for each product */
    expected_value *expected; /* NULL if nothing may change */
} tensor;

tensor tensor_lay_out(tensor_form form);

static inline bool tensor_exists(const tensor *t)
{
    return t->form.name;
}

/* These count elements, which in a mask are bits. */
int64_t tensor_length(const tensor *t);
int64_t tensor_ld(const tensor *t);
int64_t tensor_stride(const tensor *t);
int64_t tensor_index(const tensor *t, int64_t product, int64_t row, int64_t column);

/* The host's copy, which is what the device holds before the call. */
double tensor_get(const tensor *t, int64_t index);
void tensor_set(tensor *t, int64_t index, double value);

/* Fills it with NaNs or, if it has none, with a pattern, and expects no change. */
void tensor_reset(tensor *t);

/* Expects what storing the value in the tensor's type may give. */
void tensor_expect(tensor *t, int64_t index, estimate value);
void tensor_allow_anything(tensor *t, int64_t index);

/* Downloads it, adds it to `hash`, and describes in `faults` the first elements that are wrong. */
anyblasStatus_t tensor_judge(const tensor *t, uint64_t *hash, buffer *faults);

void tensor_free(tensor *t);

#endif
