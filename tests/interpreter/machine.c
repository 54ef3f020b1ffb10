#include "machine.h"

#include "memory.h"
#include "numeric.h"
#include "operations.h"

#include <stdlib.h>

static const step *end_of(const program *code)
{
    return code->steps + code->kernel.instruction_count;
}

static void open_block(thread_block *block)
{
    const program *code = block->code;
    const int threads = code->kernel.signature.threads;
    const int count = CEIL_DIV(threads, code->lanes);
    block->subgroup_count = count;
    block->subgroups = host_array(count, sizeof *block->subgroups);
    block->barrier.released = host_array(count, sizeof(epoch));
    shared_open(&block->shared, &code->kernel, count);
    for (int i = 0; i < count; i++)
        block->subgroups[i] = (subgroup){
            .block = block,
            .registers = host_array(code->register_bytes, 1),
            .padded_lanes = code->padded_lanes,
            .index = i,
            .first_thread = i * code->lanes,
            .threads = MIN(code->lanes, threads - i * code->lanes),
            .clock = {.now = 1, .seen = host_array(count, sizeof(epoch))},
        };
}

static void close_block(thread_block *block)
{
    for (subgroup *g = block->subgroups; g < block->subgroups + block->subgroup_count; g++) {
        free(g->registers);
        free(g->clock.seen);
        buffer_free(&g->copies);
    }
    shared_close(&block->shared);
    free(block->barrier.released);
    free(block->subgroups);
}

static void start_subgroup(subgroup *g)
{
    const program *code = g->block->code;
    memset(g->registers, POISON, code->register_bytes);
    const constant_register *constants = (const void *)code->constants.data;
    for (size_t i = 0; i < code->constants.size / sizeof *constants; i++)
        broadcast(g, g->registers + constants[i].place, constants[i].lane_bytes, constants[i].bits);

    g->next = code->steps;
    g->loop_steps = 0;
    g->active_count = g->threads;
    for (int lane = 0; lane < g->threads; lane++)
        g->may_touch_device[lane] = !code->awaits_grid;
}

/* Runs until the subgroup ends, blocks or faults. */
static step_outcome take_turn(subgroup *g, bool *moved)
{
    for (const step *end = end_of(g->block->code); g->next != end; *moved = true) {
        const step *s = g->current = g->next++;
        const step_outcome outcome = s->run(g, s);
        if (outcome != STEP_DONE) {
            g->next = s;
            return outcome;
        }
    }
    land_all_copies(g);
    return STEP_DONE;
}

static bool run_subgroups(thread_block *block)
{
    for (;;) {
        bool moved = false;
        const subgroup *blocked = NULL;
        for (subgroup *g = block->subgroups; g < block->subgroups + block->subgroup_count; g++) {
            const step_outcome outcome = take_turn(g, &moved);
            if (outcome == STEP_FAULTED)
                return false;
            if (outcome == STEP_BLOCKED && !blocked)
                blocked = g;
        }
        if (!blocked)
            return true;
        if (!moved) {
            report_deadlock(blocked);
            return false;
        }
    }
}

static bool run_block(thread_block *block)
{
    order_whole_block(block); /* so the accesses of the block before race with nothing */
    shared_poison(&block->shared);
    for (int i = 0; i < block->subgroup_count; i++)
        start_subgroup(&block->subgroups[i]);
    return run_subgroups(block);
}

anyblasStatus_t run_grid(const program *code, address_space *memory, uint32_t blocks,
                         const void *arguments)
{
    thread_block block = {
        .code = code, .memory = memory, .arguments = arguments, .grid_blocks = blocks};
    open_block(&block);
    while (block.index < blocks && run_block(&block))
        block.index++;
    close_block(&block);
    return block.index == blocks ? ANYBLAS_STATUS_SUCCESS : ANYBLAS_STATUS_EXECUTION_FAILED;
}
