#include "blas/runtime/bounds.h"

#include "base/error.h"
#include "base/numeric.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

/* Sizes are doubles, which cannot overflow and are exact for any that could fit. */
static anyblasStatus_t refuse_range(const char *routine, const char *name, double bytes,
                                    uint64_t room)
{
    if (room == 0)
        return FAIL(ANYBLAS_STATUS_INVALID_VALUE,
                    "%s: %s is not inside a live allocation on this device", routine, name);
    return FAIL(ANYBLAS_STATUS_INVALID_VALUE,
                "%s: %s spans %.0f bytes, and its allocation ends after %" PRIu64, routine, name,
                bytes, room);
}

static anyblasStatus_t check_range(device *dev, const char *routine, const char *name,
                                   device_address first, double bytes)
{
    const uint64_t room = dev->backend->bytes_from(dev, first);
    return bytes <= (double)room ? ANYBLAS_STATUS_SUCCESS
                                 : refuse_range(routine, name, bytes, room);
}

static anyblasStatus_t check_array(device *dev, anyblasStream_t stream, const char *routine,
                                   const char *name, const operand_extent *array, double bytes)
{
    enum { CHUNK = 2048 };
    device_address pointers[CHUNK];
    TRY(check_range(dev, routine, name, array->address, (double)array->count * sizeof *pointers));
    device_address known = 0; /* most matrices follow another in its allocation */
    uint64_t room = 0;
    for (int64_t i = 0; i < array->count; i++) {
        if (i % CHUNK == 0)
            TRY(dev->backend->download(dev, stream, pointers,
                                       array->address + (uint64_t)i * sizeof *pointers,
                                       (size_t)MIN(array->count - i, CHUNK) * sizeof *pointers));
        if ((double)(pointers[i % CHUNK] - known) + bytes <= (double)room)
            continue;
        known = pointers[i % CHUNK];
        room = dev->backend->bytes_from(dev, known);
        if (bytes > (double)room) {
            char element[64];
            (void)snprintf(element, sizeof element, "%s[%" PRId64 "]", name, i);
            return refuse_range(routine, element, bytes, room);
        }
    }
    return ANYBLAS_STATUS_SUCCESS;
}

anyblasStatus_t check_bounds(device *dev, anyblasStream_t stream, const char *routine,
                             const char *name, operand_extent operand)
{
    if (!dev->backend->bytes_from || operand.rows == 0 || operand.cols == 0 || operand.count == 0)
        return ANYBLAS_STATUS_SUCCESS;
    const double bytes = ((double)(operand.cols - 1) * (double)operand.ld + (double)operand.rows) *
                         operand.element_bytes;
    if (operand.is_array)
        return check_array(dev, stream, routine, name, &operand, bytes);
    const double to_last =
        (double)(operand.count - 1) * (double)operand.stride * operand.element_bytes;
    if (-to_last > (double)operand.address)
        return refuse_range(routine, name, bytes, 0);
    const device_address first = operand.address - (to_last < 0 ? (uint64_t)-to_last : 0);
    return check_range(dev, routine, name, first, fabs(to_last) + bytes);
}
