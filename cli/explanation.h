/* What explain has to say about a problem, and its two ways of saying it. */
#ifndef CLI_EXPLANATION_H
#define CLI_EXPLANATION_H

#include "cli/query.h"

typedef struct {
    const query *query;
    const char *family, *reason, *target;
    label arithmetic; /* of the query's algorithm */
    anyblasAlgorithm_t *ranked;
    int count;
} explanation;

void print_explanation(const explanation *e);
void print_explanation_as_json(const explanation *e);

#endif
