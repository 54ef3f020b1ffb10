/* What four subgroups do together. They do not wait for each other: each does its own part, and
 * when the block ends they must have done the same. A wgmma multiplies at once, but its registers
 * and its operands' memory are out of reach until its wait. */
#include "base/numeric.h"
#include "tests/interpreter/operations.h"
#include "tests/interpreter/tensor_core.h"
#include "tests/interpreter/tensor_map.h"

#include <inttypes.h>

enum { DESCRIPTOR_A, DESCRIPTOR_B, ACCUMULATES }; /* wgmma's first operands */
enum { WARPGROUP_WARPS = 4, WGMMA_DEPTH_CORES = 2, BLOCK_REGISTERS = 1 << 16 };

#define DESCRIPTOR_FIELDS UINT64_C(0x00003fff3fff3fff)
#define SWIZZLE_64_BYTES (UINT64_C(2) << 62)
#define SWIZZLE_128_BYTES (UINT64_C(1) << 62)

typedef struct {
    uint32_t address, leading, stride, run_bytes;
    bool is_transposed;
} shared_operand;

static void trace(subgroup *g, uint64_t x)
{
    g->warpgroup.trace = (g->warpgroup.trace ^ x) * UINT64_C(0x100000001b3) + 1;
}

static bool join_warpgroup(subgroup *g, const step *s)
{
    trace(g, step_number(g, s));
    if ((g->index | (WARPGROUP_WARPS - 1)) < g->block->subgroup_count)
        return require_whole_warp(g);
    report_fault(g, 0, "divergent warpgroup", "the block lacks the rest of it");
    return false;
}

bool require_warpgroups_agreed(const thread_block *block)
{
    for (const subgroup *g = block->subgroups; g < block->subgroups + block->subgroup_count; g++) {
        const subgroup *leader = g - g->index % WARPGROUP_WARPS;
        if (g->warpgroup.trace != leader->warpgroup.trace) {
            report_fault(g, 0, "divergent warpgroup",
                         "its warpgroup instructions or their operands were not thread %d's",
                         leader->first_thread);
            return false;
        }
    }
    return true;
}

static bool use_value(subgroup *g, uint32_t id)
{
    wgmma_value *value = &g->warpgroup.values[id];
    value->fences = g->warpgroup.fences;
    return value->group <= g->warpgroup.finished;
}

step_outcome run_beside_wgmma(subgroup *g, const step *s)
{
    const ir_value *operands = ir_operands(&g->block->code->kernel, s->in);
    bool is_ready = true;
    for (int i = 0; i < ir_result_count(s->in); i++)
        is_ready &= use_value(g, s->in->result + (uint32_t)i);
    for (int i = 0; i < s->in->operand_count; i++)
        is_ready &= use_value(g, operands[i].id);
    if (!is_ready)
        return report_fault(g, 0, "race", "it uses a register of a wgmma, with no wait since");
    return s->unchecked(g, s);
}

/* The sums, and A if it follows them. */
static bool claim_registers(subgroup *g, const step *s)
{
    const ir_value *operands = ir_operands(&g->block->code->kernel, s->in);
    for (int i = WGMMA_FIRST_SUM; i < s->in->operand_count; i++) {
        wgmma_value *value = &g->warpgroup.values[operands[i].id];
        if (ir_is_constant(operands[i]))
            continue;
        if (value->fences == g->warpgroup.fences) {
            report_fault(g, 0, "missing fence", "operand %d was used, with no wgmma_fence since",
                         i);
            return false;
        }
        value->group = g->warpgroup.committed + 1;
    }
    return true;
}

static bool decode_descriptor(subgroup *g, const step *s, int which, shared_operand *operand)
{
    uint64_t bits = 0;
    if (!require_uniform(g, s, which, &bits))
        return false;
    trace(g, bits);
    const int flag = which == DESCRIPTOR_A ? IR_TRANSPOSED_A : IR_TRANSPOSED_B;
    *operand = (shared_operand){.address = (uint32_t)(bits & 0x3fff) << 4,
                                .leading = (uint32_t)(bits >> 16 & 0x3fff) << 4,
                                .stride = (uint32_t)(bits >> 32 & 0x3fff) << 4,
                                .is_transposed = s->in->variant & flag};
    const uint64_t swizzle = bits & ~DESCRIPTOR_FIELDS;
    operand->run_bytes = swizzle == SWIZZLE_128_BYTES ? RUN_BYTES : RUN_BYTES / 2;
    if (swizzle == SWIZZLE_128_BYTES || swizzle == SWIZZLE_64_BYTES)
        return true;
    report_fault(g, 0, "bad descriptor",
                 "0x%016" PRIx64 " is not a plain swizzle of 64 or 128 bytes", bits);
    return false;
}

/* Of the core `depth` cores along k from `row`, before swizzling. Its lines are a run apart. */
static uint32_t core_address(const shared_operand *x, uint32_t row, uint32_t depth)
{
    if (x->is_transposed)
        return x->address + row * 2 / x->run_bytes * x->leading + row * 2 % x->run_bytes +
               depth * x->stride;
    return x->address + row / CORE_ROWS * x->stride + depth * CORE_ROW_BYTES;
}

static bool read_panel(subgroup *g, const shared_operand *x, int row, panel *p)
{
    pending_read read = {action_now(g, SEVERAL_LANES), 0, CORE_ROW_BYTES,
                         g->warpgroup.committed + 1};
    for (uint32_t depth = 0; depth < WGMMA_DEPTH_CORES; depth++) {
        const uint32_t first = core_address(x, (uint32_t)row, depth);
        core_register core;
        for (uint32_t line = 0; line < CORE_ROWS; line++) {
            read.address = swizzled(first + line * x->run_bytes, x->run_bytes);
            const void *from = shared_begin_read(g, &g->warpgroup.reads, &read);
            if (!from)
                return false;
            memcpy(core.halves[line], from, CORE_ROW_BYTES);
        }
        if (x->is_transposed)
            transpose_core(&core);
        panel_append(p, &core);
    }
    return true;
}

/* Gives the subgroup's upper and lower rows. */
static bool read_a(subgroup *g, const step *s, panel halves[2])
{
    panel_start(&halves[0], s->in->type);
    panel_start(&halves[1], s->in->type);
    if (s->in->variant & IR_A_IN_REGISTERS) {
        const int first = WGMMA_FIRST_SUM + ir_wgmma_sums(s->in);
        for (int i = 0; i < 2 * WGMMA_DEPTH_CORES; i++)
            panel_append(&halves[i % 2], operand_lanes(g, s, first + i));
        return true;
    }
    const int first_row = g->index % WARPGROUP_WARPS * 2 * CORE_ROWS;
    shared_operand a;
    return decode_descriptor(g, s, DESCRIPTOR_A, &a) && read_panel(g, &a, first_row, &halves[0]) &&
           read_panel(g, &a, first_row + CORE_ROWS, &halves[1]);
}

static bool multiply(subgroup *g, const step *s, bool accumulates)
{
    const int end = WGMMA_FIRST_SUM + ir_wgmma_sums(s->in);
    const truncation how = g->block->code->truncation;
    shared_operand b;
    panel a[2], columns;
    if (!read_a(g, s, a) || !decode_descriptor(g, s, DESCRIPTOR_B, &b))
        return false;
    for (int i = WGMMA_FIRST_SUM; !accumulates && i < end; i++)
        memset(operand_lanes(g, s, i), 0, WARP_LANES * sizeof(uint32_t));
    for (int i = WGMMA_FIRST_SUM, n = 0; i < end; i += 4, n += CORE_ROWS) {
        panel_start(&columns, ir_second_type(s->in));
        if (!read_panel(g, &b, n, &columns))
            return false;
        multiply_panels(&a[0], &columns, how, operand_lanes(g, s, i), operand_lanes(g, s, i + 1));
        multiply_panels(&a[1], &columns, how, operand_lanes(g, s, i + 2),
                        operand_lanes(g, s, i + 3));
    }
    return true;
}

static step_outcome wgmma(subgroup *g, const step *s)
{
    uint64_t accumulates = 0;
    const bool is_done = join_warpgroup(g, s) && require_uniform(g, s, ACCUMULATES, &accumulates) &&
                         claim_registers(g, s) && multiply(g, s, accumulates);
    return is_done ? STEP_DONE : STEP_FAULTED;
}

static step_outcome wgmma_fence(subgroup *g, const step *s)
{
    g->warpgroup.fences++;
    return join_warpgroup(g, s) ? STEP_DONE : STEP_FAULTED;
}

static step_outcome wgmma_commit(subgroup *g, const step *s)
{
    g->warpgroup.committed++;
    return join_warpgroup(g, s) ? STEP_DONE : STEP_FAULTED;
}

static step_outcome wgmma_wait(subgroup *g, const step *s)
{
    const uint32_t left = (uint32_t)s->in->offset;
    if (g->warpgroup.committed - g->warpgroup.finished > left) {
        g->warpgroup.finished = g->warpgroup.committed - left;
        shared_finish_reads(g, &g->warpgroup.reads, SEVERAL_LANES, g->warpgroup.finished);
    }
    return join_warpgroup(g, s) ? STEP_DONE : STEP_FAULTED;
}

/* A block starts with the whole register file, shared evenly in steps of 8. */
static bool has_room_for(const subgroup *g, int registers)
{
    const thread_block *block = g->block;
    const int at_start = MIN(256, BLOCK_REGISTERS / (block->subgroup_count * WARP_LANES) / 8 * 8);
    int spare = at_start - registers;
    for (const subgroup *other = block->subgroups; other < block->subgroups + block->subgroup_count;
         other++)
        if (other != g && other->warpgroup.registers > 0)
            spare += at_start - other->warpgroup.registers;
    return spare >= 0;
}

static step_outcome set_registers(subgroup *g, const step *s)
{
    const int wanted = s->in->offset, held = g->warpgroup.registers;
    const bool raises = s->in->variant;
    if (wanted < 24 || wanted > 256 || wanted % 8 != 0)
        return report_fault(g, 0, "bad register count", "%d is not 24 to 256 in eights", wanted);
    if (raises ? wanted < held : (held > 0 && wanted > held) || !has_room_for(g, wanted))
        return report_fault(g, 0, "bad register count", "%d is a step the other way", wanted);
    if (!has_room_for(g, wanted))
        return STEP_BLOCKED;
    g->warpgroup.registers = wanted;
    return join_warpgroup(g, s) ? STEP_DONE : STEP_FAULTED;
}

const operation_row warpgroup_operations[] = {
    {IR_WGMMA, IR_CORE_TYPES, wgmma},
    {IR_WGMMA_FENCE, EVERY_TYPE, wgmma_fence},
    {IR_WGMMA_COMMIT, EVERY_TYPE, wgmma_commit},
    {IR_WGMMA_WAIT, EVERY_TYPE, wgmma_wait},
    {IR_SET_REGISTERS, EVERY_TYPE, set_registers},
    {0},
};
