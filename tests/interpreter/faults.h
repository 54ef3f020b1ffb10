/* Says what went wrong, and where. */
#ifndef TESTS_INTERPRETER_FAULTS_H
#define TESTS_INTERPRETER_FAULTS_H

#include "tests/interpreter/state.h"

/* Sets the message that the launch fails with. The arguments may include the old message. */
__attribute__((cold, format(printf, 4, 5))) step_outcome
report_fault(const subgroup *g, int lane, const char *kind, const char *format, ...);

typedef struct {
    char text[96];
} description;

/* Who it was, as `g` would put it. */
description describe_agent(const subgroup *g, const action *e);

/* For instructions that need every lane. Reports the first that is absent. */
bool require_all_lanes(const subgroup *g, const char *kind);
/* The same for those that also need exactly 32. */
bool require_whole_warp(const subgroup *g);
/* Gives the value that every lane must have for the operand. */
bool require_uniform(const subgroup *g, const step *s, int operand, uint64_t *value);

/* Reports where each subgroup is, when `stuck` and all the others that are left are blocked. */
void report_deadlock(const subgroup *stuck);

#endif
