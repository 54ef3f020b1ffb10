/* Types' names, for messages: the end of the constant's name, or an unknown one's number. */
#ifndef BLAS_RUNTIME_TYPE_NAME_H
#define BLAS_RUNTIME_TYPE_NAME_H

#include <anyblas/types.h>

typedef struct {
    char text[32];
} type_name;

type_name name_type(anyblasDataType_t type);
type_name name_compute_type(anyblasComputeType_t type);

#endif
