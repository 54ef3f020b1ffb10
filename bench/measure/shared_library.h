/* Libraries that are opened at run time, so that the bench builds and runs without them. */
#ifndef BENCH_MEASURE_SHARED_LIBRARY_H
#define BENCH_MEASURE_SHARED_LIBRARY_H

#include <stdbool.h>

typedef struct {
    const char *name;
    void *function_pointer; /* the address of one */
} symbol;

/* Opens the first of `files` that loads, for good, and looks up every symbol. Both lists end with a
 * zeroed entry. */
bool load_symbols(const char *const *files, const symbol *symbols);

#endif
