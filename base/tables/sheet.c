#include "base/tables/sheet.h"

/* A place in some text, which moves by code units. */
typedef struct {
    text_encoding encoding;
    const buffer *text;
    size_t at;
} cursor;

/* 0 at the end. */
static uint32_t peek(const cursor *c)
{
    return c->at < c->text->size ? code_unit(c->encoding, c->text->data + c->at) : 0;
}

static void advance(cursor *c)
{
    c->at += code_unit_bytes(c->encoding);
}

static bool take(cursor *c, char wanted)
{
    const bool is_there = peek(c) == (uint32_t)wanted;
    if (is_there)
        advance(c);
    return is_there;
}

static bool is_at_line_end(const cursor *c)
{
    return peek(c) == 0 || peek(c) == '\r' || peek(c) == '\n';
}

/* Returns how the line ended. */
static const char *skip_line(cursor *c)
{
    while (!is_at_line_end(c))
        advance(c);
    if (take(c, '\r'))
        return take(c, '\n') ? "\r\n" : "\r";
    return take(c, '\n') ? "\n" : "";
}

/* As the reader has it, a quotation mark opens only at a cell's start, or doubles one that closed.
 */
static void skip_cell(cursor *c, char separator)
{
    bool quoted = false, may_open = true;
    for (; !is_at_line_end(c) && (quoted || peek(c) != (uint32_t)separator); advance(c)) {
        if (peek(c) == '"' && may_open)
            quoted = !quoted;
        else if (!quoted && peek(c) != ' ' && peek(c) != '\t')
            may_open = false;
    }
}

static int last_line(const sheet *table)
{
    return (int)(table->lines.size / sizeof(buffer)) - 1;
}

static buffer *line_at(const sheet *table, int line)
{
    return (buffer *)(void *)table->lines.data + line;
}

static void add_line(sheet *table, const char *bytes, size_t size)
{
    buffer line = {0};
    buffer_append(&line, bytes, size);
    buffer_append(&table->lines, &line, sizeof line);
    table->failed |= line.failed || table->lines.failed;
    if (table->lines.failed)
        buffer_free(&line);
}

sheet sheet_open(const buffer *bytes, const table_reader *reader, const table_layout *layout)
{
    sheet table = {reader, *layout, encoding_of(bytes), .line_end = "\n"};
    cursor c = {table.encoding, bytes, byte_order_mark_bytes(bytes)};
    add_line(&table, bytes->data, c.at);
    while (peek(&c)) {
        const size_t start = c.at;
        const char *end = skip_line(&c);
        add_line(&table, bytes->data + start, c.at - start);
        table.line_end = *end ? end : table.line_end;
    }
    return table;
}

void sheet_close(sheet *edited, buffer *bytes)
{
    for (int i = 0; i <= last_line(edited); i++) {
        buffer *line = line_at(edited, i);
        buffer_append(bytes, line->data, line->size);
        bytes->failed |= line->failed;
        buffer_free(line);
    }
    bytes->failed |= edited->failed;
    buffer_free(&edited->lines);
}

static void set_cell(sheet *table, int line, int column, const char *cell)
{
    if (table->failed)
        return;
    const char separator[] = {table->layout.separator, '\0'};
    buffer *old = line_at(table, line);
    cursor c = {table->encoding, old, 0};
    size_t start = 0;
    int reached = 0;
    for (skip_cell(&c, *separator); reached < column && take(&c, *separator); reached++) {
        start = c.at;
        skip_cell(&c, *separator);
    }
    buffer fresh = {0};
    buffer_append(&fresh, old->data, reached == column ? start : c.at);
    for (; reached < column; reached++)
        append_encoded(&fresh, table->encoding, separator);
    append_encoded(&fresh, table->encoding, cell);
    buffer_append(&fresh, old->data + c.at, old->size - c.at);
    table->failed = fresh.failed;
    buffer_free(old);
    *old = fresh;
}

static void end_last_line(sheet *table)
{
    if (table->failed)
        return;
    buffer *last = line_at(table, last_line(table));
    if (!*skip_line(&(cursor){table->encoding, last, 0}))
        append_encoded(last, table->encoding, table->line_end);
}

int sheet_add_row(sheet *table)
{
    end_last_line(table);
    add_line(table, "", 0);
    end_last_line(table);
    set_cell(table, last_line(table), table->layout.width - 1, "");
    return last_line(table);
}

bool sheet_has_column(const sheet *table, int field)
{
    return table->layout.columns[field] != NO_COLUMN;
}

void sheet_set(sheet *table, int line, int field, const char *cell)
{
    table_layout *layout = &table->layout;
    if (!sheet_has_column(table, field)) {
        layout->columns[field] = layout->width++;
        set_cell(table, layout->heading_line, layout->columns[field],
                 table->reader->headings[field]);
    }
    set_cell(table, line, layout->columns[field], cell);
}
