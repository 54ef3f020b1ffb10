/* The reader of shapes files and tuning files: rows under headings, as people save them.
 * The library and the programs each hold a copy. docs/programs.md has the rules. */
#ifndef BASE_TABLES_TABLE_H
#define BASE_TABLES_TABLE_H

#include "base/buffer.h"
#include "base/error.h"

enum { MAX_TABLE_FIELDS = 32, MAX_TABLE_ROWS = 100000, NO_COLUMN = -1 };

/* `fields` has a cell for each of the reader's headings, or NULL if that is empty or absent. */
typedef anyblasStatus_t row_taker(void *context, const char *const *fields, int line);

typedef struct {
    const char *const *headings; /* in lower case; a file must have the first three */
    int count;
    uint32_t required;   /* a bit for each further heading that the file must have */
    row_taker *take_row; /* may be NULL */
    void *context;
} table_reader;

typedef struct {
    char separator;
    int heading_line; /* from 1 */
    int width;
    int columns[MAX_TABLE_FIELDS]; /* of each of the reader's headings */
} table_layout;

/* Stops at the first failure, whose message then names the file, the line and the cause. */
anyblasStatus_t read_table(const char *path, const table_reader *reader);

/* The same, for the bytes of a file that has been read. */
anyblasStatus_t parse_table(const char *path, const buffer *bytes, const table_reader *reader,
                            table_layout *found);

/* Whether the file is still to get its headings: each of its lines is blank or a comment. */
bool has_only_comments(const buffer *bytes);

#endif
