/* The host's memory: calls that lack it, and objects that must give it back. */
#include "tests/process/scenario.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

enum { ORDER = 96, MIB = 1 << 20 };

static product p;

static rlim_t mapped_bytes(void)
{
    char pages[64] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    INSIST(file && fgets(pages, sizeof pages, file) && fclose(file) == 0);
    return strtoul(pages, NULL, 10) * (rlim_t)sysconf(_SC_PAGESIZE);
}

/* Gives the work more and more room, until it succeeds. */
static void starve(anyblasStatus_t (*work)(void))
{
    struct rlimit usual;
    INSIST(getrlimit(RLIMIT_AS, &usual) == 0);
    anyblasStatus_t status = ANYBLAS_STATUS_ALLOC_FAILED;
    for (rlim_t room = MIB / 4; status != ANYBLAS_STATUS_SUCCESS; room += room / 4) {
        INSIST(room < (rlim_t)MIB << 20);
        INSIST(setrlimit(RLIMIT_AS, &(struct rlimit){mapped_bytes() + room, usual.rlim_max}) == 0);
        status = work();
        INSIST(setrlimit(RLIMIT_AS, &usual) == 0);
        INSIST(status == ANYBLAS_STATUS_SUCCESS ||
               is_refusal(status, ANYBLAS_STATUS_ALLOC_FAILED, "memory"));
    }
}

static anyblasStatus_t multiply_once(void)
{
    return multiply(&p);
}

void compile_without_memory(void)
{
    /* A driver's thread that starts late would otherwise take the room, for an arena of its own. */
    INSIST(mallopt(M_ARENA_MAX, 1));
    p = prepare_product(ORDER);
    starve(multiply_once);
}

/* Where there is no device at all, preparing the product says so. */
static anyblasStatus_t create_handle(void)
{
    const anyblasStatus_t status = anyblasCreate(&p.handle);
    INSIST(!is_refusal(status, ANYBLAS_STATUS_NOT_INITIALIZED, "failed to map"));
    return status == ANYBLAS_STATUS_NOT_INITIALIZED ? ANYBLAS_STATUS_SUCCESS : status;
}

void start_without_memory(void)
{
    starve(create_handle);
    p = prepare_product(ORDER);
    SUCCEEDS(multiply(&p));
}

static int listed;

static anyblasStatus_t list_devices(void)
{
    return anyblasGetDeviceCount(&listed);
}

void listing_without_memory(void)
{
    starve(list_devices);
    p = prepare_product(ORDER);
    INSIST(listed > 0);
}

static void make_and_destroy(int number)
{
    const anyblasTensor_t x = {.name = "x", .type = ANYBLAS_R_32F, .rank = 1, .shape = {number}};
    anyblasExpression_t expression = NULL;
    anyblasHandle_t handle = NULL;
    anyblasStream_t stream = NULL;
    anyblasEvent_t event = NULL;
    anyblasSelector_t selector = NULL;
    SUCCEEDS(anyblasCreate(&handle));
    SUCCEEDS(anyblasExpressionCreate(handle, "x * x + 1", 1, &x, &expression));
    if (number % 4 == 0)
        SUCCEEDS(anyblasExpressionRun(handle, expression, 1, (const void *[]){p.ones}, p.c));
    SUCCEEDS(anyblasStreamCreate(handle, &stream));
    SUCCEEDS(anyblasEventCreate(handle, &event));
    SUCCEEDS(anyblasSelectorCreateFromHandle(&selector, handle));
    SUCCEEDS(anyblasSelectorDestroy(selector));
    SUCCEEDS(anyblasEventDestroy(handle, event));
    SUCCEEDS(anyblasStreamDestroy(handle, stream));
    SUCCEEDS(anyblasExpressionDestroy(expression));
    SUCCEEDS(anyblasDestroy(handle));
}

static size_t allocated_bytes(void)
{
    const struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

void destroyed_objects_hold_no_memory(void)
{
    enum { WARMING = 10, ROUNDS = 50, DRIVERS_SHARE = 16 << 10 };
    p = prepare_product(ORDER);
    for (int i = 1; i <= WARMING; i++)
        make_and_destroy(i);
    const size_t before = allocated_bytes();
    for (int i = 1; i <= ROUNDS; i++)
        make_and_destroy(WARMING + i);
    const size_t after = allocated_bytes();
    (void)fprintf(stderr, "%zu bytes before, and %zu after\n", before, after);
    INSIST(after < before + (size_t)ROUNDS * DRIVERS_SHARE);
}
