/* What a process waits for its first SGEMM, once it has a CUDA context and operands. */
#ifndef BENCH_COMMANDS_FIRST_CALL_H
#define BENCH_COMMANDS_FIRST_CALL_H

#include "bench/commands/request.h"

/* Times, checks and reports it. Nothing may have used either library before. */
bool run_first_call(const shape *s, side who, const request *asked);

#endif
