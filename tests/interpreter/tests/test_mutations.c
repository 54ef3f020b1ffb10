/* Breaks generated kernels in the ways that a generator might, and expects to be told. */
#include "tests/interpreter/mutation.h"

/* A whole tile and a ragged one, with enough of k to refill every stage. */
static subject tile_subject(const char *target, anyblasKernelKind_t kernel, int64_t m, int64_t n)
{
    const anyblasGemmProblem_t listed = {.m = m, .n = n, .k = 4096};
    const anyblasAlgorithm_t a =
        first_listed(target, listed, (anyblasAlgorithm_t){.kernel = kernel});
    const gemm_case problem = {.m = a.blockM + 4,
                               .n = a.blockN,
                               .k = (2 * a.stages + 1) * a.blockK + 4,
                               .alpha = 1,
                               .data = DATA_INTEGERS,
                               .fenced = true};
    return (subject){target, a, problem};
}

static subject tiled(const char *target)
{
    return tile_subject(target, ANYBLAS_KERNEL_TILED, 4096, 4096);
}

static subject cooperative(const char *target)
{
    const anyblasGemmProblem_t listed = {.m = 4096, .n = 4096, .k = 4096, .type = ANYBLAS_R_16F};
    const anyblasAlgorithm_t a =
        first_listed(target, listed, (anyblasAlgorithm_t){.kernel = ANYBLAS_KERNEL_COOPERATIVE});
    const gemm_case problem = {
        CASE_F16_TO_F32, .m = a.blockM,         .n = a.blockN, .k = 3 * (int64_t)a.blockK,
        .alpha = 1,      .data = DATA_INTEGERS, .fenced = true};
    return (subject){target, a, problem};
}

/* Split so finely that the reduction shares its work among threads. */
static subject streaming_and_reduction(const char *target)
{
    subject s = tile_subject(target, ANYBLAS_KERNEL_STREAMING, 4, 4);
    s.algorithm.splits = 70;
    s.problem.k = s.algorithm.splits * s.algorithm.blockK;
    return s;
}

static bool remove_barrier(ir_instruction *in, ir_value *operands)
{
    (void)operands;
    return replace_opcode(in, IR_BARRIER, REMOVED);
}

Test(interpreter_mutations, removing_any_barrier_is_a_race)
{
    const subject subjects[] = {tiled("sm_75"), tiled("sm_80"), streaming_and_reduction("sm_90a"),
                                streaming_and_reduction("amd-rdna2"), cooperative("amd-rdna3")};
    for (int i = 0; i < COUNT_OF(subjects); i++)
        expect_fault_at_each_site(&subjects[i], remove_barrier, ": race: ");
}

static bool flip_layout(ir_instruction *in, ir_value *operands)
{
    (void)operands;
    in->variant = !in->variant;
    return in->opcode == IR_COOPERATIVE_LOAD;
}

Test(interpreter_mutations, a_transposed_matrix_gives_a_wrong_result)
{
    const subject s = cooperative("amd-rdna3");
    expect_wrong_results(&s, flip_layout, 2);
}

static bool weaken_wait(ir_instruction *in, ir_value *operands)
{
    (void)operands;
    in->offset++;
    return in->opcode == IR_COPY_WAIT;
}

static bool remove_commit(ir_instruction *in, ir_value *operands)
{
    (void)operands;
    return replace_opcode(in, IR_COPY_COMMIT, REMOVED);
}

Test(interpreter_mutations, waiting_for_too_few_copies_is_a_race)
{
    const subject s = tiled("sm_80");
    expect_fault_at_each_site(&s, weaken_wait, "with no wait since");
    expect_fault_at_each_site(&s, remove_commit, "with no wait since");
}

static bool shift_fragment(ir_instruction *in, ir_value *operands)
{
    in->offset += in->width * ir_type_bytes(in->type);
    return in->opcode == IR_LOAD && operands[1].type == IR_U32;
}

/* The first reads of shared memory are the mainloop's. */
Test(interpreter_mutations, a_wrong_fragment_index_gives_a_wrong_result)
{
    const subject s = tiled("sm_80");
    expect_wrong_results(&s, shift_fragment, 16);
}

static bool drop_read_guard(ir_instruction *in, ir_value *operands)
{
    const bool reads = in->opcode == IR_COPY_ASYNC ||
                       (in->opcode == IR_LOAD && in->width > 1 && operands[1].type == IR_U64);
    if (reads)
        operands[0] = ir_bool(true);
    return reads;
}

static bool drop_store_guard(ir_instruction *in, ir_value *operands)
{
    const bool stores = in->opcode == IR_STORE && operands[1].type == IR_U64;
    if (stores)
        operands[0] = ir_bool(true);
    return stores;
}

Test(interpreter_mutations, dropping_guards_goes_out_of_bounds)
{
    const subject plain = tiled("sm_75"), asynchronous = tiled("sm_80");
    expect_fault_from_all_sites(&plain, drop_read_guard, "(load u32): out of bounds");
    expect_fault_from_all_sites(&asynchronous, drop_read_guard, "(copy_async u32): out of bounds");
    expect_fault_from_all_sites(&plain, drop_store_guard, "(store f32): out of bounds");
}

/* The first block's index is 0. */
static bool forget_shared_base(ir_instruction *in, ir_value *operands)
{
    (void)operands;
    return replace_opcode(in, IR_SHARED_BASE, IR_BLOCK_INDEX);
}

Test(interpreter_mutations, forgetting_the_shared_base_goes_out_of_bounds)
{
    const subject s = tiled("sm_80");
    expect_fault_from_all_sites(&s, forget_shared_base, "out of bounds: 16 bytes at offset -");
}

/* Halves the size of an element where an address of `type` is worked out. */
static bool halve_element(const ir_instruction *in, ir_value *operands, ir_type type)
{
    const bool scales = (in->opcode == IR_FMA || in->opcode == IR_FMA_WIDE) && in->type == type &&
                        ir_is_constant(operands[1]) && operands[1].bits == sizeof(float);
    if (scales)
        operands[1].bits /= 2;
    return scales;
}

static bool misalign_shared_address(ir_instruction *in, ir_value *operands)
{
    return halve_element(in, operands, IR_U32);
}

static bool misalign_device_address(ir_instruction *in, ir_value *operands)
{
    return halve_element(in, operands, IR_U64);
}

Test(interpreter_mutations, a_misaligned_address_is_a_fault)
{
    const subject s = tiled("sm_75");
    expect_fault_from_all_sites(&s, misalign_shared_address, "misaligned: 16 bytes at offset");
    expect_fault_from_all_sites(&s, misalign_device_address, "misaligned: 16 bytes at address");
}

static bool never_break(ir_instruction *in, ir_value *operands)
{
    if (in->opcode == IR_BREAK_IF)
        operands[0] = ir_bool(false);
    return in->opcode == IR_BREAK_IF;
}

/* The second loop is the mainloop, which stays in bounds however long it runs. */
Test(interpreter_mutations, a_loop_that_never_ends_runs_away)
{
    const subject s = tiled("sm_75");
    count_sites(&s, never_break);
    expect_fault(&s, never_break, 1, "(loop): runaway loop");
}

static bool await_at_barriers(ir_instruction *in, ir_value *operands)
{
    (void)operands;
    return replace_opcode(in, IR_AWAIT_GRID, REMOVED) ||
           replace_opcode(in, IR_BARRIER, IR_AWAIT_GRID);
}

Test(interpreter_mutations, awaiting_the_grid_too_late_is_a_fault)
{
    const subject s = tiled("sm_90a");
    expect_fault_from_all_sites(&s, await_at_barriers, ": early access: ");
}
