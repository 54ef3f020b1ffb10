/* Shapes files: a table with the headings m, n and k, and optionally batch, trans, type, group,
 * beta and gram. docs/programs.md has the rules. */
#ifndef CLI_SUPPORT_SHAPES_FILE_H
#define CLI_SUPPORT_SHAPES_FILE_H

#include "cli/support/shape_fields.h"

typedef struct {
    shape *at; /* for the caller to free */
    int count;
} shape_list;

/* On failure the message names the file, the line and the cause. */
bool read_shapes_file(const char *path, shape_list *shapes);

#endif
