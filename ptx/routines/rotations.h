/* Makes plane rotations, from and into the numbers that a launch's parameters point to. */
#ifndef PTX_ROUTINES_ROTATIONS_H
#define PTX_ROUTINES_ROTATIONS_H

#include "ptx/format.h"

void make_rotation(ir_builder *b, format f);
void make_modified_rotation(ir_builder *b, format f);

#endif
