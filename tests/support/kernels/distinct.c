#include "tests/support/kernels/distinct.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/numeric.h"
#include "blas/selector/problem_shape.h"
#include "dispatch/plan/planner.h"
#include "ptx/kinds.h"
#include "tests/support/memory.h"
#include "tests/support/random.h"

#include <stdlib.h>
#include <unistd.h>

enum { SHARDS_PER_CORE = 8 };

bool hash_set_add(hash_set *set, uint64_t hash)
{
    for (size_t at = 0; at < set->hashes.size; at += sizeof hash)
        if (memcmp(set->hashes.data + at, &hash, sizeof hash) == 0)
            return false;
    buffer_append(&set->hashes, (const char *)&hash, sizeof hash);
    return true;
}

uint64_t hash_more(uint64_t hash, const void *bytes, size_t count)
{
    const uint64_t both[] = {hash, hash_bytes(bytes, count)};
    return hash_bytes(both, sizeof both);
}

static bool acts_on_subgroup(const ir_instruction *in)
{
    return in->opcode == IR_SHUFFLE_XOR ||
           ir_opcode_rules[in->opcode].feature &
               (IR_MATRIX | IR_MATRIX_WIDE | IR_HOPPER | IR_COOPERATIVE);
}

uint64_t hash_kernel(const ir_kernel *kernel, int lanes)
{
    const ir_signature *s = &kernel->signature;
    const int launch[] = {s->threads,        s->spends_registers, s->shared_bytes,
                          s->argument_bytes, s->cluster_blocks,   (int)s->matrix.element,
                          s->matrix.m,       s->matrix.n,         s->matrix.k};
    uint64_t hash = hash_bytes(launch, sizeof launch);
    for (uint32_t i = 0; i < kernel->instruction_count; i++) {
        const ir_instruction *in = &kernel->instructions[i];
        hash = hash_more(hash, in, sizeof *in);
        hash =
            hash_more(hash, ir_operands(kernel, in), (size_t)in->operand_count * sizeof(ir_value));
        if (acts_on_subgroup(in))
            hash = hash_more(hash, &lanes, sizeof lanes);
    }
    return hash;
}

anyblasStatus_t hash_variant(const device_caps *caps, int lanes, const kernel_variant *variant,
                             uint64_t *hash)
{
    gemm_shape shape;
    gemm_plan plan;
    ir_kernel kernel;
    TRY(shape_of_problem(__func__, &variant->problem, caps, INT64_MAX, &shape));
    TRY(plan_gemm(&shape, caps, &variant->algorithm, &plan));
    TRY(kernel_generate(&plan.kernel, &caps->limits, &kernel));
    *hash = hash_kernel(&kernel, lanes);
    ir_kernel_free(&kernel);
    if (plan.kernel.kind == KERNEL_PACKED) {
        const kernel_name name = name_of_variant(variant);
        *hash = hash_more(*hash, name.text, strlen(name.text));
    }
    return ANYBLAS_STATUS_SUCCESS;
}

/* Of those with the same kernel, the lowest draw is kept. */
typedef struct {
    uint64_t kernel, draw;
} candidate;

static bool is_beaten(const candidate *all, int count, int which)
{
    for (int i = 0; i < count; i++)
        if (all[i].kernel == all[which].kernel && all[i].draw < all[which].draw)
            return true;
    return false;
}

anyblasStatus_t keep_distinct(const device_caps *caps, variant_list *list)
{
    const int count = list->count;
    candidate *candidates = host_array(count, sizeof *candidates);
    anyblasStatus_t status = ANYBLAS_STATUS_SUCCESS;
    for (int i = 0; i < count && status == ANYBLAS_STATUS_SUCCESS; i++) {
        const kernel_name name = name_of_variant(&list->items[i]);
        candidates[i].draw = hash_more(test_seed(), name.text, strlen(name.text));
        status = hash_variant(caps, WARP, &list->items[i], &candidates[i].kernel);
    }
    list->count = 0;
    for (int i = 0; i < count; i++)
        if (!is_beaten(candidates, count, i))
            list->items[list->count++] = list->items[i];
    free(candidates);
    return status;
}

static anyblasStatus_t read_part_of_run(shard *part)
{
    const char *text = getenv("ANYBLAS_TEST_PART");
    char *end = NULL;
    const long number = strtol(text ? text : "1/1", &end, 10);
    const long count = *end == '/' ? strtol(end + 1, &end, 10) : 0;
    if (*end || number < 1 || number > count || count > INT32_MAX)
        return FAIL(ANYBLAS_STATUS_INVALID_VALUE, "ANYBLAS_TEST_PART must be like 1/4 or 4/4");
    *part = (shard){(int)number - 1, (int)count};
    return ANYBLAS_STATUS_SUCCESS;
}

/* Variants that may share a kernel stay together, so that no shard need generate another's. Were
 * two of them parted, their kernel would only be checked twice. */
static bool is_dealt_to(const kernel_variant *variant, shard of_run, shard part)
{
    const anyblasAlgorithm_t *a = &variant->algorithm;
    const int family[] = {(int)variant->type, a->blockM, a->blockN, a->blockK, (int)a->threads};
    const int64_t turn = (int64_t)(hash_bytes(family, sizeof family) >> 1);
    return turn % of_run.count == of_run.index && turn / of_run.count % part.count == part.index;
}

anyblasStatus_t sample_shard(anyblasSelector_t selector, const device_caps *caps, int first_row,
                             int rows, shard part, variant_list *sample)
{
    const bool in_full = testing_in_full();
    shard of_run = {0, 1};
    if (in_full)
        TRY(read_part_of_run(&of_run));
    TRY(sample_variants(selector, first_row, rows, sample));
    const int count = sample->count;
    if (count == 0)
        return FAIL(ANYBLAS_STATUS_INTERNAL_ERROR, "%s lists no kernels", caps->target);
    sample->count = 0;
    for (int i = 0; i < count; i++)
        if (in_full ? is_dealt_to(&sample->items[i], of_run, part) : i % part.count == part.index)
            sample->items[sample->count++] = sample->items[i];
    return in_full ? keep_distinct(caps, sample) : ANYBLAS_STATUS_SUCCESS;
}

int count_kernel_shards(int usual)
{
    const int cores = (int)sysconf(_SC_NPROCESSORS_ONLN);
    return testing_in_full() ? MAX(usual, SHARDS_PER_CORE * cores) : usual;
}
