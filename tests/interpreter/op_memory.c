/* Loads and stores, in either space. */
#include "error.h"
#include "numeric.h"
#include "operations.h"

#include <inttypes.h>

enum { GUARD, ADDRESS, FIRST_VALUE }; /* the operands */

/* What the lanes of an access have in common. */
typedef struct {
    const uint32_t *guards;
    const void *addresses;
    bool is_shared;
    int32_t offset;
    int width, value_bytes;
} access_shape;

unsigned char *device_access(subgroup *g, int lane, device_address address, int bytes)
{
    if (!g->may_touch_device[lane]) {
        report_fault(g, lane, "early access", "it touches device memory before await_grid");
        return NULL;
    }
    if (address & (uint64_t)(bytes - 1)) {
        report_fault(g, lane, "misaligned", "%d bytes at address 0x%" PRIx64, bytes, address);
        return NULL;
    }
    unsigned char *found = space_find(g->block->memory, address, (size_t)bytes);
    if (!found)
        report_fault(g, lane, "out of bounds", "%s", error_message());
    return found;
}

static access_shape shape_access(const subgroup *g, const step *s)
{
    return (access_shape){.guards = operand_lanes(g, s, GUARD),
                          .addresses = operand_lanes(g, s, ADDRESS),
                          .is_shared = operand_type(g, s, ADDRESS) == IR_U32,
                          .offset = s->in->offset,
                          .width = s->in->width,
                          .value_bytes = ir_type_bytes(s->in->type)};
}

static uint32_t shared_address_of(const access_shape *a, int lane)
{
    return ((const uint32_t *)a->addresses)[lane] + (uint32_t)a->offset;
}

static device_address device_address_of(const access_shape *a, int lane)
{
    return ((const uint64_t *)a->addresses)[lane] + (uint64_t)a->offset;
}

/* The commonest size has a branch of its own, where the copy is one instruction. */
static void copy_value(void *to, const void *from, int bytes)
{
    if (bytes == sizeof(uint32_t))
        memcpy(to, from, sizeof(uint32_t));
    else
        memcpy(to, from, (size_t)bytes);
}

static unsigned char *lane_at(void *lanes, int lane, int value_bytes)
{
    return (unsigned char *)lanes + lane * MAX(value_bytes, (int)sizeof(uint32_t));
}

static step_outcome load(subgroup *g, const step *s)
{
    const access_shape a = shape_access(g, s);
    const int bytes = a.width * a.value_bytes;
    for (int i = 0; i < a.width; i++)
        broadcast(g, result_lanes(g, s, i), a.value_bytes, 0);
    for (int lane = 0; lane < g->threads; lane++) {
        if (!a.guards[lane] || !is_active(g, lane))
            continue;
        const unsigned char *from =
            a.is_shared ? shared_read(g, lane, shared_address_of(&a, lane), bytes)
                        : device_access(g, lane, device_address_of(&a, lane), bytes);
        if (!from)
            return STEP_FAULTED;
        for (int i = 0; i < a.width; i++, from += a.value_bytes)
            copy_value(lane_at(result_lanes(g, s, i), lane, a.value_bytes), from, a.value_bytes);
    }
    return STEP_DONE;
}

static step_outcome store(subgroup *g, const step *s)
{
    const access_shape a = shape_access(g, s);
    const int bytes = a.width * a.value_bytes;
    for (int lane = 0; lane < g->threads; lane++) {
        if (!a.guards[lane] || !is_active(g, lane))
            continue;
        unsigned char *to = a.is_shared
                                ? shared_write(g, lane, shared_address_of(&a, lane), bytes)
                                : device_access(g, lane, device_address_of(&a, lane), bytes);
        if (!to)
            return STEP_FAULTED;
        for (int i = 0; i < a.width; i++, to += a.value_bytes)
            copy_value(to, lane_at(operand_lanes(g, s, FIRST_VALUE + i), lane, a.value_bytes),
                       a.value_bytes);
    }
    return STEP_DONE;
}

const operation_row memory_operations[] = {
    {IR_LOAD, EVERY_TYPE, load},
    {IR_STORE, EVERY_TYPE, store},
    {0},
};
