/* The checks for a device, the most important first. The same device always gets the same list. */
#ifndef CLI_SELFTEST_CHECKLIST_H
#define CLI_SELFTEST_CHECKLIST_H

#include "cli/selftest/check.h"

enum { GROUP_COUNT = 5 };
extern const char *const group_names[GROUP_COUNT];

typedef struct {
    check *at;
    int count;
    char lacks[GEMM_TYPE_COUNT][FAILURE_CAPACITY]; /* why a type is skipped; empty if it is not */
} checklist;

/* The caller frees `at`, even on failure. */
bool make_checklist(anyblasHandle_t handle, checklist *list);

/* "tiled", "warpgroup-bf16x6" and so on. */
label kind_label(const anyblasAlgorithm_t *algorithm);

#endif
