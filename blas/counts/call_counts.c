#include "blas/counts/call_counts.h"

#include "base/notice.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static call_counter *_Atomic counters;

static bool is_wanted;

static void read_environment(void)
{
    is_wanted = is_switched_on("ANYBLAS_STATS");
}

bool call_counts_wanted(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_environment);
    return is_wanted;
}

static void clear_counts(void)
{
    for (call_counter *counter = counters; counter; counter = counter->next)
        counter->calls[CALL_SERVED] = counter->calls[CALL_FORWARDED] = 0;
}

static void add_to_list(call_counter *counter)
{
    call_counter *first = counters;
    do
        counter->next = first;
    while (!atomic_compare_exchange_weak(&counters, &first, counter));
    if (first)
        return;
    (void)pthread_atfork(NULL, NULL, clear_counts);
    const char *silence = getenv(SILENCE_VARIABLE);
    if (silence)
        (void)unlink(silence);
}

void count_call(call_counter *counter, call_outcome outcome)
{
    if (!counter->listed && !atomic_exchange(&counter->listed, true))
        add_to_list(counter);
    atomic_fetch_add_explicit(&counter->calls[outcome], 1, memory_order_relaxed);
}

/* Other threads may still be counting, so the list is searched and not sorted. */
static const call_counter *first_after(const char *name)
{
    const call_counter *first = NULL;
    for (const call_counter *counter = counters; counter; counter = counter->next)
        if (strcmp(counter->name, name) > 0 && (!first || strcmp(counter->name, first->name) < 0))
            first = counter;
    return first;
}

static void print_line(const char *name, unsigned long long served, unsigned long long forwarded)
{
    if (served > 0 || forwarded > 0)
        print_notice("%-30s %10llu served %10llu forwarded", name, served, forwarded);
}

__attribute__((destructor)) static void print_counts(void)
{
    unsigned long long served = 0;
    unsigned long long forwarded = 0;
    for (const call_counter *c = first_after(""); c; c = first_after(c->name)) {
        print_line(c->name, c->calls[CALL_SERVED], c->calls[CALL_FORWARDED]);
        served += c->calls[CALL_SERVED];
        forwarded += c->calls[CALL_FORWARDED];
    }
    print_line("total", served, forwarded);
    Dl_info library;
    if (!counters && !getenv(SILENCE_VARIABLE) && call_counts_wanted() &&
        dladdr(&is_wanted, &library))
        print_notice("nothing was served: no call of a routine reached %s", library.dli_fname);
}
