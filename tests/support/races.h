/* Threads that use the library at once. Criterion cannot start under ThreadSanitizer, so these
 * are plain functions, which anyblas-solo runs too. Each prints its failures and counts them. */
#ifndef TESTS_SUPPORT_RACES_H
#define TESTS_SUPPORT_RACES_H

/* Eight threads start the library, each with its own handle, and want the same kernels. */
int race_to_start(void);

/* Eight threads share a handle and a workspace. */
int race_on_one_handle(void);

/* Threads make and destroy handles, streams and events, and query a shared selector. */
int race_on_objects(void);

/* They tune, save, load and multiply with one table. */
int race_on_tuning(void);

/* Threads want more kernels than the cache has room for. */
int race_on_eviction(void);

#endif
