/* Calls during exit end in a result or a refusal, and the exit is clean. */
#include "tests/process/scenario.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

enum { ORDER = 96, THREADS = 3 };

static product first;
static bool multiplies_in_destructor;

static void insist_on_result_or_refusal(anyblasStatus_t status)
{
    INSIST(status == ANYBLAS_STATUS_SUCCESS ||
           is_refusal(status, ANYBLAS_STATUS_NOT_INITIALIZED, "exiting"));
}

static void try_cold_calls(void)
{
    insist_on_result_or_refusal(multiply(&first));
    insist_on_result_or_refusal(run_new_expression(&first, 0));
    anyblasHandle_t another = NULL;
    insist_on_result_or_refusal(anyblasCreate(&another));
    insist_on_result_or_refusal(anyblasFree(first.handle, first.c));
    insist_on_result_or_refusal(anyblasDestroy(first.handle));
}

static void must_multiply(void)
{
    SUCCEEDS(multiply(&first));
}

static void *help_multiply(void *unused)
{
    must_multiply();
    return unused;
}

static void prepare_and_multiply(void)
{
    first = prepare_product(ORDER);
    pthread_t helper;
    INSIST(pthread_create(&helper, NULL, help_multiply, NULL) == 0);
    pthread_join(helper, NULL);
}

static void pause_for(long milliseconds)
{
    nanosleep(&(struct timespec){.tv_nsec = milliseconds * 1000000}, NULL);
}

static void linger(void)
{
    pause_for(500);
}

void first_call_in_older_handler(void)
{
    INSIST(atexit(try_cold_calls) == 0);
    first = prepare_product(ORDER);
    SUCCEEDS(anyblasSscal(first.handle, ORDER, &(float){2}, first.c, 1));
}

void first_call_in_newer_handler(void)
{
    first = prepare_product(ORDER);
    INSIST(atexit(must_multiply) == 0);
}

void handle_made_in_handler(void)
{
    INSIST(atexit(prepare_and_multiply) == 0);
}

__attribute__((destructor)) static void finish(void)
{
    if (multiplies_in_destructor)
        try_cold_calls();
}

void first_call_in_destructor(void)
{
    first = prepare_product(ORDER);
    multiplies_in_destructor = true;
}

void warm_call_in_older_handler(void)
{
    first = prepare_product(ORDER);
    INSIST(atexit(must_multiply) == 0);
    SUCCEEDS(queue_product(&first));
}

void exit_with_work_queued(void)
{
    INSIST(atexit(linger) == 0);
    first = prepare_product(4 * ORDER);
    SUCCEEDS(queue_product(&first));
}

static atomic_int compiles_begun;

/* A driver may have its own way to refuse, so any failure ends the thread. */
static void *compile_until_refused(void *own)
{
    compiles_begun++;
    anyblasStatus_t status = queue_product(own);
    while (status == ANYBLAS_STATUS_SUCCESS)
        status = run_new_expression(own, compiles_begun++);
    return NULL;
}

static void *multiply_until_refused(void *own)
{
    anyblasStatus_t status = multiply(own);
    compiles_begun++;
    while (status == ANYBLAS_STATUS_SUCCESS) {
        status = queue_product(own);
        if (status == ANYBLAS_STATUS_SUCCESS)
            status = anyblasSynchronize(((const product *)own)->handle);
    }
    return NULL;
}

static void exit_among_threads(void *(*work)(void *))
{
    static product products[THREADS];
    INSIST(atexit(linger) == 0);
    for (int i = 0; i < THREADS; i++)
        products[i] = prepare_product(ORDER << i);
    for (int i = 0; i < THREADS; i++) {
        pthread_t thread;
        INSIST(pthread_create(&thread, NULL, work, &products[i]) == 0);
        pthread_detach(thread);
    }
    while (compiles_begun < THREADS)
        pause_for(1);
    pause_for(150);
}

void exit_while_threads_compile(void)
{
    exit_among_threads(compile_until_refused);
}

void exit_while_threads_multiply(void)
{
    exit_among_threads(multiply_until_refused);
}
