#include "blas/selector/tuning_file.h"

#include "base/tables/text_file.h"
#include "blas/selector/tuning_rows.h"

#include <stdlib.h>

anyblasStatus_t load_tuning(tuning_table *table, const tuning_scope *scope, const char *path,
                            anyblasTuningCounts_t *counts)
{
    tuning_source source = {.file = identify_file(path)};
    tuning_reading reading = {scope, path, .logs_skips = true};
    anyblasStatus_t status = read_text_file(path, &source.bytes);
    if (status == ANYBLAS_STATUS_SUCCESS)
        status = read_tuning_rows(&source, &reading, table);
    if (status != ANYBLAS_STATUS_SUCCESS) {
        buffer_free(&source.bytes);
        return status;
    }
    tuning_table_set_source(table, source);
    if (counts)
        *counts = reading.counts;
    return status;
}

anyblasStatus_t create_initial_tuning(const tuning_scope *scope, tuning_table **table)
{
    *table = tuning_table_create();
    if (!*table)
        return FAIL_OUT_OF_MEMORY();
    const char *path = getenv("ANYBLAS_TUNING");
    const anyblasStatus_t status =
        path && path[0] ? load_tuning(*table, scope, path, NULL) : ANYBLAS_STATUS_SUCCESS;
    if (status == ANYBLAS_STATUS_SUCCESS)
        return status;
    tuning_table_release(*table);
    *table = NULL;
    return FAIL(status, "ANYBLAS_TUNING: %s", error_message());
}
