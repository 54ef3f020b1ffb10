/* Sweeps a kernel on a device that runs nothing, and hashes all that reaches that device: sizes,
 * data, and each launch's IR, grid and arguments. While the hash and the tests' own code stay the
 * same, so does the interpreter's verdict, whatever has changed in the library. */
#ifndef TESTS_SUPPORT_KERNELS_REHEARSAL_H
#define TESTS_SUPPORT_KERNELS_REHEARSAL_H

#include "tests/interpreter/options.h"
#include "tests/support/kernels/sweep.h"

/* The device has the caps that the interpreter would. It serves one thread. */
anyblasStatus_t rehearsal_create_handle(const interpreter_options *options,
                                        anyblasHandle_t *handle);

uint64_t rehearse_sweep(anyblasHandle_t handle, const kernel_variant *kernel,
                        sweep_options options);

#endif
