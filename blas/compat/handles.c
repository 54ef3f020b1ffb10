#include "blas/compat/handles.h"

#include "blas/compat/address_map.h"

static address_map handles;

compat_handle *compat_find_handle(const void *held)
{
    return map_find(&handles, held);
}

bool remember_handle(compat_handle *handle, void *held)
{
    return map_add(&handles, held, handle);
}

void forget_handle(compat_handle *handle)
{
    map_remove(&handles, handle);
    map_remove(&handles, handle->twin);
}

anyblasStatus_t compat_check_current(const compat_handle *handle)
{
    return is_on_other_gpu(handle->gpu) ? ANYBLAS_STATUS_ARCH_MISMATCH : ANYBLAS_STATUS_SUCCESS;
}
