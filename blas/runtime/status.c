#include "base/numeric.h"
#include "blas/runtime/handle.h"

#include <anyblas/runtime.h>

#define STATUS(status, meaning) [status] = {#status, meaning}
static const struct {
    const char *name, *meaning;
} statuses[] = {
    STATUS(ANYBLAS_STATUS_SUCCESS, "success"),
    STATUS(ANYBLAS_STATUS_NOT_INITIALIZED, "there is no handle or no usable device"),
    STATUS(ANYBLAS_STATUS_ALLOC_FAILED, "out of memory"),
    STATUS(ANYBLAS_STATUS_INVALID_VALUE, "an argument is invalid"),
    STATUS(ANYBLAS_STATUS_ARCH_MISMATCH, "the device or its driver lacks a feature"),
    STATUS(ANYBLAS_STATUS_MAPPING_ERROR, "device memory could not be accessed"),
    STATUS(ANYBLAS_STATUS_EXECUTION_FAILED, "the device failed to run the work"),
    STATUS(ANYBLAS_STATUS_INTERNAL_ERROR, "an internal operation failed"),
    STATUS(ANYBLAS_STATUS_NOT_SUPPORTED, "the request is not supported"),
    STATUS(ANYBLAS_STATUS_LICENSE_ERROR, "a licence is missing"),
};

static bool is_known(anyblasStatus_t status)
{
    return (unsigned)status < COUNT_OF(statuses) && statuses[status].name;
}

const char *anyblasGetStatusName(anyblasStatus_t status)
{
    return is_known(status) ? statuses[status].name : "ANYBLAS_STATUS_UNKNOWN";
}

const char *anyblasGetStatusString(anyblasStatus_t status)
{
    return is_known(status) ? statuses[status].meaning : "unknown status";
}

const char *anyblasGetLastError(void)
{
    return error_message();
}

anyblasStatus_t anyblasGetVersion(anyblasHandle_t handle, int *version)
{
    (void)handle;
    REQUIRE_POINTER(version);
    *version = ANYBLAS_VERSION;
    return ANYBLAS_STATUS_SUCCESS;
}
