/* Takes a block through one tile of the vectors A and B: by chunks where they allow it, and else an
 * element at a time. */
#ifndef PTX_ROUTINES_WALK_H
#define PTX_ROUTINES_WALK_H

#include "ptx/routines/inputs.h"

enum { VECTORS = 2 };

/* `count` elements of each vector, side by side. Where the guard is false they are zeros. */
typedef struct {
    ir_value guard, index;
    int count;
    number element[VECTORS][MAX_CHUNK_VALUES];
} vector_run;

typedef struct vector_walk {
    const kernel_spec *spec;
    bool reads[VECTORS], writes[VECTORS];
    int last_written; /* which stays, as in the reference BLAS, if the vectors are one */
    /* Sees a thread's runs in the order of their indices, and may change their elements. */
    void (*visit)(ir_builder *b, const struct vector_walk *walk, vector_run *run);
    const void *context;
} vector_walk;

void walk_tile(ir_builder *b, const vector_walk *walk, ir_value first_index);

/* Takes one thread through the whole vectors, of which one with a step of 0 carries its value on.
 * It loads as many elements at a time as the extent of columns says, up to serial_accesses. */
void walk_serially(ir_builder *b, const vector_walk *walk);

#endif
