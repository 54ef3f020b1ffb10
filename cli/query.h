/* The arguments that explain and emit share: a problem, a selector and an algorithm. */
#ifndef CLI_QUERY_H
#define CLI_QUERY_H

#include "cli/support/shape.h"

typedef struct {
    anyblasSelector_t selector; /* for the caller to destroy */
    shape shape;
    anyblasGemmProblem_t problem;
    anyblasAlgorithm_t algorithm; /* that of --algorithm, else the selector's choice */
    bool is_custom;
} query;

/* `as_json` is NULL for a command that has no --json. */
query parse_query(words arguments, bool *as_json);

#endif
