/* Where entries of a piece of C lie, for a kernel that multiplies only a triangle. */
#ifndef PTX_GEMM_SCHEDULER_DIAGONAL_H
#define PTX_GEMM_SCHEDULER_DIAGONAL_H

#include "ptx/gemm/inputs.h"

/* False for a product in arrays of pointers whose A and B differ, which the host cannot see. Such a
 * product is made whole. */
ir_value takes_triangle(ir_builder *b, const kernel_spec *spec, ir_value product);

/* How far an entry is from the diagonal, into the triangle. Outside, it wraps around. */
ir_value depth_in_triangle(ir_builder *b, const kernel_spec *spec, const ir_value at[SIDES]);
ir_value is_in_triangle(ir_builder *b, ir_value depth);

/* Whether any of a rectangle is in the triangle, and whether all of it is, off the diagonal. */
ir_value meets_triangle(ir_builder *b, const kernel_spec *spec, const ir_value corner[SIDES],
                        const int size[SIDES]);
ir_value clears_diagonal(ir_builder *b, const kernel_spec *spec, const ir_value corner[SIDES],
                         const int size[SIDES]);

#endif
