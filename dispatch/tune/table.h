/* Tuned choices by shape. A handle and its selectors share one table, from any thread. */
#ifndef DISPATCH_TUNE_TABLE_H
#define DISPATCH_TUNE_TABLE_H

#include "base/buffer.h"
#include "dispatch/plan/plan.h"

typedef struct tuning_table tuning_table;

typedef struct {
    gemm_shape key;
    anyblasAlgorithm_t algorithm;
    gemm_plan plan;
    /* What a tuning file says of it. A time of 0 is unknown. */
    anyblasGemmProblem_t problem;
    int64_t nanoseconds, untuned_nanoseconds;
    /* Where it was loaded from; zeros if it was measured. */
    uint64_t file;
    int line;
} tuned_choice;

/* A tuning file, as it was when it was read. */
typedef struct {
    uint64_t file;
    buffer bytes;
} tuning_source;

/* NULL if there is no memory. */
tuning_table *tuning_table_create(void);
tuning_table *tuning_table_share(tuning_table *table);
void tuning_table_release(tuning_table *table);

/* Sets the key, the algorithm and the plan, or says why the algorithm cannot run the shape. */
anyblasStatus_t plan_tuned_choice(const gemm_shape *shape, const device_caps *caps,
                                  const anyblasAlgorithm_t *algorithm, tuned_choice *choice);

/* Adds all or none. Each replaces an earlier one with its key. */
anyblasStatus_t tuning_table_add(tuning_table *table, const tuned_choice *choices, int count);

/* It takes no lock. A table never shrinks. */
bool tuning_table_is_empty(const tuning_table *table);

/* `plan` may be NULL. */
bool tuning_table_find(tuning_table *table, const gemm_shape *shape, anyblasAlgorithm_t *algorithm,
                       gemm_plan *plan);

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
