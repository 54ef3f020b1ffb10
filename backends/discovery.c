#include "backends/discovery.h"

#include "base/error.h"
#include "base/notice.h"
#include "base/numeric.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const backend *const built_backends[] = {
#ifdef ANYBLAS_HAVE_CUDA
    &cuda_backend,
#endif
#ifdef ANYBLAS_HAVE_VULKAN
    &vulkan_backend,
#endif
    NULL,
};

static anyblasStatus_t describe(const backend *owner, int index, anyblasDeviceInfo_t *info)
{
    *info = (anyblasDeviceInfo_t){0};
    TRY(owner->describe(index, info));
    (void)snprintf(info->id, sizeof info->id, "%s:%d", owner->name, index);
    (void)snprintf(info->backend, sizeof info->backend, "%s", owner->name);
    return ANYBLAS_STATUS_SUCCESS;
}

static int current_device(const backend *owner)
{
    return owner->current_device ? owner->current_device() : -1;
}

/* Writes the indices of a back end's usable devices, best first: the one in use, then by kind, then
 * in the driver's order. Fails, saying why, if there are none. */
static anyblasStatus_t rank_devices(const backend *owner, int ranked[MAX_DEVICES], int *usable)
{
    int count = 0;
    *usable = 0;
    TRY(owner->count_devices(&count));
    if (count == 0)
        error_set("the driver lists no device");
    const int current = current_device(owner);
    int ranks[MAX_DEVICES];
    for (int index = 0; index < count && *usable < MAX_DEVICES; index++) {
        anyblasDeviceInfo_t info;
        if (describe(owner, index, &info) != ANYBLAS_STATUS_SUCCESS)
            continue;
        const int rank = index == current ? -1 : (int)info.kind;
        int place = (*usable)++;
        for (; place > 0 && ranks[place - 1] > rank; place--) {
            ranks[place] = ranks[place - 1];
            ranked[place] = ranked[place - 1];
        }
        ranks[place] = rank;
        ranked[place] = index;
    }
    return *usable > 0 ? ANYBLAS_STATUS_SUCCESS : ANYBLAS_STATUS_NOT_INITIALIZED;
}

anyblasStatus_t discover_devices(const backend *const *backends,
                                 anyblasDeviceInfo_t devices[MAX_DEVICES], int *found)
{
    int count = 0;
    bool lacked_memory = false;
    for (; *backends; backends++) {
        int ranked[MAX_DEVICES];
        int usable = 0;
        lacked_memory |= rank_devices(*backends, ranked, &usable) == ANYBLAS_STATUS_ALLOC_FAILED;
        for (int i = 0; i < usable && count < MAX_DEVICES; i++)
            count += describe(*backends, ranked[i], &devices[count]) == ANYBLAS_STATUS_SUCCESS;
    }
    if (count == 0 && lacked_memory)
        return FAIL(ANYBLAS_STATUS_ALLOC_FAILED,
                    "there is too little host memory to start a driver");
    *found = count;
    return ANYBLAS_STATUS_SUCCESS;
}

static anyblasStatus_t open_index(const backend *owner, int index, device **opened)
{
    anyblasDeviceInfo_t info;
    TRY(describe(owner, index, &info));
    return owner->open(index, &info, opened);
}

static void notice_cpu_fallback(const device *dev)
{
    static atomic_flag noticed = ATOMIC_FLAG_INIT;
    if (dev->info.kind == ANYBLAS_DEVICE_CPU && !atomic_flag_test_and_set(&noticed))
        print_notice("no GPU found; running slowly on the CPU, through %s", dev->info.name);
}

/* Gives ANYBLAS_STATUS_NOT_INITIALIZED where the back end has no usable device. */
static anyblasStatus_t choose_index(const backend *owner, int *index)
{
    int ranked[MAX_DEVICES];
    int usable = 0;
    const anyblasStatus_t status = rank_devices(owner, ranked, &usable);
    if (usable == 0)
        return status == ANYBLAS_STATUS_ALLOC_FAILED ? status : ANYBLAS_STATUS_NOT_INITIALIZED;
    const int current = current_device(owner);
    *index = current >= 0 ? current : ranked[0];
    return ANYBLAS_STATUS_SUCCESS;
}

static anyblasStatus_t open_best(const backend *const *backends, device **opened)
{
    char reasons[768] = "";
    for (; *backends; backends++) {
        int index = 0;
        const anyblasStatus_t status = choose_index(*backends, &index);
        if (status != ANYBLAS_STATUS_NOT_INITIALIZED) {
            TRY(status);
            TRY(open_index(*backends, index, opened));
            notice_cpu_fallback(*opened);
            return ANYBLAS_STATUS_SUCCESS;
        }
        const size_t used = strlen(reasons);
        (void)snprintf(reasons + used, sizeof reasons - used, "; %s: %s", (*backends)->name,
                       error_message());
    }
    return FAIL(ANYBLAS_STATUS_NOT_INITIALIZED, "no usable device%s",
                reasons[0] ? reasons : "; this build has no back end");
}

static anyblasStatus_t open_best_of(const backend *owner, device **opened)
{
    int index = 0;
    const anyblasStatus_t status = choose_index(owner, &index);
    if (status != ANYBLAS_STATUS_SUCCESS)
        return FAIL(status, "no usable %s device: %s", owner->name, error_message());
    return open_index(owner, index, opened);
}

static anyblasStatus_t open_current(const backend *owner, device **opened)
{
    int count = 0;
    TRY(owner->count_devices(&count));
    const int current = current_device(owner);
    return count > 0 ? open_index(owner, MAX(current, 0), opened) : open_best_of(owner, opened);
}

static anyblasStatus_t open_numbered(const backend *owner, const char *digits, device **opened)
{
    if (strcmp(digits, "current") == 0)
        return open_current(owner, opened);
    const size_t length = strspn(digits, "0123456789");
    if (length == 0 || length > 6 || digits[length] != '\0')
        return FAIL(ANYBLAS_STATUS_INVALID_VALUE,
                    "device \"%s:%.32s\" needs a number after the colon", owner->name, digits);
    const int index = (int)strtol(digits, NULL, 10);
    int count = 0;
    TRY(owner->count_devices(&count));
    if (index >= count)
        return FAIL(ANYBLAS_STATUS_INVALID_VALUE, "there is no device %s:%d; the driver lists %d",
                    owner->name, index, count);
    return open_index(owner, index, opened);
}

static bool names(const char *choice, size_t length, const char *name)
{
    return strlen(name) == length && strncmp(choice, name, length) == 0;
}

anyblasStatus_t open_device(const backend *const *backends, const char *choice, device **opened)
{
    if (!choice || !choice[0])
        return open_best(backends, opened);
    const size_t length = strcspn(choice, ":");
    for (; *backends; backends++)
        if (names(choice, length, (*backends)->name))
            return choice[length] ? open_numbered(*backends, choice + length + 1, opened)
                                  : open_best_of(*backends, opened);
    if (names(choice, length, "cuda") || names(choice, length, "vulkan"))
        return FAIL(ANYBLAS_STATUS_NOT_INITIALIZED, "this build has no %.*s back end", (int)length,
                    choice);
    return FAIL(ANYBLAS_STATUS_INVALID_VALUE,
                "unknown device \"%.64s\"; use cuda, vulkan, or an id such as cuda:1", choice);
}

static const char *default_choice(void)
{
    const char *choice = getenv("ANYBLAS_DEVICE");
    return choice ? choice : "";
}

anyblasStatus_t open_usual_device(const backend *const *backends, device **opened)
{
    const anyblasStatus_t status = open_device(backends, default_choice(), opened);
    if (status == ANYBLAS_STATUS_SUCCESS || !default_choice()[0])
        return status;
    return FAIL(status, "ANYBLAS_DEVICE: %s", error_message());
}

static uint64_t current_context(const device *dev)
{
    return dev->backend->current_context ? dev->backend->current_context() : 0;
}

anyblasStatus_t recall_usual_device(const backend *const *backends, device **opened)
{
    static _Thread_local struct {
        char choice[32];
        uint64_t context;
        device *dev;
    } last;
    const char *choice = default_choice();
    if (!last.dev || strcmp(choice, last.choice) != 0 ||
        current_context(last.dev) != last.context) {
        TRY(open_usual_device(backends, opened));
        (void)snprintf(last.choice, sizeof last.choice, "%s", choice);
        last.context = current_context(*opened);
        last.dev = *opened;
    }
    *opened = last.dev;
    return ANYBLAS_STATUS_SUCCESS;
}
