/* A sum's error grows with its length, and a formula or a group needs the whole of it in one
 * launch. So a thread may set its sums aside after each run of k, and start again from zero. */
#ifndef PTX_GEMM_MAINLOOP_RUNS_H
#define PTX_GEMM_MAINLOOP_RUNS_H

#include "ptx/gemm/mainloop/atom.h"

typedef struct {
    const accumulators *sums;
    accumulators earlier;
    ir_value end; /* of this run */
} run_sums;

/* These do nothing unless the spec sums runs. `k` is where the step that has just ended began. */
void open_runs(ir_builder *b, const kernel_spec *spec, const accumulators *sums, run_sums *runs);
void end_run_if_due(ir_builder *b, const kernel_spec *spec, const run_sums *runs, ir_value k);
void close_runs(ir_builder *b, const kernel_spec *spec, const run_sums *runs);

/* What they add to a thread that has so many sums. */
static inline int count_run_registers(const kernel_spec *spec, int sums)
{
    return spec->sums_runs ? sums * sum_registers(spec->input) : 0;
}

#endif
