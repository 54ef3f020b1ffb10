#include "dispatch/tune/table.h"

#include "base/error.h"
#include "dispatch/tune/choice_map.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { MOST_LOANS = 1024 };

struct tuning_table {
    atomic_int owners;
    atomic_bool has_choices;
    pthread_mutex_t lock;
    choice_map own;
    choice_map loans; /* the answers for other keys; one that borrows nothing is not `tuned` */
    tuning_source source;
};

tuning_table *tuning_table_create(void)
{
    tuning_table *table = calloc(1, sizeof *table);
    if (table) {
        table->owners = 1;
        pthread_mutex_init(&table->lock, NULL);
    }
    return table;
}

tuning_table *tuning_table_share(tuning_table *table)
{
    table->owners++;
    return table;
}

void tuning_table_release(tuning_table *table)
{
    if (!table || --table->owners > 0)
        return;
    pthread_mutex_destroy(&table->lock);
    choice_map_free(&table->own);
    choice_map_free(&table->loans);
    buffer_free(&table->source.bytes);
    free(table);
}

anyblasStatus_t tuning_table_add(tuning_table *table, const tuned_choice *choices, int count)
{
    pthread_mutex_lock(&table->lock);
    const bool has_room = choice_map_add(&table->own, choices, count);
    table->has_choices = table->own.count > 0;
    choice_map_free(&table->loans);
    pthread_mutex_unlock(&table->lock);
    return has_room ? ANYBLAS_STATUS_SUCCESS : FAIL_OUT_OF_MEMORY();
}

bool tuning_table_is_empty(const tuning_table *table)
{
    return !table->has_choices;
}

/* An answer that there is no memory to keep is worked out again, and comes out the same. */
static void ask_for_loan(tuning_table *table, const gemm_shape *key, plan_cache *untuned,
                         const device_caps *caps, tuned_choice *loan)
{
    *loan = (tuned_choice){.key = *key};
    const tuned_choice *lender = find_lender(table->own.choices, table->own.count, key);
    loan->algorithm.tuned = lender && borrow_choice(lender, key, untuned, caps, loan);
    if (table->loans.count == MOST_LOANS)
        choice_map_free(&table->loans);
    (void)choice_map_add(&table->loans, loan, 1);
}

bool tuning_table_find(tuning_table *table, const gemm_shape *shape, plan_cache *untuned,
                       const device_caps *caps, anyblasAlgorithm_t *algorithm, gemm_plan *plan)
{
    if (tuning_table_is_empty(table) || !is_plain(shape))
        return false;
    const gemm_shape key = tuning_key_of(shape);
    tuned_choice loan;
    pthread_mutex_lock(&table->lock);
    const tuned_choice *found = choice_map_find(&table->own, &key);
    found = found ? found : choice_map_find(&table->loans, &key);
    if (!found) {
        ask_for_loan(table, &key, untuned, caps, &loan);
        found = &loan;
    }
    const bool is_tuned = found->algorithm.tuned;
    if (is_tuned)
        *algorithm = found->algorithm;
    if (is_tuned && plan)
        *plan = found->plan;
    pthread_mutex_unlock(&table->lock);
    return is_tuned;
}

int tuning_table_line_of(tuning_table *table, const gemm_shape *key)
{
    pthread_mutex_lock(&table->lock);
    const tuned_choice *found = choice_map_find(&table->own, key);
    const int line = found ? found->line : 0;
    pthread_mutex_unlock(&table->lock);
    return line;
}

void tuning_table_set_source(tuning_table *table, tuning_source source)
{
    pthread_mutex_lock(&table->lock);
    buffer_free(&table->source.bytes);
    table->source = source;
    pthread_mutex_unlock(&table->lock);
}

void tuning_table_copy_source(tuning_table *table, tuning_source *copy)
{
    pthread_mutex_lock(&table->lock);
    copy->file = table->source.file;
    buffer_append(&copy->bytes, table->source.bytes.data, table->source.bytes.size);
    pthread_mutex_unlock(&table->lock);
}

void tuning_table_visit(tuning_table *table, choice_visitor *visit, void *context)
{
    pthread_mutex_lock(&table->lock);
    for (int i = 0; i < table->own.count; i++)
        visit(context, &table->own.choices[i]);
    pthread_mutex_unlock(&table->lock);
}
