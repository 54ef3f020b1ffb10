/* Tuning files: a row for each choice. docs/tuning.md has the format, which users rely on. */
#ifndef BLAS_SELECTOR_TUNING_FILE_H
#define BLAS_SELECTOR_TUNING_FILE_H

#include "blas/selector/tuning_scope.h"
#include "dispatch/tune/table.h"

#include <anyblas/tuning.h>

/* A new table, with the choices of the file that ANYBLAS_TUNING names. */
anyblasStatus_t create_initial_tuning(const tuning_scope *scope, tuning_table **table);

/* A failure changes nothing. `counts` may be NULL. */
anyblasStatus_t load_tuning(tuning_table *table, const tuning_scope *scope, const char *path,
                            anyblasTuningCounts_t *counts);

/* Sets the table's choices in the file, and keeps the rest of it. A failure changes nothing. */
anyblasStatus_t save_tuning(tuning_table *table, const tuning_scope *scope, const char *path);

#endif
