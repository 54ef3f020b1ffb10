/* Turns a kernel into steps. */
#ifndef TESTS_INTERPRETER_PROGRAM_H
#define TESTS_INTERPRETER_PROGRAM_H

#include "tests/interpreter/step.h"

/* Copies the kernel. Fails with ANYBLAS_STATUS_NOT_SUPPORTED if an instruction has no operation. */
anyblasStatus_t program_create(const ir_kernel *kernel, const ir_limits *limits,
                               const interpreter_options *options, program **created);
void program_destroy(program *code);

#endif
