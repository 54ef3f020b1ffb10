/* Runs one kernel on shapes made from its own tile sizes, so as to reach each of its paths. */
#ifndef TESTS_SUPPORT_KERNELS_SWEEP_H
#define TESTS_SUPPORT_KERNELS_SWEEP_H

#include "tests/support/gemm/run.h"
#include "tests/support/kernels/catalogue.h"

typedef struct {
    bool fenced;  /* operands end where their allocations do; otherwise guards surround them */
    bool light;   /* leave out the shapes with many tiles */
    bool verbose; /* print each case before it runs */
    bool silent;  /* print no failure */
} sweep_options;

/* Pins the kernel's algorithm on the handle, and prints and counts the cases that go wrong. */
int sweep_kernel_with(anyblasHandle_t handle, const kernel_variant *kernel, sweep_options options);

int sweep_kernel(anyblasHandle_t handle, const kernel_variant *kernel, bool fenced);

/* A small C has its sums cut into pieces too short to fill a kernel's stages. This cuts none. */
gemm_outcome run_uncut_case(anyblasHandle_t handle, const gemm_case *c);

/* The case in the kernel's type and layout, which may round its sizes up. */
gemm_case in_layout_of(const kernel_variant *kernel, gemm_case c);

#endif
