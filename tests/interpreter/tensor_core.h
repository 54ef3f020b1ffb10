/* The arithmetic that mma and wgmma share. */
#ifndef TESTS_INTERPRETER_TENSOR_CORE_H
#define TESTS_INTERPRETER_TENSOR_CORE_H

#include "tests/interpreter/panel.h"

void transpose_core(core_register *core);

void panel_start(panel *p, ir_type type);
void panel_append(panel *p, const void *core);

/* Adds a * b^T to a core of sums, whose two registers hold its even and its odd columns. */
void multiply_panels(const panel *a, const panel *b, truncation how, void *even, void *odd);

#endif
