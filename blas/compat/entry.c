#include "blas/compat/entry.h"

#include "base/notice.h"
#include "blas/compat/nvidia.h"
#include "blas/compat/switches.h"
#include "blas/compat/twin.h"

static void count(compat_entry *entry, call_outcome outcome)
{
    if (is_counting() && entry->computes)
        count_call(&entry->counter, outcome);
}

/* After these failures nothing has been written, and cuBLAS may well succeed. */
static bool is_worth_forwarding(const compat_entry *entry, anyblasStatus_t status)
{
    switch (status) {
    case ANYBLAS_STATUS_ARCH_MISMATCH:
        return true;
    case ANYBLAS_STATUS_INVALID_VALUE:
    case ANYBLAS_STATUS_ALLOC_FAILED:
        return entry->computes;
    default:
        return false;
    }
}

bool compat_serves(compat_entry *entry, anyblasStatus_t status)
{
    if (status == ANYBLAS_STATUS_NOT_SUPPORTED ||
        (is_worth_forwarding(entry, status) && may_forward(entry->counter.name)))
        return false;
    count(entry, CALL_SERVED);
    return true;
}

static anyblasStatus_t not_supported(void)
{
    return ANYBLAS_STATUS_NOT_SUPPORTED;
}

static anyblasStatus_t alloc_failed(void)
{
    return ANYBLAS_STATUS_ALLOC_FAILED;
}

compat_function *refuse(compat_entry *entry, const char *reason)
{
    if (!atomic_exchange(&entry->was_refused, true))
        print_notice("a call of %s is not supported, and %s", entry->counter.name, reason);
    return (compat_function *)not_supported;
}

bool is_refusal(compat_function *function)
{
    return function == (compat_function *)not_supported ||
           function == (compat_function *)alloc_failed;
}

compat_function *compat_forward(compat_entry *entry, void **first)
{
    if (entry->computes && is_strict())
        return refuse(entry, "ANYBLAS_STRICT forbids forwarding it");
    if (!entry->nvidias)
        entry->nvidias = nvidia_function(entry->counter.name);
    if (!entry->nvidias)
        return refuse(entry, nvidia_is_open() ? "NVIDIA's library lacks it too"
                                              : "NVIDIA's library was not found");
    compat_handle *handle = first ? compat_find_handle(*first) : NULL;
    if (handle && handle == *first) {
        *first = require_twin(handle);
        if (!*first) {
            refuse(entry, "NVIDIA's library cannot make a handle");
            return (compat_function *)alloc_failed;
        }
    }
    count(entry, CALL_FORWARDED);
    return entry->nvidias;
}
