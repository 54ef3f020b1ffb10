/* The arguments that explain and emit share: a problem, and a selector to ask about it. */
#ifndef CLI_QUERY_H
#define CLI_QUERY_H

#include "shape.h"

typedef struct {
    anyblasSelector_t selector; /* for the caller to destroy */
    const gemm_type *type;
    anyblasGemmProblem_t problem;
} query;

query parse_query(words arguments);

#endif
