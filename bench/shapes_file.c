#include "shapes_file.h"

#include "failure.h"
#include "text_file.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_COLUMNS = 256, MAX_SHAPES = 100000, ABSENT = -1 };

typedef struct {
    char *at[MAX_COLUMNS];
    int count; /* up to the last cell that is not empty */
} cells;

typedef struct {
    char separator; /* 0 until the headings are found */
    int width;
    int columns[FIELD_COUNT];
} layout;

/* Lines into cells */

static bool is_padding(char c, char separator)
{
    return (c == ' ' || c == '\t') && c != separator;
}

/* Unquotes and trims the cell at `*cursor` in place, and moves the cursor to the next cell or NULL.
 */
static bool cut_cell(char **cursor, char separator)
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
            *out++ = *in;
    }
    *cursor = *in ? in + 1 : NULL;
    while (out > cell && is_padding(out[-1], separator))
        out--;
    *out = '\0';
    return !quoted || fail("a quotation mark is not closed on this line");
}

static bool split(char *line, char separator, cells *row)
{
    row->count = 0;
    for (int column = 0; line; column++) {
        if (column == MAX_COLUMNS)
            return fail("there are more than %d columns", MAX_COLUMNS);
        row->at[column] = line;
        if (!cut_cell(&line, separator))
            return false;
        if (*row->at[column])
            row->count = column + 1;
    }
    return true;
}

/* Headings */

/* The first column from `start` on with the field's heading. */
static int find_column(const cells *row, shape_field field, int start)
{
    for (int column = start; column < row->count; column++)
        if (strcasecmp(row->at[column], shape_field_names[field]) == 0)
            return column;
    return ABSENT;
}

static int count_size_headings(const cells *row)
{
    int count = 0;
    for (shape_field field = FIELD_M; field <= FIELD_K; field++)
        count += find_column(row, field, 0) != ABSENT;
    return count;
}

static bool take_headings(const cells *row, char separator, layout *table)
{
    *table = (layout){.separator = separator, .width = row->count};
    for (shape_field field = 0; field < FIELD_COUNT; field++) {
        const int column = find_column(row, field, 0);
        if (column == ABSENT && field <= FIELD_K)
            return fail("no column is headed '%s'", shape_field_names[field]);
        if (column != ABSENT && find_column(row, field, column + 1) != ABSENT)
            return fail("two columns are headed '%s'", shape_field_names[field]);
        table->columns[field] = column;
    }
    return true;
}

/* The headings are the first line that names two of m, n and k. What precedes it is a title. */
static bool look_for_headings(const char *line, layout *table)
{
    const size_t size = strlen(line) + 1;
    char *copy = allocate(size, 1);
    bool ok = true;
    for (const char *separator = ",;\t|"; *separator && !table->separator; separator++) {
        cells row;
        if (split(memcpy(copy, line, size), *separator, &row) && count_size_headings(&row) >= 2)
            ok = take_headings(&row, *separator, table);
    }
    free(copy);
    return ok;
}

/* Rows */

static bool read_row(char *line, const layout *table, shape_list *shapes)
{
    cells row;
    if (!split(line, table->separator, &row))
        return false;
    if (row.count == 0)
        return true;
    if (row.count > table->width)
        return fail("there are %d cells under %d headings", row.count, table->width);
    if (shapes->count == MAX_SHAPES)
        return fail("there are more than %d shapes", MAX_SHAPES);
    const char *fields[FIELD_COUNT] = {0};
    for (shape_field field = 0; field < FIELD_COUNT; field++) {
        const int column = table->columns[field];
        if (column != ABSENT && column < row.count && *row.at[column])
            fields[field] = row.at[column];
    }
    return parse_shape(fields, &shapes->at[shapes->count++]);
}

/* The space matters: a spreadsheet's "#N/A" must be refused, not passed over. */
static bool is_comment(const char *line)
{
    return line[0] == '#' && (line[1] == ' ' || line[1] == '\0');
}

static bool read_line(char *line, layout *table, shape_list *shapes)
{
    if (is_comment(line))
        return true;
    return table->separator ? read_row(line, table, shapes) : look_for_headings(line, table);
}

static bool read_lines(const char *path, char *text, shape_list *shapes)
{
    layout table = {0};
    for (int number = 1; text; number++) {
        char *line = text;
        text = strchr(line, '\n');
        if (text)
            *text++ = '\0';
        if (!read_line(line, &table, shapes))
            return fail("%s:%d: %s", path, number, last_failure());
    }
    if (!table.separator)
        return fail("%s: no line has the headings m, n and k, separated by commas, semicolons or "
                    "tabs",
                    path);
    return shapes->count > 0 || fail("%s: there are no shapes under the headings", path);
}

bool read_shapes_file(const char *path, shape_list *shapes)
{
    *shapes = (shape_list){0};
    char *text = read_text_file(path);
    if (!text)
        return fail("%s: %s", path, last_failure());
    shapes->at = allocate(MAX_SHAPES, sizeof *shapes->at);
    const bool ok = read_lines(path, text, shapes);
    free(text);
    if (!ok) {
        free(shapes->at);
        *shapes = (shape_list){0};
    }
    return ok;
}
