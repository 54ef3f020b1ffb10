/* A device that executes IR on the host, for any named target, and checks what a GPU lets pass.
 *
 * A launch has finished when it returns. A fault makes it fail with
 * ANYBLAS_STATUS_EXECUTION_FAILED, and a message such as
 *
 *     kernel NAME, block 0, thread 33, instruction 412 (load f32): race: ... */
#ifndef TESTS_INTERPRETER_INTERPRETER_H
#define TESTS_INTERPRETER_INTERPRETER_H

#include "backends/backend.h"

enum { MAX_LANES = 128 }; /* the largest subgroup that Vulkan allows */

/* Tensor cores add so many products at once to an f32 sum, and keep so many bits of each below the
 * leading one of the largest: 8 and 24 on an A100, and at most 16 and 25, as on an H100. */
typedef struct {
    int products, fraction_bits;
} truncation;

typedef struct {
    const char *target;
    int lanes;         /* in a subgroup; 0: the target's, or 32 */
    int compute_units; /* 0: the target's. With fewer, a full wave of blocks is cheap. */
    /* A subgroup whose loops repeat more instructions than this has run away. 0: 2^28. */
    int64_t max_loop_steps;
    /* If set, may change the interpreter's copy of each kernel before it is verified. */
    void (*edit)(ir_kernel *kernel);
    truncation truncation; /* zeros: sums round to nearest after each product, which is faster */
    void (*adjust)(device_caps *caps); /* if set, makes the device differ from its target's */
} interpreter_options;

/* Makes a new device, which lasts as long as the process, and a handle on it. */
anyblasStatus_t interpreter_create_handle(const interpreter_options *options,
                                          anyblasHandle_t *handle);

/* For loading and launching kernels directly. */
device *interpreter_device(anyblasHandle_t handle);

bool interpreter_knows(ir_opcode opcode, ir_type type);

#endif
