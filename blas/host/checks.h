/* The reference's rules for arguments. */
#ifndef BLAS_HOST_CHECKS_H
#define BLAS_HOST_CHECKS_H

#include "blas/host/call.h"

/* For each of a routine's arguments in order, the offset of its field in a blas_call. */
typedef struct {
    const unsigned char *fields;
    int count;
} signature;

/* The number, from 1, of the first argument that breaks a rule, or 0. */
int first_invalid_argument(const signature *arguments, const blas_call *call);

#endif
