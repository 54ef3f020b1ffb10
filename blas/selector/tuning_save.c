/* Saving edits the file: it sets the cells of the table's choices, and leaves all else alone. */
#include "base/held_file.h"
#include "base/tables/sheet.h"
#include "base/tables/text_file.h"
#include "blas/selector/algorithm_name.h"
#include "blas/selector/tuning_file.h"
#include "blas/selector/tuning_rows.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

/* What a row means if the file lacks the column. Other fields are then empty. */
static const char *const defaults[TUNING_FIELDS] = {[PROBLEM_BATCH] = "1",
                                                    [PROBLEM_TYPE] = "f32",
                                                    [PROBLEM_TRANS] = "NN",
                                                    [PROBLEM_MATH] = "default"};

typedef struct {
    const tuning_scope *scope;
    uint64_t file;
    tuning_table *rows; /* the choices that the file has */
    sheet sheet;
} saving;

static bool needs_column(int field, const char *cell)
{
    const bool is_note = field == TUNING_NS || field == TUNING_UNTUNED_NS;
    return *cell && !is_note && !(defaults[field] && strcmp(cell, defaults[field]) == 0);
}

/* Only the device's name may hold a comma. */
static void append_cells(buffer *out, const tuning_scope *scope, const tuned_choice *choice)
{
    char name[ALGORITHM_NAME_BYTES];
    name_algorithm(&choice->algorithm, name);
    append_problem(out, &choice->problem);
    buffer_printf(out, ",%s,%" PRId64 ",%" PRId64 ",%s,", name, choice->nanoseconds,
                  choice->untuned_nanoseconds, scope->caps->target);
    append_quoted(out, scope->device_name);
    buffer_printf(out, ",%d", TUNING_FORMAT_VERSION);
}

static void set_cells(saving *save, int line, const tuned_choice *choice, int first, int last)
{
    buffer row = {0};
    append_cells(&row, save->scope, choice);
    save->sheet.failed |= row.failed;
    char *cell = row.data;
    for (int field = 0; field <= last && !row.failed; field++) {
        char *end = field == TUNING_DEVICE ? strrchr(cell, ',') : cell + strcspn(cell, ",");
        *end = '\0';
        if (field >= first && (sheet_has_column(&save->sheet, field) || needs_column(field, cell)))
            sheet_set(&save->sheet, line, field, cell);
        cell = end + 1;
    }
    buffer_free(&row);
}

/* A choice that was only loaded from this file must not undo what another has saved there since. */
static void save_choice(void *context, const tuned_choice *choice)
{
    saving *save = context;
    const int line = tuning_table_line_of(save->rows, &choice->key);
    if (line == 0)
        set_cells(save, sheet_add_row(&save->sheet), choice, 0, TUNING_FIELDS - 1);
    else if (choice->file != save->file)
        set_cells(save, line, choice, TUNING_ALGORITHM, TUNING_UNTUNED_NS);
}

static anyblasStatus_t edit(tuning_table *table, const tuning_source *old, tuning_reading *reading,
                            buffer *edited)
{
    saving save = {reading->scope, old->file, .rows = tuning_table_create()};
    const anyblasStatus_t status = save.rows && !old->bytes.failed
                                       ? read_tuning_rows(old, reading, save.rows)
                                       : FAIL_OUT_OF_MEMORY();
    if (status == ANYBLAS_STATUS_SUCCESS) {
        save.sheet = sheet_open(&old->bytes, &tuning_columns, &reading->layout);
        tuning_table_visit(table, save_choice, &save);
        sheet_close(&save.sheet, edited);
    }
    tuning_table_release(save.rows);
    return edited->failed ? FAIL_OUT_OF_MEMORY() : status;
}

static void add_headings(buffer *bytes)
{
    buffer text = {0}, longer = {0};
    narrow_text(bytes, &text);
    if (text.size > byte_order_mark_bytes(&text) && text.data[text.size - 1] != '\n')
        buffer_append(&text, "\n", 1);
    append_headings(&text, tuning_columns.headings, TUNING_FIELDS);
    buffer_append(&text, "\n", 1);
    encode_like(bytes, &text, &longer);
    buffer_free(&text);
    buffer_free(bytes);
    *bytes = longer;
}

/* A new file starts as a copy of the one that was loaded, so that moving it there loses nothing. */
static anyblasStatus_t find_start(tuning_table *table, const held_file *held, tuning_source *start)
{
    if (held->file >= 0)
        TRY(read_text_file(held->path.data, &start->bytes));
    if (start->bytes.size == 0)
        tuning_table_copy_source(table, start);
    if (start->bytes.failed)
        return FAIL_OUT_OF_MEMORY();
    if (!start->file)
        start->file = identify_file(held->path.data);
    if (has_only_comments(&start->bytes))
        add_headings(&start->bytes);
    return ANYBLAS_STATUS_SUCCESS;
}

/* What is written must load again, within the readers' limits. */
static anyblasStatus_t compose(tuning_table *table, const tuning_scope *scope,
                               const held_file *held, buffer *bytes)
{
    tuning_source start = {0};
    tuning_reading reading = {.scope = scope, .path = held->path.data};
    anyblasStatus_t status = find_start(table, held, &start);
    if (status == ANYBLAS_STATUS_SUCCESS)
        status = edit(table, &start, &reading, bytes);
    buffer_free(&start.bytes);
    TRY(status);
    if (bytes->size > TEXT_FILE_MAX_BYTES)
        return MALFORMED("it would be larger than %d MiB", TEXT_FILE_MAX_MIB);
    return parse_table(reading.path, bytes, &tuning_columns, &reading.layout);
}

/* Sets `lost_race` if another made the file first. */
static anyblasStatus_t try_saving(tuning_table *table, const tuning_scope *scope, const char *path,
                                  bool *lost_race)
{
    held_file held;
    buffer bytes = {0};
    anyblasStatus_t status = hold_file(path, &held) ? compose(table, scope, &held, &bytes)
                                                    : MALFORMED("%s", strerror(errno));
    *lost_race = false;
    if (status == ANYBLAS_STATUS_SUCCESS && !replace_held_file(&held, &bytes)) {
        *lost_race = held.file < 0 && errno == EEXIST;
        status = MALFORMED("%s", strerror(errno));
    }
    buffer_free(&bytes);
    release_file(&held);
    return status;
}

anyblasStatus_t save_tuning(tuning_table *table, const tuning_scope *scope, const char *path)
{
    struct stat old;
    if (stat(path, &old) == 0 && !S_ISREG(old.st_mode))
        return MALFORMED("cannot write %s: it is not a regular file", path);
    bool lost_race = false;
    anyblasStatus_t status = try_saving(table, scope, path, &lost_race);
    if (lost_race)
        status = try_saving(table, scope, path, &lost_race);
    return status == ANYBLAS_STATUS_SUCCESS
               ? status
               : FAIL(status, "cannot write %s: %s", path, error_message());
}
