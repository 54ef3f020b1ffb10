/* The host memory of a running cluster. */
#ifndef TESTS_INTERPRETER_CLUSTER_H
#define TESTS_INTERPRETER_CLUSTER_H

#include "tests/interpreter/state.h"

/* Gives a cluster whose first four fields are set everything else, and takes it away. */
void cluster_open(cluster *c);
void cluster_close(cluster *c);

#endif
