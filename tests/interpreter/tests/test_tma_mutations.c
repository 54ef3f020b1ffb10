/* Breaks generated tensor-core kernels, and expects to be told. */
#include "tests/interpreter/mutation.h"

static anyblasGemmProblem_t large_problem(case_type type)
{
    return problem_in_type((anyblasGemmProblem_t){.m = 4096, .n = 4096, .k = 4096}, type);
}

static subject on_warps(const char *target, case_type type)
{
    const anyblasAlgorithm_t like = {.kernel = ANYBLAS_KERNEL_MMA};
    const anyblasAlgorithm_t a = first_listed(target, large_problem(type), like);
    const gemm_case problem = {.type = type,
                               .m = a.blockM,
                               .n = a.blockN,
                               .k = (a.stages + 1) * a.blockK,
                               .alpha = 1,
                               .data = DATA_INTEGERS};
    return (subject){target, a, problem};
}

/* One cluster takes two tiles, and laps its pipeline in each. Tiles are too large to be staged at
 * once. They leave by TMA stores, and with a beta, C comes through the pipeline. */
static subject on_named_tile(const char *name, double beta)
{
    anyblasAlgorithm_t a;
    REQUIRE(anyblasParseAlgorithmName(name, &a));
    const gemm_case problem = {.type = CASE_BF16_TO_F32,
                               .m = 2 * a.blockM,
                               .n = a.blockN,
                               .k = (a.stages + 1) * a.blockK * a.slices,
                               .alpha = 1,
                               .beta = beta,
                               .data = DATA_INTEGERS,
                               .periodic = true};
    return (subject){"sm_90a", a, problem};
}

static subject on_warpgroups(double beta)
{
    return on_named_tile("warpgroup-256x256x64-w256x16-s4-c2", beta);
}

/* An unaligned C has no map. */
static subject with_staged_sums(void)
{
    subject s = on_warpgroups(1);
    s.problem.c = (arrangement){.offset = 1};
    return s;
}

/* The opcode that the next few mutations apply to. */
static ir_opcode victim;

static bool remove_victim(ir_instruction *in, ir_value *operands)
{
    (void)operands;
    return replace_opcode(in, victim, REMOVED);
}

static bool raise_count(ir_instruction *in, ir_value *operands)
{
    (void)operands;
    in->offset++;
    return in->opcode == victim;
}

static bool lower_count(ir_instruction *in, ir_value *operands)
{
    (void)operands;
    in->offset--;
    return in->opcode == victim;
}

static bool flip_variant(ir_instruction *in, ir_value *operands)
{
    (void)operands;
    in->variant ^= 1;
    return in->opcode == victim;
}

static bool swap_first_operands(ir_instruction *in, ir_value *operands)
{
    if (in->opcode != victim)
        return false;
    const int first = victim == IR_MMA ? 2 * in->variant : 3;
    const ir_value x = operands[first];
    operands[first] = operands[first + 1];
    operands[first + 1] = x;
    return true;
}

Test(interpreter_tma_mutations, a_wrong_fragment_gives_a_wrong_result)
{
    const subject subjects[] = {on_warps("sm_75", CASE_F16), on_warps("sm_80", CASE_BF16)};
    for (int i = 0; i < COUNT_OF(subjects); i++) {
        victim = IR_LOAD_MATRIX;
        expect_wrong_results(&subjects[i], flip_variant, 4);
        victim = IR_MMA;
        expect_wrong_results(&subjects[i], swap_first_operands, 4);
    }
    const subject s = on_warpgroups(0);
    victim = IR_WGMMA;
    expect_wrong_results(&s, swap_first_operands, 2);
}

Test(interpreter_tma_mutations, removing_any_barrier_of_an_mma_kernel_is_a_race)
{
    const subject subjects[] = {on_warps("sm_75", CASE_F16), on_warps("sm_80", CASE_F64)};
    victim = IR_BARRIER;
    for (int i = 0; i < COUNT_OF(subjects); i++)
        expect_fault_at_each_site(&subjects[i], remove_victim, ": race: ");
}

/* Each way out of a tile has barriers of its own. Those before C's stages are released only order
 * the lanes of a warp, which to the interpreter one lane's arrival does. */
Test(interpreter_tma_mutations, removing_any_team_barrier_is_a_race)
{
    enum { C_STAGES = 3 };
    const subject boxed = on_warpgroups(0), staged = with_staged_sums();
    victim = IR_TEAM_BARRIER;
    count_sites(&staged, remove_victim);
    for (int site = count_sites(&boxed, remove_victim) - 1; site >= 0; site--) {
        const verdict v = run_mutant(&boxed, remove_victim, site);
        if (!strstr(v.report.text, ": race: ") && (site == 0 || site > C_STAGES))
            expect_fault(&staged, remove_victim, site, ": race: ");
    }
}

/* The producer waits for an empty stage, for C's three and for its last ones. Then come the
 * consumers' waits. */
Test(interpreter_tma_mutations, the_pipeline_needs_every_wait_and_signal)
{
    const subject s = on_warpgroups(1);
    victim = IR_MBARRIER_WAIT;
    cr_assert_eq(count_sites(&s, remove_victim), 9);
    expect_fault(&s, remove_victim, 0, "(mbarrier_expect): ");
    for (int site = 1; site < 9; site++)
        expect_fault(&s, remove_victim, site, site == 4 ? ": early exit: " : ": race: ");
    victim = IR_MBARRIER_ARRIVE;
    expect_fault_at_each_site(&s, remove_victim, ": deadlock: ");
    victim = IR_MBARRIER_COMPLETE;
    expect_fault_at_each_site(&s, remove_victim, ": deadlock: ");
    victim = IR_CLUSTER_BARRIER;
    expect_fault_at_each_site(&s, remove_victim, "mbarrier");
}

Test(interpreter_tma_mutations, a_wrong_count_hangs_or_races)
{
    const subject s = on_warpgroups(1);
    victim = IR_MBARRIER_EXPECT;
    expect_fault_at_each_site(&s, raise_count, "lacks 0 arrivals and 1 bytes");
    victim = IR_MBARRIER_INIT;
    expect_fault_at_each_site(&s, raise_count, "lacks 1 arrivals and 0 bytes");
    expect_fault(&s, lower_count, 1, ": race: ");
    victim = IR_WGMMA_WAIT;
    expect_fault_at_each_site(&s, raise_count, ": race: ");
}

/* The last two waits are for the other slice to stage its sums, and to have read this one's. */
Test(interpreter_tma_mutations, slices_need_both_their_waits)
{
    const subject s = on_named_tile("warpgroup-64x32x64-w16x32-s2-slice2-c2", 0);
    victim = IR_MBARRIER_WAIT;
    const int sites = count_sites(&s, remove_victim);
    expect_fault(&s, remove_victim, sites - 2, "(load_remote f32): race: ");
    expect_fault(&s, remove_victim, sites - 1, "of block 0 read");
}

/* TF32 cannot be transposed by wgmma, so such an operand passes through registers. */
Test(interpreter_tma_mutations, an_operand_in_registers_is_in_use_until_the_wait)
{
    subject s = on_warpgroups(0);
    REQUIRE(anyblasParseAlgorithmName("warpgroup-128x256x32-w16x256-s4", &s.algorithm));
    s.problem.type = CASE_TF32;
    victim = IR_WGMMA_WAIT;
    count_sites(&s, raise_count);
    expect_fault(&s, raise_count, 0, "(load u32): race: it uses a register of a wgmma");
}

static bool stay_on_first_lap(ir_instruction *in, ir_value *operands)
{
    if (in->opcode == IR_MBARRIER_WAIT)
        operands[1] = ir_u32(0);
    return in->opcode == IR_MBARRIER_WAIT;
}

Test(interpreter_tma_mutations, a_wrong_phase_is_a_fault)
{
    const subject s = on_warpgroups(0);
    count_sites(&s, stay_on_first_lap);
    expect_fault(&s, stay_on_first_lap, 0, ": deadlock: ");
    expect_fault(&s, stay_on_first_lap, 5, ": race: ");
}

Test(interpreter_tma_mutations, fences_and_store_waits_are_needed)
{
    const subject s = on_warpgroups(0);
    victim = IR_WGMMA_FENCE;
    expect_fault_at_each_site(&s, remove_victim, ": missing fence: ");
    victim = IR_ASYNC_FENCE;
    expect_fault(&s, remove_victim, count_sites(&s, remove_victim) - 1, ": missing fence: ");
    victim = IR_TMA_WAIT;
    const int last = count_sites(&s, raise_count) - 1;
    for (int site = 0; site <= last; site++)
        expect_fault(&s, raise_count, site, site < last ? "with no wait since" : ": early exit: ");
}

static uint64_t descriptor_change;

/* A descriptor is an address ORed with a constant that has the swizzle in its top bits. */
static bool change_descriptor(ir_instruction *in, ir_value *operands)
{
    const bool describes = in->opcode == IR_OR && in->type == IR_U64 && operands[1].bits >> 62 == 1;
    if (describes)
        operands[1].bits += descriptor_change;
    return describes;
}

Test(interpreter_tma_mutations, a_wrong_descriptor_shows)
{
    const subject s = on_warpgroups(0);
    descriptor_change = UINT64_C(2) << 62;
    expect_fault_at_each_site(&s, change_descriptor, ": bad descriptor: ");
    descriptor_change = -(UINT64_C(32) << 32); /* halves the stride */
    expect_wrong_results(&s, change_descriptor, 2);
}
