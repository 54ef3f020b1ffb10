#include "base/tables/table.h"

#include "base/tables/cells.h"
#include "base/tables/text_file.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_COLUMNS = 256, SIZE_HEADINGS = 3 };

typedef struct {
    char *at[MAX_COLUMNS];
    int count; /* up to the last cell that is not empty */
} cells;

typedef struct {
    const table_reader *reader;
    table_layout layout; /* its separator is 0 until the headings are found */
    int rows;
} reading;

/* Lines into cells */

static bool is_padding(char c, char separator)
{
    return (c == ' ' || c == '\t') && c != separator;
}

/* Messages quote cells to terminals. */
static char printable(char c)
{
    return (char)((unsigned char)c < ' ' ? ' ' : c);
}

/* Unquotes and trims the cell at `*cursor` in place, and moves the cursor to the next cell or NULL.
 */
static anyblasStatus_t cut_cell(char **cursor, char separator)
{
    char *const cell = *cursor;
    char *in = cell;
    char *out = cell;
    bool quoted = false;
    for (; *in && (quoted || *in != separator); in++) {
        if (*in == '"' && quoted && in[1] == '"')
            *out++ = *in++;
        else if (*in == '"' && (quoted || out == cell))
            quoted = !quoted;
        else if (out > cell || !is_padding(*in, separator))
            *out++ = printable(*in);
    }
    *cursor = *in ? in + 1 : NULL;
    while (out > cell && is_padding(out[-1], separator))
        out--;
    *out = '\0';
    return quoted ? MALFORMED("a quotation mark is not closed on this line")
                  : ANYBLAS_STATUS_SUCCESS;
}

static anyblasStatus_t split(char *line, char separator, cells *row)
{
    row->count = 0;
    for (int column = 0; line; column++) {
        if (column == MAX_COLUMNS)
            return MALFORMED("there are more than %d columns", MAX_COLUMNS);
        row->at[column] = line;
        TRY(cut_cell(&line, separator));
        if (*row->at[column])
            row->count = column + 1;
    }
    return ANYBLAS_STATUS_SUCCESS;
}

/* Headings */

/* The first column from `start` on with the heading. */
static int find_column(const cells *row, const char *heading, int start)
{
    for (int column = start; column < row->count; column++)
        if (is_word(row->at[column], heading))
            return column;
    return NO_COLUMN;
}

static int count_size_headings(const cells *row, const table_reader *reader)
{
    int count = 0;
    for (int field = 0; field < SIZE_HEADINGS; field++)
        count += find_column(row, reader->headings[field], 0) != NO_COLUMN;
    return count;
}

static anyblasStatus_t take_headings(const cells *row, char separator, reading *table)
{
    const table_reader *reader = table->reader;
    table->layout.separator = separator;
    table->layout.width = row->count;
    for (int field = 0; field < reader->count; field++) {
        const char *heading = reader->headings[field];
        const int column = find_column(row, heading, 0);
        if (column == NO_COLUMN && (field < SIZE_HEADINGS || reader->required >> field & 1))
            return MALFORMED("no column is headed '%s'", heading);
        if (column != NO_COLUMN && find_column(row, heading, column + 1) != NO_COLUMN)
            return MALFORMED("two columns are headed '%s'", heading);
        table->layout.columns[field] = column;
    }
    return ANYBLAS_STATUS_SUCCESS;
}

/* The headings are the first line that names two of the first three. Before it is a title. */
static anyblasStatus_t look_for_headings(const char *line, reading *table)
{
    const size_t size = strlen(line) + 1;
    char *copy = malloc(size);
    if (!copy)
        return FAIL_OUT_OF_MEMORY();
    anyblasStatus_t status = ANYBLAS_STATUS_SUCCESS;
    for (const char *separator = ",;\t|"; *separator && !table->layout.separator; separator++) {
        cells row;
        if (split(memcpy(copy, line, size), *separator, &row) == ANYBLAS_STATUS_SUCCESS &&
            count_size_headings(&row, table->reader) >= 2)
            status = take_headings(&row, *separator, table);
    }
    free(copy);
    return status;
}

/* Rows */

static anyblasStatus_t read_row(char *line, int number, reading *table)
{
    cells row;
    TRY(split(line, table->layout.separator, &row));
    if (row.count == 0)
        return ANYBLAS_STATUS_SUCCESS;
    if (row.count > table->layout.width)
        return MALFORMED("there are %d cells under %d headings", row.count, table->layout.width);
    if (table->rows++ == MAX_TABLE_ROWS)
        return MALFORMED("there are more than %d rows", MAX_TABLE_ROWS);
    const char *fields[MAX_TABLE_FIELDS] = {0};
    for (int field = 0; field < table->reader->count; field++) {
        const int column = table->layout.columns[field];
        if (column != NO_COLUMN && column < row.count && *row.at[column])
            fields[field] = row.at[column];
    }
    const table_reader *reader = table->reader;
    return reader->take_row ? reader->take_row(reader->context, fields, number)
                            : ANYBLAS_STATUS_SUCCESS;
}

/* The space matters: a spreadsheet's "#N/A" must be refused, not passed over. */
static bool is_comment(const char *line)
{
    return line[0] == '#' && (line[1] == ' ' || line[1] == '\0');
}

/* Ends the first line in place, and moves `*text` to the next or to NULL. */
static char *cut_line(char **text)
{
    char *line = *text;
    *text = strchr(line, '\n');
    if (*text)
        *(*text)++ = '\0';
    return line;
}

bool has_only_comments(const buffer *bytes)
{
    buffer text = {0};
    bool has_more = decode_text(bytes, &text) != ANYBLAS_STATUS_SUCCESS;
    for (char *rest = text.data; rest && !has_more;) {
        const char *line = cut_line(&rest);
        has_more = !is_comment(line) && line[strspn(line, " \t")];
    }
    buffer_free(&text);
    return !has_more;
}

static anyblasStatus_t read_line(char *line, int number, reading *table)
{
    if (is_comment(line))
        return ANYBLAS_STATUS_SUCCESS;
    if (table->layout.separator)
        return read_row(line, number, table);
    table->layout.heading_line = number;
    return look_for_headings(line, table);
}

static anyblasStatus_t read_lines(const char *path, char *text, reading *table)
{
    for (int number = 1; text; number++) {
        const anyblasStatus_t status = read_line(cut_line(&text), number, table);
        if (status != ANYBLAS_STATUS_SUCCESS)
            return FAIL(status, "%s:%d: %s", path, number, error_message());
    }
    if (!table->layout.separator)
        return MALFORMED(
            "%s: no line has the headings %s, %s and %s, separated by commas, semicolons or tabs",
            path, table->reader->headings[0], table->reader->headings[1],
            table->reader->headings[2]);
    return ANYBLAS_STATUS_SUCCESS;
}

anyblasStatus_t parse_table(const char *path, const buffer *bytes, const table_reader *reader,
                            table_layout *found)
{
    reading table = {.reader = reader};
    buffer text = {0};
    anyblasStatus_t status = decode_text(bytes, &text);
    status = status == ANYBLAS_STATUS_SUCCESS ? read_lines(path, text.data, &table)
                                              : FAIL(status, "%s: %s", path, error_message());
    buffer_free(&text);
    *found = table.layout;
    return status;
}

anyblasStatus_t read_table(const char *path, const table_reader *reader)
{
    buffer bytes = {0};
    anyblasStatus_t status = read_text_file(path, &bytes);
    if (status == ANYBLAS_STATUS_SUCCESS)
        status = parse_table(path, &bytes, reader, &(table_layout){0});
    buffer_free(&bytes);
    return status;
}
