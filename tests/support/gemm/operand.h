/* A batch of matrices in one allocation, with a copy on the host. All else in it is NaN or,
 * for integers, not zero. */
#ifndef TESTS_SUPPORT_GEMM_OPERAND_H
#define TESTS_SUPPORT_GEMM_OPERAND_H

#include "tests/support/memory.h"
#include "tests/support/value.h"

typedef enum {
    BATCH_FORWARD,
    BATCH_BACKWARD,    /* a negative stride */
    BATCH_SHARED,      /* a zero stride */
    BATCH_UNEVEN,      /* for pointer arrays: each matrix is aligned differently */
    BATCH_INTERLEAVED, /* as heads are in attention: a column of each in turn */
} batch_order;

/* Where matrices lie, in elements. Zeros give tight matrices, end to end, on an aligned address. */
typedef struct {
    int offset;   /* of the first matrix from a 16-byte boundary */
    int padding;  /* after each column */
    bool aligned; /* pad further, until columns are a multiple of 16 bytes apart */
    int gap;      /* between matrices */
    batch_order order;
} arrangement;

typedef struct {
    anyblasDataType_t type;
    int64_t rows, columns, count;
    int64_t ld, stride;
    int64_t first; /* the element at which matrix 0 starts */
    bool uneven;
    bool fenced;
    int64_t elements;
    void *host;
    device_block block;
    device_block pointers;
} operand;

/* Makes the host's copy. There are guard elements at both ends unless it is `fenced`. */
operand operand_lay_out(anyblasDataType_t type, int64_t rows, int64_t columns, int64_t count,
                        arrangement where, bool fenced);

/* The element at which a matrix starts. */
int64_t operand_start(const operand *x, int64_t matrix);

size_t operand_bytes(const operand *x, int64_t elements);

/* Changes the host's copy of matrix 0. An imaginary part becomes 0. */
void operand_set(operand *x, int64_t row, int64_t column, double value);

anyblasStatus_t operand_send(anyblasHandle_t handle, operand *x);
anyblasStatus_t operand_send_pointers(anyblasHandle_t handle, operand *x);

/* The device's address of matrix 0. */
void *operand_address(const operand *x);

void operand_free(operand *x);

#endif
