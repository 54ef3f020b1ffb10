/* Fits the launch of one piece to the triangle of C that its kernel multiplies. */
#ifndef DISPATCH_LAUNCH_TRIANGLE_PIECE_H
#define DISPATCH_LAUNCH_TRIANGLE_PIECE_H

#include "dispatch/launch/bindings.h"

/* Once the operands are those that the multiply reads. It may leave the piece empty. */
void bind_triangle(bound_piece *p);

#endif
