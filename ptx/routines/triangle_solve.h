/* Solves with the triangle in a triangle kernel's shared memory, for its panel and in place. */
#ifndef PTX_ROUTINES_TRIANGLE_SOLVE_H
#define PTX_ROUTINES_TRIANGLE_SOLVE_H

#include "ptx/routines/triangle_smem.h"

/* The diagonal element of the row that has this thread's number. */
number read_row_diagonal(ir_builder *b, const triangle_smem *smem, const view_reader *a);

/* The triangle and the panel are staged, and need no barrier before or after. */
void solve_panel(ir_builder *b, const triangle_smem *smem, const view_reader *a,
                 number row_diagonal);

#endif
