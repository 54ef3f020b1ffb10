/* Runs one kernel on shapes made from its own tile sizes, so as to reach each of its paths. */
#ifndef TESTS_SWEEP_H
#define TESTS_SWEEP_H

#include "catalogue.h"

/* Pins the kernel's algorithm on the handle, and prints and counts the cases that go wrong. With
 * `fenced`, operands end where their allocations do; without, guards surround them. */
int sweep_kernel(anyblasHandle_t handle, const kernel_variant *kernel, bool fenced);

#endif
