#include "blas/compat/versions.h"

#include "blas/compat/nvidia.h"

static size_t nvidias_or(const char *name, size_t ours)
{
    typedef size_t getter(void);
    getter *get = nvidia_is_open() ? (getter *)nvidia_function(name) : NULL;
    return get ? get() : ours;
}

size_t compat_lt_version(void)
{
    return nvidias_or("cublasLtGetVersion", COMPAT_MAJOR == 12 ? 120901 : 130100);
}

size_t compat_cudart_version(void)
{
    return nvidias_or("cublasLtGetCudartVersion", COMPAT_MAJOR == 12 ? 12090 : 13000);
}

anyblasStatus_t compat_get_version(const void *held, int *version)
{
    (void)held;
    if (!version)
        return ANYBLAS_STATUS_INVALID_VALUE;
    *version = (int)compat_lt_version();
    return ANYBLAS_STATUS_SUCCESS;
}

anyblasStatus_t compat_get_property(int property, int *value)
{
    static const size_t units[] = {10000, 100, 1}; /* major, minor, patch */
    if (!value || property < 0 || property > 2)
        return ANYBLAS_STATUS_INVALID_VALUE;
    *value = (int)(compat_lt_version() / units[property] % 100);
    return ANYBLAS_STATUS_SUCCESS;
}

const char *compat_status_name(int status)
{
    static const char *const names[] = {
        [ANYBLAS_STATUS_SUCCESS] = "CUBLAS_STATUS_SUCCESS",
        [ANYBLAS_STATUS_NOT_INITIALIZED] = "CUBLAS_STATUS_NOT_INITIALIZED",
        [ANYBLAS_STATUS_ALLOC_FAILED] = "CUBLAS_STATUS_ALLOC_FAILED",
        [ANYBLAS_STATUS_INVALID_VALUE] = "CUBLAS_STATUS_INVALID_VALUE",
        [ANYBLAS_STATUS_ARCH_MISMATCH] = "CUBLAS_STATUS_ARCH_MISMATCH",
        [ANYBLAS_STATUS_MAPPING_ERROR] = "CUBLAS_STATUS_MAPPING_ERROR",
        [ANYBLAS_STATUS_EXECUTION_FAILED] = "CUBLAS_STATUS_EXECUTION_FAILED",
        [ANYBLAS_STATUS_INTERNAL_ERROR] = "CUBLAS_STATUS_INTERNAL_ERROR",
        [ANYBLAS_STATUS_NOT_SUPPORTED] = "CUBLAS_STATUS_NOT_SUPPORTED",
        [ANYBLAS_STATUS_LICENSE_ERROR] = "CUBLAS_STATUS_LICENSE_ERROR",
    };
    const bool is_known = (size_t)status < sizeof names / sizeof *names && names[status];
    return is_known ? names[status] : "<unknown>";
}

const char *compat_status_string(int status)
{
    return anyblasGetStatusString((anyblasStatus_t)status);
}
