/* Our stand-ins and NVIDIA's libraries, side by side in one process and called by name. Ours take
 * the anyblas functions from this program, so they share the fixture's device. */
#ifndef TESTS_COMPAT_LIBRARIES_H
#define TESTS_COMPAT_LIBRARIES_H

#include "tests/support/fixture.h"
#include "tests/support/routines/contract.h"

typedef struct {
    void *blas, *lt; /* NULL if it is not there */
    void *handle;    /* NULL if it cannot run on the device */
    const char *name;
} library;

extern library ours, nvidias;

/* Opens the fixture's handle too. Ours forward nothing. */
void open_libraries(void);
void close_libraries(void);

#define COMPAT_SUITE(name) TestSuite(name, .init = open_libraries, .fini = close_libraries)

/* Two tests with one body, which gets `const library *from`. Each has a process of its own. */
#define ON_BOTH(suite, name)                         \
    static void suite##_##name(const library *from); \
    Test(suite, name)                                \
    {                                                \
        suite##_##name(&ours);                       \
    }                                                \
    Test(suite, name##_on_cublas)                    \
    {                                                \
        require_nvidias_handle();                    \
        suite##_##name(&nvidias);                    \
    }                                                \
    static void suite##_##name(const library *from)

/* Ends the test if there is none. */
any_routine *function_of(const library *from, const char *name);

#define CALL(from, name, ...) function_of(from, #name)(__VA_ARGS__)

/* For a function whose first argument, if it has any, is no pointer. */
#define CALL_WITH_INT(from, name, ...) \
    ((anyblasStatus_t(*)(int, ...))(void (*)(void))function_of(from, #name))(__VA_ARGS__)

/* Ends the test, as skipped, unless NVIDIA's library can run. */
void require_nvidias_handle(void);

/* A copy, which lasts as long as the test. */
void *on_device(const void *values, size_t bytes);

/* Calls the counterpart of one of our routines. */
anyblasStatus_t call_routine(const library *from, const routine_case *c, bool is_wide,
                             const call_arguments *a);

/* Calls one of cuBLAS's GEMMs, as call_entry_point does one of ours. */
anyblasStatus_t call_gemm(const library *from, gemm_routine form, char letter, bool is_wide,
                          const anyblasGemmDescriptor_t *x);

#endif
