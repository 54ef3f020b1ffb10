/* The operands of tensor cores. A core in a register is its 8 rows, one after another. */
#ifndef TESTS_INTERPRETER_PANEL_H
#define TESTS_INTERPRETER_PANEL_H

#include "tests/interpreter/options.h"

enum { WARP_LANES = 32, CORE_ROWS = 8, CORE_ROW_BYTES = 16, MAX_PANEL_DEPTH = 32 };

typedef struct {
    uint16_t halves[CORE_ROWS][CORE_ROW_BYTES / sizeof(uint16_t)];
} core_register;

/* Cores that lie side by side, in the type of their sums, by column and then row. */
typedef struct {
    ir_type type;
    int depth;
    union {
        float f32[MAX_PANEL_DEPTH][CORE_ROWS];
        uint32_t u32[MAX_PANEL_DEPTH][CORE_ROWS];
        double f64[MAX_PANEL_DEPTH][CORE_ROWS];
    };
} panel;

#endif
