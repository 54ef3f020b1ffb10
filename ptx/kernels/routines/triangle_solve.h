/* Solves with the triangle in a triangle kernel's shared memory, for its panel and in place. */
#ifndef KERNELS_TRIANGLE_SOLVE_H
#define KERNELS_TRIANGLE_SOLVE_H

#include "triangle_arena.h"

/* The diagonal element of the row that has this thread's number. */
number read_row_diagonal(ir_builder *b, const triangle_arena *arena, const view_reader *a);

/* The triangle and the panel are staged, and need no barrier before or after. */
void solve_panel(ir_builder *b, const triangle_arena *arena, const view_reader *a,
                 number row_diagonal);

#endif
