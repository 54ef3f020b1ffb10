/* One check of the self-test, and what became of it. */
#ifndef CLI_SELFTEST_CHECK_H
#define CLI_SELFTEST_CHECK_H

#include "cli/selftest/storage.h"
#include "cli/support/failure.h"

typedef enum {
    CHECK_TRANSFERS,
    CHECK_CHOICE, /* a GEMM, with the algorithm that the library chooses */
    CHECK_PINNED,
} check_kind;

typedef enum { NOT_REACHED, PASSED, FAILED } check_result;

typedef struct {
    check_kind kind;
    bool is_extra;
    shape shape; /* its group is a column of the report */
    layout layout;
    anyblasMath_t math;
    anyblasAlgorithm_t algorithm;

    check_result result;
    char message[FAILURE_CAPACITY]; /* why it failed */
} check;

/* Each returns whether the device got it right. If not, the last failure says what was wrong. */
bool check_transfers(anyblasHandle_t handle);
bool check_gemm(anyblasHandle_t handle, const check *c);

#endif
