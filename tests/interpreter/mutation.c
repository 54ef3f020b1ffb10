#include "tests/interpreter/mutation.h"

#include "tests/interpreter/interpreter.h"
#include "tests/support/kernels/listed.h"
#include "tests/support/kernels/sweep.h"

#include <stdlib.h>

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

verdict run_mutant(const subject *s, mutation *mutate, int site)
{
    const interpreter_options options = {s->target, .compute_units = 2, .max_loop_steps = 1 << 20,
                                         .edit = operate};
    surgery.mutate = mutate;
    surgery.wanted_site = site;
    surgery.sites = 0;
    REQUIRE(interpreter_create_handle(&options, &handle));
    REQUIRE(anyblasSetGemmAlgorithm(handle, &s->algorithm));
    verdict v = {.got = run_uncut_case(handle, &s->problem)};
    v.report = describe_gemm(&s->problem, &v.got);
    v.sites = surgery.sites;
    close_handle();
    return v;
}

int count_sites(const subject *s, mutation *mutate)
{
    const verdict v = run_mutant(s, mutate, NO_SITE);
    cr_assert(gemm_is_right(&v.got), "%s", v.report.text);
    cr_assert_gt(v.sites, 0, "%s has nothing to mutate", name_of(&s->algorithm).text);
    return v.sites;
}

void expect_fault(const subject *s, mutation *mutate, int site, const char *text)
{
    const verdict v = run_mutant(s, mutate, site);
    cr_expect(v.got.status == ANYBLAS_STATUS_EXECUTION_FAILED && strstr(v.report.text, text),
              "%s on %s, site %d: expected \"%s\", but %s", name_of(&s->algorithm).text, s->target,
              site, text, v.report.text);
}

void expect_fault_at_each_site(const subject *s, mutation *mutate, const char *text)
{
    for (int site = count_sites(s, mutate) - 1; site >= 0; site--)
        expect_fault(s, mutate, site, text);
}

void expect_fault_from_all_sites(const subject *s, mutation *mutate, const char *text)
{
    count_sites(s, mutate);
    expect_fault(s, mutate, EVERY_SITE, text);
}

void expect_wrong_results(const subject *s, mutation *mutate, int first_sites)
{
    const int sites = count_sites(s, mutate);
    for (int site = MIN(first_sites, sites) - 1; site >= 0; site--) {
        const verdict v = run_mutant(s, mutate, site);
        cr_expect(v.got.status == ANYBLAS_STATUS_SUCCESS && v.got.error > v.got.error_bound,
                  "%s on %s, site %d: %s", name_of(&s->algorithm).text, s->target, site,
                  v.report.text);
    }
}

static bool is_like(const anyblasAlgorithm_t *a, const anyblasAlgorithm_t *wanted)
{
    return a->kernel == wanted->kernel && a->cluster == wanted->cluster && !a->repacks &&
           a->blockM >= wanted->blockM && a->blockN >= wanted->blockN;
}

anyblasAlgorithm_t first_listed(const char *target, anyblasGemmProblem_t problem,
                                anyblasAlgorithm_t like)
{
    anyblasAlgorithm_t algorithm = like;
    cr_assert(find_listed(target, &problem, is_like, &algorithm),
              "%s lists no such kernel of kind %d", target, like.kernel);
    algorithm.splits = 1;
    algorithm.splitsLastWave = 0;
    return algorithm;
}
