/* The kernels that emulate f32 on tensor cores, and the places where tests run them. */
#ifndef TESTS_SUPPORT_GEMM_EMULATED_H
#define TESTS_SUPPORT_GEMM_EMULATED_H

#include "tests/support/fixture.h"
#include "tests/support/kernels/catalogue.h"

/* A configuration in a seeded layout, with or without a split of k. */
typedef struct {
    anyblasAlgorithm_t algorithm;
    gemm_case call; /* C = op(A) op(B), with no sizes */
    int number;     /* among its place's kernels of the same emulation */
    bool is_interpreted;
} emulated_kernel;

typedef void emulation_check(const emulated_kernel *kernel);

enum { INTERPRETED_SM_90A, INTERPRETED_SM_80, REAL_DEVICE, EMULATION_PLACES };

/* Opens the fixture's handle. The interpreter truncates sums as the target's GPU does. */
void open_place(int place);

/* Skips the test if the place emulates nothing. */
void check_emulated_kernels(int place, emulation_check *check);

/* Defines a test for each place. Its body runs for each `kernel`. */
#define EMULATION_TEST(suite, name)                \
    static emulation_check name;                   \
    SHARDED_TEST(suite, name, EMULATION_PLACES)    \
    {                                              \
        check_emulated_kernels(part->index, name); \
    }                                              \
    static void name(const emulated_kernel *kernel)

/* A device runs every case. Interpreted kernels take turns, each running one case in `period`. */
bool has_turn(const emulated_kernel *kernel, int case_number, int period);

static inline bool is_fast(const emulated_kernel *kernel)
{
    return kernel->algorithm.emulation == ANYBLAS_EMULATION_F16X3;
}

gemm_case sized_call(const emulated_kernel *kernel, int64_t m, int64_t n, int64_t k);

/* Ragged. On a device it has several tiles, and more steps than stages. */
gemm_case usual_call(const emulated_kernel *kernel);

/* Makes the handle run the kernel, with no more splits than `k` has steps. */
void pin_kernel(const emulated_kernel *kernel, int64_t k);

#endif
