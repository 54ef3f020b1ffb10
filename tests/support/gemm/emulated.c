#include "tests/support/gemm/emulated.h"

#include "dispatch/plan/plan.h"

#include "tests/interpreter/interpreter.h"
#include "tests/support/random.h"

#include <stdlib.h>

enum { DEVICE_LAYOUTS = 2 };

void open_place(int place)
{
    static const interpreter_options interpreted[] = {
        [INTERPRETED_SM_90A] = {"sm_90a", .compute_units = 2, .truncation = {16, 25}},
        [INTERPRETED_SM_80] = {"sm_80", .compute_units = 2, .truncation = {8, 24}},
    };
    if (place == REAL_DEVICE) {
        open_handle();
        return;
    }
    do_without_disk_cache();
    REQUIRE(interpreter_create_handle(&interpreted[place], &handle));
}

static anyblasOperation_t maybe_conjugated(anyblasOperation_t op, case_type type,
                                           random_source *source)
{
    const bool conjugates = random_between(source, 0, 1) && type == CASE_C32;
    return op == ANYBLAS_OP_T && conjugates ? ANYBLAS_OP_C : op;
}

static arrangement arranged(bool is_unaligned)
{
    return is_unaligned ? (arrangement){.offset = 1, .padding = 1} : (arrangement){.aligned = true};
}

static emulated_kernel in_some_layout(const catalogue_entry *entry, random_source *source)
{
    const kernel_variant *listed = NULL;
    do
        listed = &entry->in_layout[random_between(source, 0, LAYOUTS - 1)];
    while (listed->problem.m == 0);
    emulated_kernel kernel = {listed->algorithm, {entry->type, .alpha = 1}, 0, false};
    kernel.algorithm.splits = random_between(source, 1, 2);
    kernel.algorithm.splitsLastWave = 0;
    kernel.call.fast = is_fast(&kernel);
    kernel.call.transa = maybe_conjugated(listed->problem.transa, entry->type, source);
    kernel.call.transb = maybe_conjugated(listed->problem.transb, entry->type, source);
    kernel.call.a = arranged(listed->problem.alignmentA);
    kernel.call.b = arranged(listed->problem.alignmentB);
    kernel.call.c = arranged(random_between(source, 0, 1));
    return kernel;
}

/* sm_90a's other kernels are sm_80's. */
static bool belongs(const catalogue_entry *entry, int place)
{
    return entry->tiles.emulation &&
           (place != INTERPRETED_SM_90A || entry->tiles.kernel == ANYBLAS_KERNEL_WARPGROUP);
}

static catalogue catalogue_of_handle(void)
{
    anyblasSelector_t selector = NULL;
    catalogue found;
    REQUIRE(anyblasSelectorCreateFromHandle(&selector, handle));
    REQUIRE(find_catalogue(selector, &found));
    REQUIRE(anyblasSelectorDestroy(selector));
    return found;
}

void check_emulated_kernels(int place, emulation_check *check)
{
    open_place(place);
    const catalogue found = catalogue_of_handle();
    random_source source = random_start((uint64_t)place);
    int counts[ANYBLAS_EMULATION_F16X3 + 1] = {0};
    for (int round = 0; round < (place == REAL_DEVICE ? DEVICE_LAYOUTS : 1); round++) {
        for (int i = 0; i < found.count; i++) {
            if (!belongs(&found.entries[i], place))
                continue;
            emulated_kernel kernel = in_some_layout(&found.entries[i], &source);
            kernel.number = counts[kernel.algorithm.emulation]++;
            kernel.is_interpreted = place != REAL_DEVICE;
            check(&kernel);
        }
    }
    free(found.entries);
    close_handle();
    if (place == REAL_DEVICE && counts[ANYBLAS_EMULATION_BF16X6] == 0)
        cr_skip_test("the device lists no emulated algorithms");
    cr_expect_gt(counts[ANYBLAS_EMULATION_BF16X6], 0);
    cr_expect(place != INTERPRETED_SM_90A || counts[ANYBLAS_EMULATION_F16X3] > 0);
}

bool has_turn(const emulated_kernel *kernel, int case_number, int period)
{
    const uint64_t turn = test_seed() + (uint64_t)(kernel->number + case_number);
    return !kernel->is_interpreted || testing_in_full() || turn % (uint64_t)period == 0;
}

gemm_case sized_call(const emulated_kernel *kernel, int64_t m, int64_t n, int64_t k)
{
    gemm_case call = kernel->call;
    call.m = m;
    call.n = n;
    call.k = k;
    return call;
}

/* Whole vectors, so that an aligned operand stays so. */
gemm_case usual_call(const emulated_kernel *kernel)
{
    const anyblasAlgorithm_t *a = &kernel->algorithm;
    if (kernel->is_interpreted)
        return sized_call(kernel, a->blockM - 4, a->blockN - 4,
                          MAX(3 * a->blockK, MIN_EMULATED_K + 16) - 4);
    return sized_call(kernel, 2 * a->blockM - 4, a->blockN + 12, (a->stages + 2) * a->blockK - 4);
}

void pin_kernel(const emulated_kernel *kernel, int64_t k)
{
    anyblasAlgorithm_t algorithm = kernel->algorithm;
    algorithm.splits = (int32_t)MIN(algorithm.splits, CEIL_DIV(k, algorithm.blockK));
    REQUIRE(anyblasSetGemmAlgorithm(handle, &algorithm));
}
