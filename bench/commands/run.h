/* Measures a list of shapes and reports on them. */
#ifndef BENCH_COMMANDS_RUN_H
#define BENCH_COMMANDS_RUN_H

#include "bench/commands/request.h"

/* Whether every result was right, and every report written. */
bool run_shapes(const request *asked);

#endif
