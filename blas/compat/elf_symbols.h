/* The dynamic symbols of a program or a library, read from its file. */
#ifndef BLAS_COMPAT_ELF_SYMBOLS_H
#define BLAS_COMPAT_ELF_SYMBOLS_H

#include <stdbool.h>

typedef enum { IMPORTED, EXPORTED } symbol_side;

/* Whether one of the file's cuBLAS functions passes the test. A file that is not ELF has none. */
bool any_cublas_symbol(const char *path, symbol_side side, bool (*test)(const char *name));

#endif
