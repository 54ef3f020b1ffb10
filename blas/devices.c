#include "discovery.h"
#include "handle.h"

#include <anyblas/runtime.h>

anyblasStatus_t anyblasGetDeviceCount(int *count)
{
    ENTER_LIBRARY();
    REQUIRE_POINTER(count);
    anyblasDeviceInfo_t devices[MAX_DEVICES];
    *count = discover_devices(built_backends, devices);
    return ANYBLAS_STATUS_SUCCESS;
}

anyblasStatus_t anyblasGetDeviceInfo(int index, anyblasDeviceInfo_t *info)
{
    ENTER_LIBRARY();
    REQUIRE_POINTER(info);
    anyblasDeviceInfo_t devices[MAX_DEVICES];
    const int count = discover_devices(built_backends, devices);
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
