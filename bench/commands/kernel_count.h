/* How many kernels the selector's first choices make a program compile. */
#ifndef BENCH_COMMANDS_KERNEL_COUNT_H
#define BENCH_COMMANDS_KERNEL_COUNT_H

#include "cli/support/shapes_file.h"

typedef struct {
    int main;         /* exact: those whose source differs */
    int most_helpers; /* a bound: the API does not show the kernels that sum splits or repack */
} kernel_count;

bool count_kernels(anyblasSelector_t selector, shape_list shapes, kernel_count *count);

#endif
