/* Runs a GEMM on the interpreter with one of its kernel's instructions changed. */
#ifndef TESTS_INTERPRETER_MUTATION_H
#define TESTS_INTERPRETER_MUTATION_H

#include "ptx/ir/builder.h"
#include "tests/support/fixture.h"
#include "tests/support/kernels/catalogue.h"

/* A mutation changes an instruction and returns true, or returns false if it does not apply. */
typedef bool mutation(ir_instruction *in, ir_value *operands);

/* As an opcode, it removes an instruction that has no result. */
#define REMOVED IR_OPCODE_COUNT

/* Sites are the instructions that a mutation applies to, counted over all kernels of a call. */
enum { NO_SITE = -1, EVERY_SITE = -2 };

typedef struct {
    const char *target;
    anyblasAlgorithm_t algorithm;
    gemm_case problem;
} subject;

typedef struct {
    gemm_outcome got;
    gemm_report report;
    int sites;
} verdict;

/* The best, unsplit, that has the kernel and cluster of `like`, and a block at least as large. */
anyblasAlgorithm_t first_listed(const char *target, anyblasGemmProblem_t problem,
                                anyblasAlgorithm_t like);

verdict run_mutant(const subject *s, mutation *mutate, int site);

/* Also shows that the kernel is right until it is mutated. */
int count_sites(const subject *s, mutation *mutate);

void expect_fault(const subject *s, mutation *mutate, int site, const char *text);
void expect_fault_at_each_site(const subject *s, mutation *mutate, const char *text);
void expect_fault_from_all_sites(const subject *s, mutation *mutate, const char *text);
void expect_wrong_results(const subject *s, mutation *mutate, int first_sites);

static inline bool replace_opcode(ir_instruction *in, ir_opcode old, ir_opcode replacement)
{
    if (in->opcode != old)
        return false;
    in->opcode = replacement;
    return true;
}

#endif
