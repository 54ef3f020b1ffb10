#include "cli/support/shapes_file.h"

#include "base/tables/cells.h"
#include "base/tables/table.h"
#include "cli/support/failure.h"

#include <stdlib.h>

static anyblasStatus_t take_shape(void *context, const char *const *fields, int line)
{
    shape_list *shapes = context;
    shape *s = &shapes->at[shapes->count++];
    if (!parse_shape(fields, s))
        return MALFORMED("%s", last_failure());
    s->line = line;
    return ANYBLAS_STATUS_SUCCESS;
}

bool read_shapes_file(const char *path, shape_list *shapes)
{
    *shapes = (shape_list){allocate(MAX_TABLE_ROWS, sizeof *shapes->at), 0};
    const table_reader reader = {shape_field_names, FIELD_COUNT, 0, take_shape, shapes};
    if (parsed_well(read_table(path, &reader)) &&
        (shapes->count > 0 || fail("%s: there are no shapes under the headings", path)))
        return true;
    free(shapes->at);
    *shapes = (shape_list){0};
    return false;
}
