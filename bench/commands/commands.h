/* The commands of anyblas-bench. Each returns the exit status. */
#ifndef BENCH_COMMANDS_COMMANDS_H
#define BENCH_COMMANDS_COMMANDS_H

#include "cli/support/command_line.h"

int gemm_command(words arguments);
int heuristics_command(words arguments);
int routines_command(words arguments);
int kernels_command(words arguments);
int dispatch_command(words arguments);

#endif
