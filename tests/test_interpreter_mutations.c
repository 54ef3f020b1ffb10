/* Breaks generated kernels in the ways that a generator might, and expects to be told. */
#include "builder.h"
#include "catalogue.h"
#include "fixture.h"
#include "interpreter/interpreter.h"

#include <stdlib.h>

/* A mutation changes an instruction and returns true, or returns false if it does not apply. */
typedef bool mutation(ir_instruction *in, ir_value *operands);

/* As an opcode, it removes an instruction that has no result. */
#define REMOVED IR_OPCODE_COUNT

enum { NO_SITE = -1, EVERY_SITE = -2 };

typedef struct {
    const char *target;
    anyblasAlgorithm_t algorithm;
    gemm_case problem;
} subject;

/* Sites are the instructions that a mutation applies to, counted over all kernels of a call. */
static struct {
    mutation *mutate;
    int wanted_site, sites;
} surgery;

static bool is_wanted_site(const ir_kernel *kernel, ir_instruction in)
{
    ir_value *operands = host_array(in.operand_count, sizeof *operands);
    memcpy(operands, ir_operands(kernel, &in), (size_t)in.operand_count * sizeof *operands);
    const bool applies = surgery.mutate(&in, operands);
    free(operands);
    return applies && (surgery.sites++ == surgery.wanted_site || surgery.wanted_site == EVERY_SITE);
}

static void operate(ir_kernel *kernel)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < kernel->instruction_count; i++) {
        ir_instruction in = kernel->instructions[i];
        if (is_wanted_site(kernel, in))
            surgery.mutate(&in, kernel->operands + in.first_operand);
        if (in.opcode != REMOVED)
            kernel->instructions[kept++] = in;
    }
    kernel->instruction_count = kept;
}

typedef struct {
    gemm_outcome got;
    gemm_report report;
    int sites;
} verdict;

static verdict run_mutant(const subject *s, mutation *mutate, int site)
{
    const interpreter_options options = {s->target, .max_loop_steps = 1 << 20, .edit = operate};
    surgery.mutate = mutate;
    surgery.wanted_site = site;
    surgery.sites = 0;
    REQUIRE(interpreter_create_handle(&options, &handle));
    REQUIRE(anyblasSetGemmAlgorithm(handle, &s->algorithm));
    verdict v = {.got = run_gemm_case(handle, &s->problem)};
    v.report = describe_gemm(&s->problem, &v.got);
    v.sites = surgery.sites;
    close_handle();
    return v;
}

/* Also shows that the kernel is right until it is mutated. */
static int count_sites(const subject *s, mutation *mutate)
{
    const verdict v = run_mutant(s, mutate, NO_SITE);
    cr_assert(gemm_is_right(&v.got), "%s", v.report.text);
    cr_assert_gt(v.sites, 0, "%s has nothing to mutate", name_of(&s->algorithm).text);
    return v.sites;
}

static void expect_fault(const subject *s, mutation *mutate, int site, const char *text)
{
    const verdict v = run_mutant(s, mutate, site);
    cr_expect(v.got.status == ANYBLAS_STATUS_EXECUTION_FAILED && strstr(v.report.text, text),
              "%s on %s, site %d: expected \"%s\", but %s", name_of(&s->algorithm).text, s->target,
              site, text, v.report.text);
}

static void expect_fault_at_each_site(const subject *s, mutation *mutate, const char *text)
{
    for (int site = count_sites(s, mutate) - 1; site >= 0; site--)
        expect_fault(s, mutate, site, text);
}

static void expect_fault_from_all_sites(const subject *s, mutation *mutate, const char *text)
{
    count_sites(s, mutate);
    expect_fault(s, mutate, EVERY_SITE, text);
}

static anyblasAlgorithm_t first_listed(const char *target, anyblasGemmProblem_t problem,
                                       anyblasKernel_t kernel)
{
    anyblasSelector_t selector = NULL;
    algorithm_list list;
    REQUIRE(anyblasSelectorCreate(&selector, target));
    REQUIRE(list_algorithms(selector, &problem, &list));
    REQUIRE(anyblasSelectorDestroy(selector));
    int i = 0;
    while (i < list.count && list.items[i].kernel != kernel)
        i++;
    cr_assert_lt(i, list.count, "%s lists no kernel of kind %d", target, kernel);
    anyblasAlgorithm_t algorithm = list.items[i];
    free(list.items);
    algorithm.splits = 1;
    algorithm.splitsLastWave = 0;
    return algorithm;
}

/* A whole tile and a ragged one, with enough of k to refill every stage. */
static subject tile_subject(const char *target, anyblasKernel_t kernel, int64_t m, int64_t n)
{
    const anyblasGemmProblem_t listed = {.m = m, .n = n, .k = 4096};
    const anyblasAlgorithm_t a = first_listed(target, listed, kernel);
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

/* Split so finely that the reduction shares its work among threads. */
static subject streaming_and_reduction(const char *target)
{
    subject s = tile_subject(target, ANYBLAS_KERNEL_STREAMING, 4, 4);
    s.algorithm.splits = 70;
    s.problem.k = s.algorithm.splits * s.algorithm.blockK;
    return s;
}

static bool replace_opcode(ir_instruction *in, ir_opcode old, ir_opcode replacement)
{
    if (in->opcode != old)
        return false;
    in->opcode = replacement;
    return true;
}

static bool remove_barrier(ir_instruction *in, ir_value *operands)
{
    (void)operands;
    return replace_opcode(in, IR_BARRIER, REMOVED);
}

Test(interpreter_mutations, removing_any_barrier_is_a_race)
{
    const subject subjects[] = {tiled("sm_75"), tiled("sm_80"), streaming_and_reduction("sm_90a")};
    for (int i = 0; i < COUNT_OF(subjects); i++)
        expect_fault_at_each_site(&subjects[i], remove_barrier, ": race: ");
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
    const int sites = MIN(16, count_sites(&s, shift_fragment));
    for (int site = 0; site < sites; site++) {
        const verdict v = run_mutant(&s, shift_fragment, site);
        cr_expect(v.got.status == ANYBLAS_STATUS_SUCCESS && v.got.error > v.got.error_bound,
                  "site %d: %s", site, v.report.text);
    }
}

static bool drop_read_guard(ir_instruction *in, ir_value *operands)
{
    const bool reads = in->opcode == IR_COPY_ASYNC ||
                       (in->opcode == IR_LOAD && in->type == IR_F32 && operands[1].type == IR_U64);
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
    expect_fault_from_all_sites(&plain, drop_read_guard, "(load f32): out of bounds");
    expect_fault_from_all_sites(&asynchronous, drop_read_guard, "(copy_async f32): out of bounds");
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

Test(interpreter_mutations, a_loop_that_never_ends_runs_away)
{
    const subject s = tiled("sm_75");
    count_sites(&s, never_break);
    expect_fault(&s, never_break, 0, "(loop): runaway loop");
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
