/* Each scenario is a whole process, from main to exit, on the default device and with cold caches.
 * A test framework would stand between it and the C library's exit and fork. */
#ifndef TESTS_PROCESS_SCENARIO_H
#define TESTS_PROCESS_SCENARIO_H

#include <anyblas/anyblas.h>
#include <anyblas/builder.h>
#include <anyblas/expressions.h>
#include <stdbool.h>

/* Ends the process at once unless the condition holds. */
#define INSIST(condition) insist((condition), #condition, __LINE__)
#define SUCCEEDS(call) INSIST((call) == ANYBLAS_STATUS_SUCCESS)
void insist(bool holds, const char *condition, int line);

/* Whether the call gave that status, with the word in its message. */
bool is_refusal(anyblasStatus_t got, anyblasStatus_t status, const char *word);

/* An order-n product of matrices of ones. */
typedef struct {
    anyblasHandle_t handle;
    int n;
    float *ones, *c;
} product;

/* Skips the scenario if there is no device. */
product prepare_product(int n);
anyblasStatus_t queue_product(const product *p);
void check_product(const product *p);

/* Queues it and, unless that is refused, checks it. */
anyblasStatus_t multiply(const product *p);

/* Makes, runs and destroys an expression that no other number compiles. */
anyblasStatus_t run_new_expression(const product *p, int number);

#define SCENARIOS(X)               \
    X(first_call_in_older_handler) \
    X(first_call_in_newer_handler) \
    X(handle_made_in_handler)      \
    X(first_call_in_destructor)    \
    X(warm_call_in_older_handler)  \
    X(exit_with_work_queued)       \
    X(exit_while_threads_compile)  \
    X(exit_while_threads_multiply) \
    X(child_of_a_user_is_refused)  \
    X(child_of_a_stranger_works)   \
    X(traps_stay_silent)           \
    X(modes_change_no_result)      \
    X(compile_without_memory)      \
    X(start_without_memory)        \
    X(listing_without_memory)      \
    X(destroyed_objects_hold_no_memory)

#define DECLARE_SCENARIO(name) void name(void);
SCENARIOS(DECLARE_SCENARIO)

#endif
