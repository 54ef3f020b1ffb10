#include "dispatch/tune/table.h"

#include "base/error.h"
#include "dispatch/plan/planner.h"
#include "dispatch/select/selector.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { LEAST_CAPACITY = 16, MOST_CAPACITY = 1 << 24, SLOTS_PER_CHOICE = 2 };

struct tuning_table {
    atomic_int owners;
    atomic_int count;
    pthread_mutex_t lock;
    int capacity; /* a power of two */
    tuned_choice *choices;
    int *slots; /* hashed, and probed in order: a choice's index plus 1, or 0 */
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
    free(table->choices);
    free(table->slots);
    buffer_free(&table->source.bytes);
    free(table);
}

/* Drops what no plan can use, and a problem cannot always say: fast math where nothing is
 * emulated, a workspace's only byte, and that the shape is a block of level 3. */
static gemm_shape key_of(const gemm_shape *shape)
{
    gemm_shape key = *shape;
    key.fast &= !key.pedantic && (key.input == FORMAT_F32 || key.input == FORMAT_C32);
    key.workspace_bytes = key.workspace_bytes > 1 ? usable_workspace(shape) : 0;
    key.k_cuts = key.k_cuts == CUT_NEVER ? CUT_NEVER : CUT_LONG_SUMS;
    return key;
}

anyblasStatus_t plan_tuned_choice(const gemm_shape *shape, const device_caps *caps,
                                  const anyblasAlgorithm_t *algorithm, tuned_choice *choice)
{
    choice->key = key_of(shape);
    choice->algorithm = *algorithm;
    TRY(plan_gemm(&choice->key, caps, algorithm, &choice->plan));
    describe_algorithm(&choice->key, caps, &choice->plan, &choice->algorithm);
    choice->algorithm.tuned = 1;
    return ANYBLAS_STATUS_SUCCESS;
}

/* The key's slot, or the empty one where it would go. */
static int *find_slot(const tuning_table *table, const gemm_shape *key)
{
    const uint64_t mask = (uint64_t)table->capacity * SLOTS_PER_CHOICE - 1;
    for (uint64_t at = hash_shape(key);; at++) {
        int *slot = &table->slots[at & mask];
        if (*slot == 0 || memcmp(&table->choices[*slot - 1].key, key, sizeof *key) == 0)
            return slot;
    }
}

static bool make_room(tuning_table *table, int needed)
{
    if (needed <= table->capacity || needed > MOST_CAPACITY)
        return needed <= table->capacity;
    int capacity = LEAST_CAPACITY;
    while (capacity < needed)
        capacity *= 2;
    tuned_choice *choices = realloc(table->choices, (size_t)capacity * sizeof *choices);
    if (!choices)
        return false;
    table->choices = choices;
    int *slots = calloc((size_t)capacity * SLOTS_PER_CHOICE, sizeof *slots);
    if (!slots)
        return false;
    free(table->slots);
    table->slots = slots;
    table->capacity = capacity;
    for (int i = 0; i < table->count; i++)
        *find_slot(table, &choices[i].key) = i + 1;
    return true;
}

anyblasStatus_t tuning_table_add(tuning_table *table, const tuned_choice *choices, int count)
{
    pthread_mutex_lock(&table->lock);
    const bool has_room = make_room(table, table->count + count);
    for (int i = 0; has_room && i < count; i++) {
        int *slot = find_slot(table, &choices[i].key);
        if (*slot == 0)
            *slot = ++table->count;
        table->choices[*slot - 1] = choices[i];
    }
    pthread_mutex_unlock(&table->lock);
    return has_room ? ANYBLAS_STATUS_SUCCESS : FAIL_OUT_OF_MEMORY();
}

bool tuning_table_is_empty(const tuning_table *table)
{
    return table->count == 0;
}

bool tuning_table_find(tuning_table *table, const gemm_shape *shape, anyblasAlgorithm_t *algorithm,
                       gemm_plan *plan)
{
    if (tuning_table_is_empty(table))
        return false;
    const gemm_shape key = key_of(shape);
    pthread_mutex_lock(&table->lock);
    const int found = *find_slot(table, &key);
    if (found)
        *algorithm = table->choices[found - 1].algorithm;
    if (found && plan)
        *plan = table->choices[found - 1].plan;
    pthread_mutex_unlock(&table->lock);
    return found;
}

int tuning_table_line_of(tuning_table *table, const gemm_shape *key)
{
    pthread_mutex_lock(&table->lock);
    const int found = table->count > 0 ? *find_slot(table, key) : 0;
    const int line = found ? table->choices[found - 1].line : 0;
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
    for (int i = 0; i < table->count; i++)
        visit(context, &table->choices[i]);
    pthread_mutex_unlock(&table->lock);
}
