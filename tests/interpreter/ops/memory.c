/* Loads and stores, in either space. */
#include "base/error.h"
#include "tests/interpreter/operations.h"

#include <inttypes.h>

enum { GUARD, ADDRESS, FIRST_VALUE, RANK = FIRST_VALUE }; /* the operands */
enum { WORD = sizeof(uint32_t) };

/* What the lanes of an access have in common. */
typedef struct {
    const uint32_t *guards;
    const void *addresses;
    bool is_shared;
    int32_t offset;
    int width, value_bytes;
} access_shape;

bool require_alignment(const subgroup *g, int lane, device_address address, int bytes)
{
    const bool is_aligned = (address & (uint64_t)(bytes - 1)) == 0;
    if (!is_aligned)
        report_fault(g, lane, "misaligned", "%d bytes at address 0x%" PRIx64, bytes, address);
    return is_aligned;
}

bool require_grid_awaited(const subgroup *g, int lane)
{
    if (!g->may_touch_device[lane])
        report_fault(g, lane, "early access", "it touches device memory before await_grid");
    return g->may_touch_device[lane];
}

unsigned char *device_access(subgroup *g, int lane, device_address address, int bytes)
{
    if (!require_grid_awaited(g, lane) || !require_alignment(g, lane, address, bytes))
        return NULL;
    unsigned char *found = space_find(g->block->cluster->memory, address, (size_t)bytes);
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

/* Words, the commonest size, have a branch of their own, where each copy is one instruction. */
static void unpack(const access_shape *a, const unsigned char *from, void *const *values, int lane)
{
    if (a->value_bytes == WORD) {
        for (int i = 0; i < a->width; i++)
            memcpy((uint32_t *)values[i] + lane, from + i * WORD, WORD);
        return;
    }
    for (int i = 0; i < a->width; i++) {
        uint64_t bits = 0;
        memcpy(&bits, from + i * a->value_bytes, (size_t)a->value_bytes);
        set_lane(values[i], lane, a->value_bytes, bits);
    }
}

static void pack(const access_shape *a, unsigned char *to, void *const *values, int lane)
{
    if (a->value_bytes == WORD) {
        for (int i = 0; i < a->width; i++)
            memcpy(to + i * WORD, (const uint32_t *)values[i] + lane, WORD);
        return;
    }
    for (int i = 0; i < a->width; i++) {
        const uint64_t bits = get_lane(values[i], lane, a->value_bytes);
        memcpy(to + i * a->value_bytes, &bits, (size_t)a->value_bytes);
    }
}

static const unsigned char *read_shared(subgroup *g, const step *s, const access_shape *a, int lane)
{
    const cluster *c = g->block->cluster;
    const int bytes = a->width * a->value_bytes;
    if (s->in->opcode == IR_LOAD)
        return shared_read(g, lane, shared_address_of(a, lane), bytes);
    const uint32_t rank = word_of(g, s, RANK, lane);
    if (rank < (uint32_t)c->block_count)
        return shared_read_remote(g, lane, &c->blocks[rank], shared_address_of(a, lane), bytes);
    report_fault(g, lane, "out of bounds", "rank %u in a cluster of %d", rank, c->block_count);
    return NULL;
}

static step_outcome load(subgroup *g, const step *s)
{
    const access_shape a = shape_access(g, s);
    const int bytes = a.width * a.value_bytes;
    void *values[IR_MAX_WIDTH];
    for (int i = 0; i < a.width; i++) {
        values[i] = result_lanes(g, s, i);
        broadcast(g, values[i], a.value_bytes, 0);
    }
    for (int lane = 0; lane < g->threads; lane++) {
        if (!a.guards[lane] || !is_active(g, lane))
            continue;
        const unsigned char *from =
            a.is_shared ? read_shared(g, s, &a, lane)
                        : device_access(g, lane, device_address_of(&a, lane), bytes);
        if (!from)
            return STEP_FAULTED;
        unpack(&a, from, values, lane);
    }
    return STEP_DONE;
}

static step_outcome store(subgroup *g, const step *s)
{
    const access_shape a = shape_access(g, s);
    const int bytes = a.width * a.value_bytes;
    void *values[IR_MAX_WIDTH];
    for (int i = 0; i < a.width; i++)
        values[i] = operand_lanes(g, s, FIRST_VALUE + i);
    for (int lane = 0; lane < g->threads; lane++) {
        if (!a.guards[lane] || !is_active(g, lane))
            continue;
        unsigned char *to = a.is_shared
                                ? shared_write(g, lane, shared_address_of(&a, lane), bytes)
                                : device_access(g, lane, device_address_of(&a, lane), bytes);
        if (!to)
            return STEP_FAULTED;
        pack(&a, to, values, lane);
    }
    return STEP_DONE;
}

/* Here the width is in bytes. */
static step_outcome move_narrow(subgroup *g, const step *s)
{
    const access_shape a = shape_access(g, s);
    const bool loads = s->in->opcode == IR_LOAD_NARROW;
    uint32_t *values = loads ? result_lanes(g, s, 0) : operand_lanes(g, s, FIRST_VALUE);
    if (loads)
        broadcast(g, values, WORD, 0);
    for (int lane = 0; lane < g->threads; lane++) {
        if (!a.guards[lane] || !is_active(g, lane))
            continue;
        void *memory = device_access(g, lane, device_address_of(&a, lane), a.width);
        if (!memory)
            return STEP_FAULTED;
        memcpy(loads ? &values[lane] : memory, loads ? memory : &values[lane], (size_t)a.width);
    }
    return STEP_DONE;
}

/* A GPU would ignore a bad address, but it shows a mistake. */
static step_outcome prefetch_in_lane(subgroup *g, const step *s, int lane)
{
    const access_shape a = shape_access(g, s);
    return !a.guards[lane] || device_access(g, lane, device_address_of(&a, lane), 1) ? STEP_DONE
                                                                                     : STEP_FAULTED;
}

IN_EACH_LANE(prefetch, prefetch_in_lane)

const operation_row memory_operations[] = {
    {IR_PREFETCH, EVERY_TYPE, prefetch},
    {IR_LOAD, EVERY_TYPE, load},
    {IR_LOAD_REMOTE, EVERY_TYPE, load},
    {IR_STORE, EVERY_TYPE, store},
    {IR_LOAD_NARROW, EVERY_TYPE, move_narrow},
    {IR_STORE_NARROW, EVERY_TYPE, move_narrow},
    {0},
};
