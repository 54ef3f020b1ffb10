/* The arrays that a call reads and writes. */
#ifndef BLAS_HOST_OPERANDS_H
#define BLAS_HOST_OPERANDS_H

#include "blas/host/call.h"

typedef enum { UNUSED = 0, READ = 1, WRITTEN = 2, UPDATED = READ | WRITTEN } operand_use;

/* A vector is one row, and its `ld` may be 0 or negative. A packed triangle is one column. */
typedef struct {
    const char *first;
    element_type type;
    int64_t rows, cols, ld;
    operand_use use;
    char triangle; /* 'U' or 'L', if no more than that may be written */
    bool conjugated;
} operand;

/* Of two that may be the same array, the one that is read comes first. */
enum { OPERAND_A, OPERAND_B, OPERAND_C, OPERAND_X, OPERAND_Y, OPERAND_COUNT };

typedef struct {
    operand at[OPERAND_COUNT];
} operand_list;

bool is_banded(operation op);

/* In a row-major call only the sizes mean anything. */
operand_list operands_of(const blas_call *call);

/* Copy an operand from and to columns that are end to end. */
void scatter(const operand *to, const char *from);
void gather(char *to, const operand *from);

void fill_results_with_nan(const blas_call *call);

#endif
