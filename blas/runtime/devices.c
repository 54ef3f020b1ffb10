#include "backends/discovery.h"
#include "blas/runtime/handle.h"

#include <anyblas/runtime.h>

anyblasStatus_t anyblasGetDeviceCount(int *count)
{
    ENTER_LIBRARY();
    REQUIRE_POINTER(count);
    anyblasDeviceInfo_t devices[MAX_DEVICES];
    return discover_devices(built_backends, devices, count);
}

anyblasStatus_t anyblasGetDeviceInfo(int index, anyblasDeviceInfo_t *info)
{
    ENTER_LIBRARY();
    REQUIRE_POINTER(info);
    anyblasDeviceInfo_t devices[MAX_DEVICES];
    int count = 0;
    TRY(discover_devices(built_backends, devices, &count));
    REQUIRE(index >= 0 && index < count, "index must be below the device count");
    *info = devices[index];
    return ANYBLAS_STATUS_SUCCESS;
}

anyblasStatus_t anyblasGetDevice(anyblasHandle_t handle, anyblasDeviceInfo_t *info)
{
    REQUIRE_HANDLE(handle);
    REQUIRE_POINTER(info);
    *info = handle->dev->info;
    return ANYBLAS_STATUS_SUCCESS;
}
