/* Each subgroup runs on its own until it blocks, and executes every instruction for all its lanes
 * at once. */
#ifndef TESTS_INTERPRETER_MACHINE_H
#define TESTS_INTERPRETER_MACHINE_H

#include "tests/interpreter/address_space.h"
#include "tests/interpreter/step.h"

/* Runs the clusters in order, one at a time. */
anyblasStatus_t run_grid(const program *code, address_space *memory, uint32_t blocks,
                         const void *arguments);

#endif
