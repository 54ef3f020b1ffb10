/* TMA copies. The data moves at once, and shared memory's history says who may rely on it. */
#include "base/error.h"
#include "base/numeric.h"
#include "tests/interpreter/formats.h"
#include "tests/interpreter/operations.h"
#include "tests/interpreter/tensor_map.h"

enum { GUARD, ADDRESS, MBARRIER, MASK }; /* the operands, before the coordinates */
enum { SWIZZLED_RUNS = 8 };              /* after which the pattern repeats */
enum { CHUNK_BYTES = 16 };               /* what the swizzle keeps together */

typedef struct {
    tma_layout tensor;
    uint32_t address;
    int64_t x_bytes, y, z;
} box;

/* The part of a run that is inside the tensor. */
typedef struct {
    device_address address;
    size_t skipped, bytes;
} clipped_run;

static step_outcome decode_map(const subgroup *g, const step *s, int lane, tma_layout *tensor)
{
    if (tensor_map_decode(g->block->cluster->arguments + s->in->source_offset, tensor))
        return STEP_DONE;
    return report_fault(g, lane, "bad tensor map", "there is none at %d in the arguments",
                        s->in->source_offset);
}

static step_outcome find_box(const subgroup *g, const step *s, int lane, box *b)
{
    if (decode_map(g, s, lane, &b->tensor) != STEP_DONE || !require_grid_awaited(g, lane))
        return STEP_FAULTED;
    const int x = (s->in->opcode == IR_TMA_LOAD ? MASK : ADDRESS) + 1;
    b->address = word_of(g, s, ADDRESS, lane) + (uint32_t)s->in->offset;
    b->x_bytes = (int64_t)(int32_t)word_of(g, s, x, lane) * ir_type_bytes(b->tensor.type);
    b->y = (int32_t)word_of(g, s, x + 1, lane);
    b->z = (int32_t)word_of(g, s, x + 2, lane);
    if (b->tensor.is_ragged != ((s->in->variant & IR_RAGGED) != 0))
        return report_fault(g, lane, "bad tensor map", "only one of it and the box is ragged");
    if (b->address % (SWIZZLED_RUNS * (uint32_t)b->tensor.run_bytes) != 0)
        return report_fault(g, lane, "misaligned", "a box at shared offset %u",
                            b->address - SHARED_BASE);
    if (b->x_bytes % CHUNK_BYTES != 0)
        return report_fault(g, lane, "misaligned", "a box that starts %lld bytes along x",
                            (long long)b->x_bytes);
    return STEP_DONE;
}

static clipped_run clip(const box *b, int run)
{
    const tma_layout *t = &b->tensor;
    const int64_t y = b->y + run, first = MAX(b->x_bytes, 0);
    const int64_t end = MIN(b->x_bytes + t->run_bytes, t->size[0] * ir_type_bytes(t->type));
    if (first >= end || y < 0 || y >= t->size[1] || b->z < 0 || b->z >= t->size[2])
        return (clipped_run){0};
    const uint64_t offset =
        (uint64_t)first + (uint64_t)(y - (t->is_ragged ? TMA_WINDOW : 0)) * (uint64_t)t->stride[0] +
        (uint64_t)b->z * (uint64_t)t->stride[1];
    return (clipped_run){t->address + offset, (size_t)(first - b->x_bytes), (size_t)(end - first)};
}

/* Swizzling undoes itself, so this serves in both directions. */
static void swizzle_run(void *to, const void *from, const box *b, int run)
{
    const uint32_t bytes = (uint32_t)b->tensor.run_bytes, start = (uint32_t)run * bytes;
    for (uint32_t i = 0; i < bytes; i += CHUNK_BYTES)
        memcpy((char *)to + i, (const char *)from + (swizzled(start + i, bytes) - start),
               CHUNK_BYTES);
}

static step_outcome load_run(const subgroup *g, int lane, const box *b, int run, void *to)
{
    uint32_t words[RUN_BYTES / sizeof(uint32_t)] = {0};
    const clipped_run part = clip(b, run);
    if (space_read(g->block->cluster->memory, (char *)words + part.skipped, part.address,
                   part.bytes) != ANYBLAS_STATUS_SUCCESS)
        return report_fault(g, lane, "out of bounds", "%s", error_message());
    for (int i = 0; b->tensor.type == IR_TF32 && i < COUNT_OF(words); i++)
        words[i] = round_to_tf32(words[i]);
    swizzle_run(to, words, b, run);
    return STEP_DONE;
}

static step_outcome load_box(subgroup *g, const step *s, int lane, const box *b,
                             thread_block *target)
{
    action landing;
    if (!mbarrier_deliver(g, lane, target, word_of(g, s, MBARRIER, lane),
                          b->tensor.box_runs * b->tensor.run_bytes, &landing))
        return STEP_FAULTED;
    for (int run = 0; run < b->tensor.box_runs; run++) {
        const uint32_t address = b->address + (uint32_t)(run * b->tensor.run_bytes);
        void *to = shared_fill(g, lane, target, address, b->tensor.run_bytes, landing);
        if (!to || load_run(g, lane, b, run, to) != STEP_DONE)
            return STEP_FAULTED;
    }
    return STEP_DONE;
}

static step_outcome load_in_lane(subgroup *g, const step *s, int lane)
{
    const cluster *c = g->block->cluster;
    const unsigned mask =
        s->in->variant & IR_MULTICAST ? word_of(g, s, MASK, lane) : 1U << (g->block - c->blocks);
    if (!word_of(g, s, GUARD, lane))
        return STEP_DONE;
    if (mask >> c->block_count)
        return report_fault(g, lane, "out of bounds", "mask 0x%x in a cluster of %d", mask,
                            c->block_count);
    box b;
    step_outcome outcome = find_box(g, s, lane, &b);
    for (int rank = 0; outcome == STEP_DONE && rank < c->block_count; rank++)
        if (mask >> rank & 1)
            outcome = load_box(g, s, lane, &b, &c->blocks[rank]);
    return outcome;
}

static step_outcome bulk_load_in_lane(subgroup *g, const step *s, int lane)
{
    enum { SOURCE = MBARRIER + 1 };
    if (!word_of(g, s, GUARD, lane))
        return STEP_DONE;
    const uint32_t address = word_of(g, s, ADDRESS, lane) + (uint32_t)s->in->offset;
    const uint64_t source = ((const uint64_t *)operand_lanes(g, s, SOURCE))[lane];
    const int bytes = s->in->source_offset;
    if ((address | source) % CHUNK_BYTES != 0)
        return report_fault(g, lane, "misaligned", "a bulk load to shared offset %u",
                            address - SHARED_BASE);
    action landing;
    if (!require_grid_awaited(g, lane) ||
        !mbarrier_deliver(g, lane, g->block, word_of(g, s, MBARRIER, lane), bytes, &landing))
        return STEP_FAULTED;
    for (uint32_t at = 0; at < (uint32_t)bytes; at += CHUNK_BYTES) {
        void *to = shared_fill(g, lane, g->block, address + at, CHUNK_BYTES, landing);
        if (!to)
            return STEP_FAULTED;
        if (space_read(g->block->cluster->memory, to, source + at, CHUNK_BYTES) !=
            ANYBLAS_STATUS_SUCCESS)
            return report_fault(g, lane, "out of bounds", "%s", error_message());
    }
    return STEP_DONE;
}

static step_outcome store_run(subgroup *g, int lane, const box *b, int run)
{
    const pending_read read = {action_now(g, lane),
                               b->address + (uint32_t)(run * b->tensor.run_bytes),
                               b->tensor.run_bytes, g->stores.committed[lane] + 1};
    const void *from = shared_begin_read(g, &g->stores.reads, &read);
    if (!from)
        return STEP_FAULTED;
    char bytes[RUN_BYTES];
    swizzle_run(bytes, from, b, run);
    const clipped_run part = clip(b, run);
    if (space_write(g->block->cluster->memory, part.address, bytes, part.bytes) !=
        ANYBLAS_STATUS_SUCCESS)
        return report_fault(g, lane, "out of bounds", "%s", error_message());
    return STEP_DONE;
}

static step_outcome store_in_lane(subgroup *g, const step *s, int lane)
{
    if (!word_of(g, s, GUARD, lane))
        return STEP_DONE;
    box b;
    step_outcome outcome = find_box(g, s, lane, &b);
    if (outcome == STEP_DONE && (b.x_bytes < 0 || b.y < 0 || b.z < 0))
        return report_fault(g, lane, "out of bounds", "only a load may start before the tensor");
    for (int run = 0; outcome == STEP_DONE && run < b.tensor.box_runs; run++)
        outcome = store_run(g, lane, &b, run);
    return outcome;
}

static step_outcome commit_in_lane(subgroup *g, const step *s, int lane)
{
    (void)s;
    g->stores.committed[lane]++;
    return STEP_DONE;
}

static step_outcome wait_in_lane(subgroup *g, const step *s, int lane)
{
    const uint32_t committed = g->stores.committed[lane], left = (uint32_t)s->in->offset;
    if (committed > left)
        shared_finish_reads(g, &g->stores.reads, lane, committed - left);
    return STEP_DONE;
}

static step_outcome prefetch_in_lane(subgroup *g, const step *s, int lane)
{
    tma_layout tensor;
    return decode_map(g, s, lane, &tensor);
}

static step_outcome async_fence(subgroup *g, const step *s)
{
    (void)s;
    shared_fence(g);
    return STEP_DONE;
}

static step_outcome bulk_prefetch_in_lane(subgroup *g, const step *s, int lane)
{
    const uint64_t source = ((const uint64_t *)operand_lanes(g, s, 0))[lane];
    if (source % CHUNK_BYTES != 0)
        return report_fault(g, lane, "misaligned", "a bulk prefetch");
    char unused[CHUNK_BYTES];
    for (uint32_t at = 0; at < (uint32_t)s->in->source_offset; at += CHUNK_BYTES)
        if (space_read(g->block->cluster->memory, unused, source + at, CHUNK_BYTES) !=
            ANYBLAS_STATUS_SUCCESS)
            return report_fault(g, lane, "out of bounds", "%s", error_message());
    return STEP_DONE;
}

IN_EACH_LANE(tma_prefetch, prefetch_in_lane)
IN_EACH_LANE(tma_load, load_in_lane)
IN_EACH_LANE(bulk_load, bulk_load_in_lane)
IN_EACH_LANE(bulk_prefetch, bulk_prefetch_in_lane)
IN_EACH_LANE(tma_store, store_in_lane)
IN_EACH_LANE(tma_commit, commit_in_lane)
IN_EACH_LANE(tma_wait, wait_in_lane)

const operation_row tma_operations[] = {
    {IR_TMA_PREFETCH, EVERY_TYPE, tma_prefetch},
    {IR_TMA_LOAD, EVERY_TYPE, tma_load},
    {IR_BULK_LOAD, EVERY_TYPE, bulk_load},
    {IR_BULK_PREFETCH, EVERY_TYPE, bulk_prefetch},
    {IR_TMA_STORE, EVERY_TYPE, tma_store},
    {IR_TMA_COMMIT, EVERY_TYPE, tma_commit},
    {IR_TMA_WAIT, EVERY_TYPE, tma_wait},
    {IR_ASYNC_FENCE, EVERY_TYPE, async_fence},
    {0},
};
