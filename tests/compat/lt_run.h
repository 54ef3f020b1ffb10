/* A scene as cuBLASLt's objects, and the calls that take them. */
#ifndef TESTS_COMPAT_LT_RUN_H
#define TESTS_COMPAT_LT_RUN_H

#include "tests/compat/lt_scene.h"

typedef struct {
    const library *from;
    const lt_scene *scene;
    void *operation, *layout[4], *preference;
} lt_run;

/* The operation has all but its pointers, which a program need not have when it asks. */
lt_run describe_scene(const library *from, const lt_scene *s);
void give_pointers(const lt_run *run);
void release_run(const lt_run *run);

/* An answer with no algorithm is NOT_SUPPORTED. */
anyblasStatus_t ask_heuristic(const lt_run *run, heuristic_result *best);

/* The algorithm may be NULL. */
anyblasStatus_t run_matmul(const lt_run *run, const void *algorithm);

#endif
