/* A stand-in's handle and its settings. */
#include "blas/compat/handles.h"
#include "tests/compat/libraries.h"

#include <stdlib.h>

COMPAT_SUITE(settings);

static anyblasMath_t native_math_after(void *held, int mode)
{
    typedef compat_handle *finder(const void *);
    finder *find = (finder *)(compat_function *)function_of(&ours, "compat_find_handle");
    int told = -1;
    anyblasMath_t native = 0;
    REQUIRE(CALL(&ours, cublasSetMathMode, held, mode));
    REQUIRE(CALL(&ours, cublasGetMathMode, held, &told));
    cr_expect_eq(told, mode);
    REQUIRE(anyblasGetMathMode(find(held)->native, &native));
    return native;
}

static void *handle_with(const char *variable, const char *value)
{
    void *held = NULL;
    setenv(variable, value, 1);
    REQUIRE(CALL(&ours, cublasCreate_v2, &held));
    unsetenv(variable);
    return held;
}

Test(settings, math_modes_become_ours)
{
    cr_expect_eq(native_math_after(ours.handle, 3 | 16), ANYBLAS_TF32_TENSOR_OP_MATH);
    cr_expect_eq(native_math_after(ours.handle, 2), ANYBLAS_PEDANTIC_MATH);
    cr_expect_eq(native_math_after(ours.handle, 4), ANYBLAS_DEFAULT_MATH);
    cr_expect_eq(CALL(&ours, cublasSetMathMode, ours.handle, 64), ANYBLAS_STATUS_INVALID_VALUE);
}

Test(settings, the_default_mode_is_that_of_the_environment)
{
    void *fast = handle_with("ANYBLAS_MATH", "fast");
    cr_expect_eq(native_math_after(fast, 2), ANYBLAS_PEDANTIC_MATH);
    cr_expect_eq(native_math_after(fast, 16), ANYBLAS_FAST_MATH);
    void *invariant = handle_with("ANYBLAS_MATH", "invariant");
    cr_expect_eq(native_math_after(invariant, 3),
                 ANYBLAS_TF32_TENSOR_OP_MATH | ANYBLAS_MATH_BATCH_INVARIANT);
    cr_expect_eq(native_math_after(handle_with("NVIDIA_TF32_OVERRIDE", "0"), 3),
                 ANYBLAS_DEFAULT_MATH);
}

Test(settings, getters_give_what_was_set)
{
    static const char *const pairs[][2] = {
        {"cublasSetPointerMode_v2", "cublasGetPointerMode_v2"},
        {"cublasSetAtomicsMode", "cublasGetAtomicsMode"},
        {"cublasSetSmCountTarget", "cublasGetSmCountTarget"},
        {"cublasSetEmulationStrategy", "cublasGetEmulationStrategy"}};
    for (int i = 0; i < COUNT_OF(pairs); i++) {
        any_routine *set = function_of(&ours, pairs[i][0]), *get = function_of(&ours, pairs[i][1]);
        int value = -1;
        REQUIRE(get(ours.handle, &value));
        cr_expect_eq(value, 0, "%s", pairs[i][1]);
        REQUIRE(set(ours.handle, 1));
        cr_expect_eq(set(ours.handle, -1), ANYBLAS_STATUS_INVALID_VALUE);
        REQUIRE(get(ours.handle, &value));
        cr_expect_eq(value, 1, "%s", pairs[i][1]);
        cr_expect_eq(get(ours.handle, NULL), ANYBLAS_STATUS_INVALID_VALUE);
        cr_expect_eq(get(NULL, &value), ANYBLAS_STATUS_NOT_INITIALIZED);
    }
}

Test(settings, many_handles_come_and_go)
{
    enum { HANDLES = 700 };
    static void *held[HANDLES];
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < HANDLES; i++) {
            REQUIRE(CALL(&ours, cublasCreate_v2, &held[i]));
            REQUIRE(CALL(&ours, cublasSetSmCountTarget, held[i], i));
        }
        int wrong = 0;
        for (int i = 0, value = -1; i < HANDLES; i++) {
            REQUIRE(CALL(&ours, cublasGetSmCountTarget, held[i], &value));
            wrong += value != i;
            REQUIRE(CALL(&ours, cublasDestroy_v2, held[i]));
        }
        cr_expect_eq(wrong, 0);
    }
}
