/* ANYBLAS_STATS=1: how many calls of each routine a stand-in library served, and how many it
 * forwarded to the library that it stands in for. They go to standard error at exit. */
#ifndef BLAS_COUNTS_CALL_COUNTS_H
#define BLAS_COUNTS_CALL_COUNTS_H

#include <stdatomic.h>
#include <stdbool.h>

typedef enum { CALL_SERVED, CALL_FORWARDED, CALL_OUTCOMES } call_outcome;

/* Each routine has a static one, with only its name set. */
typedef struct call_counter {
    const char *name;
    atomic_ullong calls[CALL_OUTCOMES];
    atomic_bool listed;
    struct call_counter *next;
} call_counter;

/* Names a file that the first counted call removes. `anyblas run` so learns that none of its
 * processes made one. Without it, each such process says so. */
#define SILENCE_VARIABLE "ANYBLAS_STATS_SILENCE"

bool call_counts_wanted(void);

/* From any thread. A forked child starts from zero. */
void count_call(call_counter *counter, call_outcome outcome);

#endif
