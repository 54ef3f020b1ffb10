#include "tests/interpreter/shared_memory.h"
#include "tests/interpreter/shared_history.h"
#include "tests/support/memory.h"

#include <stdlib.h>
#include <string.h>

enum { WIDEST_CELL = 16 };

static int narrowest_access(const ir_kernel *kernel)
{
    int narrowest = kernel->signature.features & IR_COOPERATIVE
                        ? ir_matrix_alignment(&kernel->signature.matrix)
                        : WIDEST_CELL;
    for (uint32_t i = 0; i < kernel->instruction_count; i++) {
        const ir_instruction *in = &kernel->instructions[i];
        const bool is_access = in->opcode == IR_LOAD || in->opcode == IR_LOAD_REMOTE ||
                               in->opcode == IR_STORE || in->opcode == IR_COPY_ASYNC;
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
    shared->reads =
        host_array((int64_t)shared->cell_count * (subgroups + 1), sizeof *shared->reads);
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

bool shared_require_valid(const subgroup *g, int lane, uint32_t address, int bytes)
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

const unsigned char *shared_read(subgroup *g, int lane, uint32_t address, int bytes)
{
    if (!shared_require_valid(g, lane, address, bytes))
        return NULL;
    const shared_memory *shared = &g->block->shared;
    const cell_range range = cells_at(shared, address, bytes);
    const action read = action_now(g, lane);
    for (uint32_t at = range.first; at < range.end; at++) {
        if (is_unordered(g, lane, &shared->cells[at].write)) {
            report_race_with_write(g, lane, g->block, at, "reads");
            return NULL;
        }
        record_read(g, read, at);
    }
    return shared->bytes + (address - SHARED_BASE);
}

const unsigned char *shared_read_remote(subgroup *g, int lane, thread_block *target,
                                        uint32_t address, int bytes)
{
    if (target == g->block)
        return shared_read(g, lane, address, bytes);
    if (target->running == 0) {
        report_fault(g, lane, "early exit", "block %u has ended", target->index);
        return NULL;
    }
    if (!shared_require_valid(g, lane, address, bytes))
        return NULL;
    const shared_memory *shared = &target->shared;
    const cell_range range = cells_at(shared, address, bytes);
    target->visits[g->agent] = action_now(g, lane);
    for (uint32_t at = range.first; at < range.end; at++) {
        if (is_unordered(g, lane, &shared->cells[at].write)) {
            report_race_with_write(g, lane, target, at, "reads");
            return NULL;
        }
        reads_by(shared, target->subgroup_count)[at] = action_now(g, lane);
        shared->cells[at].latest_read = NEVER; /* so that no write takes the short cut */
    }
    return shared->bytes + (address - SHARED_BASE);
}

static const action *unordered_read(const subgroup *g, int lane, const thread_block *target,
                                    uint32_t at)
{
    const shared_memory *shared = &target->shared;
    if (shared->cells[at].latest_read <= (target == g->block ? g->clock.settled : 0))
        return NULL;
    for (int i = 0; i <= target->subgroup_count; i++)
        if (is_unordered(g, lane, &reads_by(shared, i)[at]))
            return &reads_by(shared, i)[at];
    return NULL;
}

static bool may_write(const subgroup *g, int lane, const thread_block *target, uint32_t at)
{
    const cell *history = &target->shared.cells[at];
    const action *read = unordered_read(g, lane, target, at);
    if (history->readers > 0)
        report_race_with_reader(g, lane, target, at);
    else if (read)
        report_race_with_read(g, lane, target, at, read);
    else if (is_unordered(g, lane, &history->write))
        report_race_with_write(g, lane, target, at, "writes");
    else
        return true;
    return false;
}

unsigned char *record_write(subgroup *g, int lane, const thread_block *target, uint32_t address,
                            int bytes, action write)
{
    if (!shared_require_valid(g, lane, address, bytes))
        return NULL;
    const shared_memory *shared = &target->shared;
    const cell_range range = cells_at(shared, address, bytes);
    for (uint32_t at = range.first; at < range.end; at++) {
        if (!may_write(g, lane, target, at))
            return NULL;
        shared->cells[at].write = write;
        shared->cells[at].fenced = NEVER;
        shared->cells[at].fencers = 0;
    }
    return shared->bytes + (address - SHARED_BASE);
}

unsigned char *shared_write(subgroup *g, int lane, uint32_t address, int bytes)
{
    return record_write(g, lane, g->block, address, bytes, action_now(g, lane));
}

bool shared_begin_write(subgroup *g, int lane, uint32_t address, int bytes)
{
    action write = action_now(g, lane);
    write.when = NEVER;
    unsigned char *to = record_write(g, lane, g->block, address, bytes, write);
    if (to)
        memset(to, POISON, (size_t)bytes);
    return to;
}

void shared_finish_write(subgroup *g, uint32_t address, const void *from, int bytes, action landing)
{
    const shared_memory *shared = &g->block->shared;
    const cell_range range = cells_at(shared, address, bytes);
    for (uint32_t at = range.first; at < range.end; at++) {
        landing.step = shared->cells[at].write.step;
        shared->cells[at].write = landing;
    }
    memcpy(shared->bytes + (address - SHARED_BASE), from, (size_t)bytes);
}
