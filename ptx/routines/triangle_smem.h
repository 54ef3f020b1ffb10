/* A triangle kernel's shared memory, and the moves to and from it. It holds what lies below A's
 * diagonal, in squares, and a panel: the block's columns of B, which become those of C. In a solve
 * the panel has further columns, with the diagonal's ready divisors. */
#ifndef PTX_ROUTINES_TRIANGLE_SMEM_H
#define PTX_ROUTINES_TRIANGLE_SMEM_H

#include "ptx/routines/inputs.h"

enum { SQUARE_ROWS = 4 };

typedef struct {
    format format;
    int capacity;  /* the most rows */
    ir_value rows; /* of A */
    ir_value squares, panel;
} triangle_smem;

typedef struct {
    number at[SQUARE_ROWS][SQUARE_ROWS]; /* by column, then row */
} square;

/* Whether a square would take half of a thread's registers. */
static inline bool is_cramped(format f, const ir_limits *limits)
{
    return has_few_registers(limits) && f == FORMAT_C64;
}

int triangle_smem_bytes(const kernel_spec *spec);
triangle_smem open_triangle_smem(ir_builder *b, const kernel_spec *spec);

/* Its row and column count squares. Its own columns lie side by side. */
ir_value square_address(ir_builder *b, const triangle_smem *smem, ir_value row, ir_value column);
ir_value panel_address(ir_builder *b, const triangle_smem *smem, ir_value row, ir_value column);

/* Move SQUARE_ROWS elements of one column. */
void load_strip(ir_builder *b, const triangle_smem *smem, ir_address from, number *x);
void store_strip(ir_builder *b, const triangle_smem *smem, ir_address to, const number *x);

square load_square(ir_builder *b, const triangle_smem *smem, ir_value row, ir_value column);

/* Adds that square, or takes it away, times each of `count` strips of the panel. */
void take_square(ir_builder *b, const triangle_smem *smem, ir_value row, ir_value column,
                 bool subtracts, int count, const ir_value *strips, number sums[][SQUARE_ROWS]);

/* Zeros stand for what lies outside A or B. The panel gets alpha * B. */
void stage_triangle(ir_builder *b, const triangle_smem *smem, const view_reader *a);
void stage_panel(ir_builder *b, const triangle_smem *smem, const view_reader *from,
                 ir_value first_column, number alpha);

/* Writes zeros unless the panel `is_filled`. */
void write_panel(ir_builder *b, const triangle_smem *smem, const view_reader *to,
                 ir_value first_column, ir_value is_filled);

#endif
