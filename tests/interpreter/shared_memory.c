#include "machine.h"
#include "memory.h"
#include "numeric.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The epoch of an asynchronous write until it lands: in no one's past. */
#define IN_FLIGHT UINT32_MAX

enum { WIDEST_CELL = 16, SEVERAL_LANES = UINT16_MAX };

typedef struct access {
    epoch when;
    uint32_t step;
    uint16_t subgroup, lane;
} access;

typedef struct cell {
    access write;
    epoch latest_read; /* by any subgroup, which saves most writes a look at each one's */
} cell;

/* The cells from `first` up to `end`. */
typedef struct {
    uint32_t first, end;
} cell_range;

static int narrowest_access(const ir_kernel *kernel)
{
    int narrowest = WIDEST_CELL;
    for (uint32_t i = 0; i < kernel->instruction_count; i++) {
        const ir_instruction *in = &kernel->instructions[i];
        const bool is_access =
            in->opcode == IR_LOAD || in->opcode == IR_STORE || in->opcode == IR_COPY_ASYNC;
        if (is_access && ir_operands(kernel, in)[1].type == IR_U32)
            narrowest = MIN(narrowest, in->width * ir_type_bytes(in->type));
    }
    return narrowest;
}

void shared_open(shared_memory *shared, const ir_kernel *kernel, int subgroups)
{
    shared->size = (uint32_t)kernel->signature.shared_bytes;
    shared->cell_shift = __builtin_ctz((unsigned)narrowest_access(kernel));
    shared->cell_count = ROUND_UP(shared->size, WIDEST_CELL) >> shared->cell_shift;
    shared->bytes = host_array(shared->size, 1);
    shared->cells = host_array(shared->cell_count, sizeof *shared->cells);
    shared->reads = host_array((int64_t)shared->cell_count * subgroups, sizeof *shared->reads);
}

void shared_poison(shared_memory *shared)
{
    memset(shared->bytes, POISON, shared->size);
}

void shared_close(shared_memory *shared)
{
    free(shared->bytes);
    free(shared->cells);
    free(shared->reads);
}

static access *reads_by(const shared_memory *shared, int subgroup_index)
{
    return shared->reads + (size_t)subgroup_index * shared->cell_count;
}

static cell_range cells_at(const shared_memory *shared, uint32_t address, int bytes)
{
    const uint32_t offset = address - SHARED_BASE, last = offset + (uint32_t)bytes - 1;
    return (cell_range){offset >> shared->cell_shift, (last >> shared->cell_shift) + 1};
}

static inline bool is_valid(const subgroup *g, int lane, uint32_t address, int bytes)
{
    const int64_t offset = (int64_t)address - SHARED_BASE;
    const bool is_inside = offset >= 0 && offset + bytes <= g->block->shared.size;
    if (is_inside && (address & (uint32_t)(bytes - 1)) == 0)
        return true;
    report_fault(g, lane, is_inside ? "misaligned" : "out of bounds",
                 "%d bytes at offset %lld of %u in shared memory", bytes, (long long)offset,
                 g->block->shared.size);
    return false;
}

static access access_by(const subgroup *g, int lane, epoch when)
{
    return (access){when, step_number(g, g->current), (uint16_t)g->index, (uint16_t)lane};
}

static bool is_unordered(const subgroup *g, int lane, const access *earlier)
{
    if (earlier->when <= g->clock.settled || earlier->when <= g->clock.seen[earlier->subgroup])
        return false;
    return earlier->when == IN_FLIGHT || earlier->subgroup != g->index || earlier->lane != lane;
}

static void report_race(const subgroup *g, int lane, uint32_t at, const char *deed,
                        const access *earlier, const char *earlier_deed)
{
    const subgroup *other = &g->block->subgroups[earlier->subgroup];
    char who[64];
    if (earlier->lane == SEVERAL_LANES)
        snprintf(who, sizeof who, "several of threads %d to %d", other->first_thread,
                 other->first_thread + other->threads - 1);
    else
        snprintf(who, sizeof who, "thread %d", other->first_thread + earlier->lane);
    const bool in_flight = earlier->when == IN_FLIGHT;
    report_fault(g, lane, "race", "it %s shared offset %u, which %s %s at instruction %u, %s", deed,
                 at << g->block->shared.cell_shift, who, in_flight ? "began to fill" : earlier_deed,
                 earlier->step, in_flight ? "with no wait since" : "with no barrier since");
}

const unsigned char *shared_read(subgroup *g, int lane, uint32_t address, int bytes)
{
    if (!is_valid(g, lane, address, bytes))
        return NULL;
    const shared_memory *shared = &g->block->shared;
    const cell_range range = cells_at(shared, address, bytes);
    access *reads = reads_by(shared, g->index);
    const access mine = access_by(g, lane, g->clock.now);
    const epoch seen_own = g->clock.seen[g->index];
    for (uint32_t at = range.first; at < range.end; at++) {
        cell *history = &shared->cells[at];
        if (is_unordered(g, lane, &history->write)) {
            report_race(g, lane, at, "reads", &history->write, "wrote");
            return NULL;
        }
        history->latest_read = MAX(history->latest_read, mine.when);
        const bool has_company = reads[at].when > seen_own && reads[at].lane != lane;
        reads[at] =
            (access){mine.when, mine.step, mine.subgroup, has_company ? SEVERAL_LANES : mine.lane};
    }
    return shared->bytes + (address - SHARED_BASE);
}

static const access *unordered_read(const subgroup *g, int lane, uint32_t at)
{
    const shared_memory *shared = &g->block->shared;
    if (shared->cells[at].latest_read <= g->clock.settled)
        return NULL;
    for (int i = 0; i < g->block->subgroup_count; i++)
        if (is_unordered(g, lane, &reads_by(shared, i)[at]))
            return &reads_by(shared, i)[at];
    return NULL;
}

static unsigned char *record_write(subgroup *g, int lane, uint32_t address, int bytes, epoch when)
{
    if (!is_valid(g, lane, address, bytes))
        return NULL;
    const shared_memory *shared = &g->block->shared;
    const cell_range range = cells_at(shared, address, bytes);
    const access mine = access_by(g, lane, when);
    for (uint32_t at = range.first; at < range.end; at++) {
        access *write = &shared->cells[at].write;
        const access *read = unordered_read(g, lane, at);
        if (read || is_unordered(g, lane, write)) {
            report_race(g, lane, at, "writes", read ? read : write, read ? "read" : "wrote");
            return NULL;
        }
        *write = mine;
    }
    return shared->bytes + (address - SHARED_BASE);
}

unsigned char *shared_write(subgroup *g, int lane, uint32_t address, int bytes)
{
    return record_write(g, lane, address, bytes, g->clock.now);
}

bool shared_begin_write(subgroup *g, int lane, uint32_t address, int bytes)
{
    unsigned char *to = record_write(g, lane, address, bytes, IN_FLIGHT);
    if (to)
        memset(to, POISON, (size_t)bytes);
    return to;
}

void shared_finish_write(subgroup *g, uint32_t address, const void *from, int bytes)
{
    const shared_memory *shared = &g->block->shared;
    const cell_range range = cells_at(shared, address, bytes);
    for (uint32_t at = range.first; at < range.end; at++)
        shared->cells[at].write.when = g->clock.now;
    memcpy(shared->bytes + (address - SHARED_BASE), from, (size_t)bytes);
}
