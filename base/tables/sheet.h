/* A table being edited. Whatever is not set keeps its bytes, and what is set is written with the
 * file's own encoding, separator and line ends. */
#ifndef BASE_TABLES_SHEET_H
#define BASE_TABLES_SHEET_H

#include "base/tables/table.h"

typedef struct {
    const table_reader *reader;
    table_layout layout;
    const buffer *original;
    const char *line_end;
    buffer lines; /* of buffers: the byte-order mark, and then each line with its end */
    bool failed;  /* out of memory */
} sheet;

/* `reader` has read the bytes, and found the layout. They must outlast the sheet. */
sheet sheet_open(const buffer *bytes, const table_reader *reader, const table_layout *layout);

/* Appends the edited file to `bytes`, which fails if any edit ran out of memory. */
void sheet_close(sheet *edited, buffer *bytes);

bool sheet_has_column(const sheet *table, int field);

/* Adds a row of empty cells, and returns its line. */
int sheet_add_row(sheet *table);

/* Adds the field's column if there is none. `cell` is in UTF-8, and quoted if it needs to be. */
void sheet_set(sheet *table, int line, int field, const char *cell);

#endif
