/* The kernel of a recipe from the public builder. Its grid and blocks are flattened to one axis. */
#ifndef PTX_USER_PORTABLE_H
#define PTX_USER_PORTABLE_H

#include "ptx/user/recipe.h"

enum { GRID_AXES = 3 };

/* A kernel takes as many of the values as it has parameters. One that watches its loops takes one
 * more: the address of a word, which it sets if the driver has ended them early. */
typedef struct {
    uint32_t first_block; /* of this launch: a large grid is launched in parts */
    uint32_t grid[GRID_AXES];
    uint64_t values[ANYBLAS_MAX_PARAMETERS + 1];
} portable_arguments;

/* The recipe has no mistake and no open block. The label need not be an identifier. */
anyblasStatus_t generate_portable(const recipe *r, const char *label, const int block[GRID_AXES],
                                  bool watches_loops, const ir_limits *limits, ir_kernel *kernel);

#endif
