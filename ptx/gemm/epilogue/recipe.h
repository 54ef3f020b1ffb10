/* What an epilogue does to each sum, as a recipe in the language of users' kernels. */
#ifndef PTX_GEMM_EPILOGUE_RECIPE_H
#define PTX_GEMM_EPILOGUE_RECIPE_H

#include "ptx/user/recipe.h"

/* The recipe's first steps, by their numbers. */
typedef enum {
    INPUT_SUM = 1,
    /* These are loaded where they are used, so a branch around one spares the load. */
    INPUT_C,
    INPUT_BIAS,
    /* These are the same for every sum. Only the last five may decide a branch. */
    INPUT_ALPHA,
    INPUT_BETA,
    INPUT_READS_C, /* tested, because 0 * NaN is NaN and beta may live in device memory */
    INPUT_IS_FUSED,
    INPUT_HAS_BIAS,
    INPUT_IS_RELU,
    INPUT_IS_GELU,
    INPUTS_END,
} epilogue_input;

/* Its branches have no `else`. Complex values are added part by part, and are multiplied only by a
 * first operand that is alpha or beta. */
typedef struct {
    recipe steps;
    int result;
} epilogue_recipe;

/* activation(alpha * sum + beta * C + bias). The kernel tests as it runs which terms a call has, so
 * that one compile serves them all. */
epilogue_recipe default_recipe(format output, bool is_fused);

/* sum + C, where C is a partial tile. */
epilogue_recipe partial_recipe(format output);

#endif
