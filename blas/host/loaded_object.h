/* The program and its shared libraries, numbered in the order of their loading. */
#ifndef BLAS_HOST_LOADED_OBJECT_H
#define BLAS_HOST_LOADED_OBJECT_H

#include <limits.h>
#include <stdint.h>

enum { NO_OBJECT = -1 };

typedef struct {
    int number;
    uintptr_t begin, end;
    char file[PATH_MAX];
} loaded_object;

/* If there is no such object, these give NO_OBJECT. */
loaded_object object_at(uintptr_t address);
loaded_object last_object_before(int number);

#endif
