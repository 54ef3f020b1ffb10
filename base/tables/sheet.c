#include "base/tables/sheet.h"

#include "base/tables/text_file.h"

#include <string.h>

/* How the first line of the text ends. */
static const char *line_end_of(const char *text)
{
    text += strcspn(text, "\r\n");
    if (*text == '\r')
        return text[1] == '\n' ? "\r\n" : "\r";
    return *text ? "\n" : "";
}

/* As the reader has it, a quotation mark opens only at a cell's start, or doubles one that closed.
 */
static const char *end_of_cell(const char *c, char separator)
{
    bool quoted = false, may_open = true;
    for (; !strchr("\r\n", *c) && (quoted || *c != separator); c++) {
        if (*c == '"' && may_open)
            quoted = !quoted;
        else if (!quoted && *c != ' ' && *c != '\t')
            may_open = false;
    }
    return c;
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
    buffer text = {0};
    narrow_text(bytes, &text);
    sheet table = {reader, *layout, bytes, .line_end = "\n", .failed = text.failed};
    size_t at = byte_order_mark_bytes(&text);
    add_line(&table, text.data, at);
    while (at < text.size) {
        const char *line = text.data + at, *end = line_end_of(line);
        const size_t size = strcspn(line, "\r\n") + strlen(end);
        add_line(&table, line, size);
        table.line_end = *end ? end : table.line_end;
        at += size;
    }
    buffer_free(&text);
    return table;
}

void sheet_close(sheet *edited, buffer *bytes)
{
    buffer text = {.failed = edited->failed};
    for (int i = 0; i <= last_line(edited); i++) {
        buffer *line = line_at(edited, i);
        buffer_append(&text, line->data, line->size);
        text.failed |= line->failed;
        buffer_free(line);
    }
    encode_like(edited->original, &text, bytes);
    buffer_free(&text);
    buffer_free(&edited->lines);
}

static void set_cell(sheet *table, int line, int column, const char *cell)
{
    if (table->failed)
        return;
    const char separator = table->layout.separator;
    buffer *old = line_at(table, line);
    const char *start = old->data, *end = end_of_cell(start, separator);
    int reached = 0;
    for (; reached < column && *end == separator; reached++) {
        start = end + 1;
        end = end_of_cell(start, separator);
    }
    buffer fresh = {0};
    buffer_append(&fresh, old->data, (size_t)((reached == column ? start : end) - old->data));
    for (; reached < column; reached++)
        buffer_append(&fresh, &separator, 1);
    buffer_printf(&fresh, "%s%s", cell, end);
    table->failed = fresh.failed;
    buffer_free(old);
    *old = fresh;
}

static void end_last_line(sheet *table)
{
    if (table->failed)
        return;
    buffer *last = line_at(table, last_line(table));
    if (!*line_end_of(last->data))
        buffer_printf(last, "%s", table->line_end);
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
