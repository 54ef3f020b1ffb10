/* A tile's sums as they lie in shared memory, and the adding of their slices. */
#ifndef PTX_GEMM_EPILOGUE_STAGED_SUMS_H
#define PTX_GEMM_EPILOGUE_STAGED_SUMS_H

#include "ptx/gemm/epilogue/team.h"

/* The tile goes through in passes of `columns` columns, with a plane for each slice. A
 * formula's reductions take planes too, once their sums have been read. */
typedef struct {
    const kernel_spec *spec;
    const staging_team *team;
    format sum;
    int columns;
    int chunks;      /* in a column */
    int pitch;       /* bytes between columns */
    int slice_pitch; /* bytes between slices */
    bool swaps_pairs;
} staging;

/* One pass, as the threads that drain it see it. */
typedef struct {
    const staging *stage;
    int slices;  /* that are left to add */
    int threads; /* in all blocks */
    ir_value thread;
    ir_value columns; /* that are inside C */
} staged_pass;

void swap_pairs(ir_value *values, int count);

/* With many slices of a small tile, the threads that would be idle first sum them into fewer.
 * Returns how many are left. */
int reduce_slices_early(ir_builder *b, const staging *s);

/* Sums a run over the slices that are left. */
void sum_slices(ir_builder *b, const staged_pass *pass, guarded_address from, int width,
                ir_value *sums);

#endif
