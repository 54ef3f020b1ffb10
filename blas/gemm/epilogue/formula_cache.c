#include "blas/gemm/epilogue/formula_cache.h"

#include "base/error.h"

#include <pthread.h>
#include <stdlib.h>

/* Of those that no kernel and no call holds. */
enum { MOST_IDLE = 64 };

typedef struct cached_formula {
    buffer key;
    epilogue_formula *formula;
    struct cached_formula *next;
} cached_formula;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static cached_formula *latest;

static void discard(cached_formula *entry)
{
    buffer_free(&entry->key);
    release_formula(entry->formula);
    free(entry);
}

static void drop_idle(void)
{
    int idle = 0;
    for (cached_formula **link = &latest; *link;) {
        cached_formula *entry = *link;
        if (entry->formula->holders == 1 && ++idle > MOST_IDLE) {
            *link = entry->next;
            discard(entry);
        } else {
            link = &entry->next;
        }
    }
}

/* Takes it off the list. */
static cached_formula *take_entry(const buffer *key)
{
    for (cached_formula **link = &latest; *link; link = &(*link)->next) {
        cached_formula *entry = *link;
        if (entry->key.size == key->size && memcmp(entry->key.data, key->data, key->size) == 0) {
            *link = entry->next;
            return entry;
        }
    }
    return NULL;
}

/* A new entry takes over the key. */
static anyblasStatus_t bring_to_front(const formula_setting *setting, const char *const *names,
                                      const char *text, buffer *key)
{
    cached_formula *entry = take_entry(key);
    if (!entry) {
        drop_idle();
        entry = calloc(1, sizeof *entry);
        const anyblasStatus_t status =
            entry ? read_epilogue(setting, names, text, &entry->formula) : FAIL_OUT_OF_MEMORY();
        if (status != ANYBLAS_STATUS_SUCCESS) {
            free(entry);
            return status;
        }
        entry->key = *key;
        *key = (buffer){0};
    }
    entry->next = latest;
    latest = entry;
    return ANYBLAS_STATUS_SUCCESS;
}

anyblasStatus_t find_formula(const formula_setting *setting, const char *const *names,
                             const char *text, epilogue_formula **formula)
{
    buffer key = {0};
    buffer_append(&key, setting, sizeof *setting);
    for (int i = 0; i < setting->named_count; i++)
        buffer_append(&key, names[i], strlen(names[i]) + 1);
    buffer_append(&key, text, strlen(text));
    pthread_mutex_lock(&lock);
    const anyblasStatus_t status =
        key.failed ? FAIL_OUT_OF_MEMORY() : bring_to_front(setting, names, text, &key);
    if (status == ANYBLAS_STATUS_SUCCESS)
        *formula = hold_formula(latest->formula);
    pthread_mutex_unlock(&lock);
    buffer_free(&key);
    return status;
}
