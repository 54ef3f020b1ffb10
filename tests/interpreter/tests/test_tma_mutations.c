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

/* One cluster takes two tiles, and laps its pipeline in each. With a zero beta, tiles leave by TMA
 * stores, and are too large to be staged at once. */
static subject on_warpgroups(double beta)
{
    const anyblasAlgorithm_t like = {
        .kernel = ANYBLAS_KERNEL_WARPGROUP, .blockM = 256, .blockN = 256, .cluster = 2};
    const anyblasAlgorithm_t a = first_listed("sm_90a", large_problem(CASE_BF16_TO_F32), like);
    const gemm_case problem = {.type = CASE_BF16_TO_F32,
                               .m = 2 * a.blockM,
                               .n = a.blockN,
                               .k = (a.stages + 1) * a.blockK,
                               .alpha = 1,
                               .beta = beta,
                               .data = DATA_INTEGERS,
                               .periodic = true};
    return (subject){"sm_90a", a, problem};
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

/* Each way out of a tile has barriers of its own. */
Test(interpreter_tma_mutations, removing_any_team_barrier_is_a_race)
{
    const subject boxed = on_warpgroups(0), staged = on_warpgroups(1);
    victim = IR_TEAM_BARRIER;
    count_sites(&staged, remove_victim);
    for (int site = count_sites(&boxed, remove_victim) - 1; site >= 0; site--) {
        const verdict v = run_mutant(&boxed, remove_victim, site);
        if (!strstr(v.report.text, ": race: "))
            expect_fault(&staged, remove_victim, site, ": race: ");
    }
}

/* The waits are the producer's for an empty stage, its last ones, and the consumers'. */
Test(interpreter_tma_mutations, the_pipeline_needs_every_wait_and_signal)
{
    const subject s = on_warpgroups(0);
    victim = IR_MBARRIER_WAIT;
    cr_assert_eq(count_sites(&s, remove_victim), 3);
    expect_fault(&s, remove_victim, 0, "(mbarrier_expect): ");
    expect_fault(&s, remove_victim, 1, ": early exit: ");
    expect_fault(&s, remove_victim, 2, ": race: ");
    victim = IR_MBARRIER_ARRIVE;
    expect_fault_at_each_site(&s, remove_victim, ": deadlock: ");
    victim = IR_CLUSTER_BARRIER;
    expect_fault_at_each_site(&s, remove_victim, "mbarrier");
}

Test(interpreter_tma_mutations, a_wrong_count_hangs_or_races)
{
    const subject s = on_warpgroups(0);
    victim = IR_MBARRIER_EXPECT;
    expect_fault_at_each_site(&s, raise_count, "lacks 0 arrivals and 1 bytes");
    victim = IR_MBARRIER_INIT;
    expect_fault_at_each_site(&s, raise_count, "lacks 1 arrivals and 0 bytes");
    expect_fault(&s, lower_count, 1, ": race: ");
    victim = IR_WGMMA_WAIT;
    expect_fault_at_each_site(&s, raise_count, ": race: ");
}

/* TF32 cannot be transposed by wgmma, so such an operand passes through registers. */
Test(interpreter_tma_mutations, an_operand_in_registers_is_in_use_until_the_wait)
{
    subject s = on_warpgroups(0);
    const anyblasAlgorithm_t like = {.kernel = ANYBLAS_KERNEL_WARPGROUP, .cluster = 1};
    s.algorithm = first_listed(s.target, large_problem(CASE_TF32), like);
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
    expect_fault(&s, stay_on_first_lap, 2, ": race: ");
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
    descriptor_change = UINT64_C(1) << 62;
    expect_fault_at_each_site(&s, change_descriptor, ": bad descriptor: ");
    descriptor_change = -(UINT64_C(32) << 32); /* halves the stride */
    expect_wrong_results(&s, change_descriptor, 2);
}
