/* Applies a recipe to many of a thread's sums at once. Each branch is taken for all of them
 * together, so that their loads overlap. */
#ifndef PTX_GEMM_EPILOGUE_LOWERING_H
#define PTX_GEMM_EPILOGUE_LOWERING_H

#include "ptx/gemm/epilogue/recipe.h"
#include "ptx/inputs.h"

typedef struct {
    format output;
    bool stores_sums; /* unscaled, into a partial tile, which then stands for C */
    bool fused;
    scalar alpha, beta;
    ir_value reads_c;
} epilogue;

/* The sums, in groups whose C or bias is loaded at once. */
typedef struct {
    int count, group;
    ir_value *values; /* the parts of each; they become the results */
    /* Gives the input's values for the group that starts at sum `first`. */
    void (*load)(ir_builder *b, const epilogue *ep, const void *context, epilogue_input input,
                 int first, ir_value *values);
    const void *context;
} epilogue_sums;

void apply_epilogue(ir_builder *b, const epilogue *ep, const epilogue_sums *sums);

#endif
