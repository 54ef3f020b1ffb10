#include "blas/host/device_choice.h"

#include "base/notice.h"
#include "blas/host/settings.h"

#include <anyblas/runtime.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_EQUALS = 64 };

static bool is_allowed(const anyblasDeviceInfo_t *device)
{
    const char *name = getenv("ANYBLAS_DEVICE");
    return !name || !name[0] || strcmp(name, device->backend) == 0 || strcmp(name, device->id) == 0;
}

/* One GPU may be listed by both back ends, so equals have the same back end. */
static bool are_equals(const anyblasDeviceInfo_t *a, const anyblasDeviceInfo_t *b)
{
    return a->kind == b->kind && strcmp(a->backend, b->backend) == 0;
}

/* The best device comes first. */
static anyblasStatus_t list_equals(anyblasDeviceInfo_t equals[MAX_EQUALS], int *count)
{
    int listed = 0;
    anyblasStatus_t failure = anyblasGetDeviceCount(&listed);
    for (int i = 0; i < listed && *count < MAX_EQUALS; i++) {
        const anyblasStatus_t status = anyblasGetDeviceInfo(i, &equals[*count]);
        if (status != ANYBLAS_STATUS_SUCCESS)
            failure = status;
        else if (is_allowed(&equals[*count]) && are_equals(&equals[0], &equals[*count]))
            ++*count;
    }
    return failure;
}

/* To have no device is no news, unless one was asked for. */
static void explain_absence(anyblasStatus_t status)
{
    static atomic_flag noticed = ATOMIC_FLAG_INIT;
    const char *name = getenv("ANYBLAS_DEVICE");
    if (atomic_flag_test_and_set(&noticed))
        return;
    if (status != ANYBLAS_STATUS_SUCCESS)
        print_notice("the devices cannot be listed: %s", anyblasGetLastError());
    else if (name && name[0])
        print_notice("ANYBLAS_DEVICE is '%.40s', but 'anyblas devices' lists no such device", name);
}

static int compare_ids(const void *a, const void *b)
{
    return strverscmp(((const anyblasDeviceInfo_t *)a)->id, ((const anyblasDeviceInfo_t *)b)->id);
}

anyblasStatus_t choose_device(anyblasDeviceInfo_t *chosen)
{
    anyblasDeviceInfo_t *equals = calloc(MAX_EQUALS, sizeof *equals);
    if (!equals)
        return ANYBLAS_STATUS_ALLOC_FAILED;
    int count = 0;
    const anyblasStatus_t status = list_equals(equals, &count);
    const int64_t rank = settings()->local_rank;
    if (count > 0 && rank < 0) {
        *chosen = equals[0];
    } else if (count > 0) {
        /* The list starts with a device that the program is using, but ranks must agree on it. */
        qsort(equals, (size_t)count, sizeof *equals, compare_ids);
        *chosen = equals[rank % count];
    } else if (status != ANYBLAS_STATUS_NOT_INITIALIZED) {
        explain_absence(status);
    }
    free(equals);
    if (count > 0)
        return ANYBLAS_STATUS_SUCCESS;
    return status == ANYBLAS_STATUS_SUCCESS ? ANYBLAS_STATUS_NOT_SUPPORTED : status;
}
