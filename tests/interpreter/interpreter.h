/* A device that executes IR on the host, for any named target, and checks what a GPU lets pass.
 *
 * A launch has finished when it returns. A fault makes it fail with
 * ANYBLAS_STATUS_EXECUTION_FAILED, and a message such as
 *
 *     kernel NAME, block 0, thread 33, instruction 412 (load f32): race: ... */
#ifndef TESTS_INTERPRETER_INTERPRETER_H
#define TESTS_INTERPRETER_INTERPRETER_H

#include "backends/backend.h"
#include "tests/interpreter/options.h"

/* Makes a new device, which lasts as long as the process, and a handle on it. */
anyblasStatus_t interpreter_create_handle(const interpreter_options *options,
                                          anyblasHandle_t *handle);

/* For loading and launching kernels directly. */
device *interpreter_device(anyblasHandle_t handle);

bool interpreter_knows(ir_opcode opcode, ir_type type);

#endif
