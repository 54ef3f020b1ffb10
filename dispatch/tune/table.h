/* Tuned choices by shape. A handle and its selectors share one table, from any thread. */
#ifndef DISPATCH_TUNE_TABLE_H
#define DISPATCH_TUNE_TABLE_H

#include "base/buffer.h"
#include "dispatch/tune/choice.h"

typedef struct tuning_table tuning_table;

/* A tuning file, as it was when it was read. */
typedef struct {
    uint64_t file;
    buffer bytes;
} tuning_source;

/* NULL if there is no memory. */
tuning_table *tuning_table_create(void);
tuning_table *tuning_table_share(tuning_table *table);
void tuning_table_release(tuning_table *table);

/* Adds all or none. Each replaces an earlier one with its key. */
anyblasStatus_t tuning_table_add(tuning_table *table, const tuned_choice *choices, int count);

/* It takes no lock. A table never shrinks. */
bool tuning_table_is_empty(const tuning_table *table);

/* The shape's own choice, or one that it borrows. `plan` may be NULL. Every caller has the same
 * caps, and `untuned` is a cache for them. */
bool tuning_table_find(tuning_table *table, const gemm_shape *shape, plan_cache *untuned,
                       const device_caps *caps, anyblasAlgorithm_t *algorithm, gemm_plan *plan);

/* 0 if no choice has the key, or if it was measured. */
int tuning_table_line_of(tuning_table *table, const gemm_shape *key);

/* A table keeps the file that was loaded last. Setting takes the bytes, and copying appends them.
 */
void tuning_table_set_source(tuning_table *table, tuning_source source);
void tuning_table_copy_source(tuning_table *table, tuning_source *copy);

/* In the order that their keys were first added, with the table locked. */
typedef void choice_visitor(void *context, const tuned_choice *choice);
void tuning_table_visit(tuning_table *table, choice_visitor *visit, void *context);

#endif
