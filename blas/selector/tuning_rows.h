/* The rows of a tuning file. docs/tuning.md has the format, which users rely on. */
#ifndef BLAS_SELECTOR_TUNING_ROWS_H
#define BLAS_SELECTOR_TUNING_ROWS_H

#include "base/tables/problem_row.h"
#include "base/tables/table.h"
#include "blas/selector/tuning_scope.h"
#include "dispatch/tune/table.h"

#include <anyblas/tuning.h>

/* It rises only if an earlier release would misread a row. A new column needs no new version. */
enum { TUNING_FORMAT_VERSION = 1 };

/* Each row says its version and device, so it survives a spreadsheet, sorting and merging. */
enum {
    TUNING_ALGORITHM = PROBLEM_FIELDS,
    TUNING_NS,
    TUNING_UNTUNED_NS,
    TUNING_TARGET,
    TUNING_DEVICE,
    TUNING_VERSION,
    TUNING_FIELDS
};

/* It names the columns, and takes no rows. */
extern const table_reader tuning_columns;

typedef struct {
    const tuning_scope *scope;
    const char *path;
    bool logs_skips;
    /* Found by reading */
    anyblasTuningCounts_t counts;
    table_layout layout;
} tuning_reading;

/* Adds the choices in a file's bytes to the table: all, or on failure none. */
anyblasStatus_t read_tuning_rows(const tuning_source *source, tuning_reading *reading,
                                 tuning_table *table);

/* The same for every path to one file, and never 0. */
uint64_t identify_file(const char *path);

#endif
