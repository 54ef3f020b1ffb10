#include "ptx/gemm/mainloop/runs.h"

#include "ptx/gemm/inputs.h"

void open_runs(ir_builder *b, const kernel_spec *spec, const accumulators *sums, run_sums *runs)
{
    if (!spec->sums_runs)
        return;
    *runs = (run_sums){sums, *sums, ir_variable(b, ARGUMENT(b, IR_U32, run_k))};
    for (int i = 0; i < count_sums(sums); i++)
        runs->earlier.sum[i] = ir_variable(b, ir_number(sums->sum[i].type, 0));
}

void end_run_if_due(ir_builder *b, const kernel_spec *spec, const run_sums *runs, ir_value k)
{
    if (!spec->sums_runs)
        return;
    ir_if(b, ir_eq(b, ir_add(b, k, ir_u32(spec->block_k)), runs->end));
    ir_increase(b, runs->end, ARGUMENT(b, IR_U32, run_k));
    for (int i = 0; i < count_sums(runs->sums); i++) {
        ir_increase(b, runs->earlier.sum[i], runs->sums->sum[i]);
        ir_assign(b, runs->sums->sum[i], ir_number(runs->sums->sum[i].type, 0));
    }
    ir_end_if(b);
}

void close_runs(ir_builder *b, const kernel_spec *spec, const run_sums *runs)
{
    for (int i = 0; spec->sums_runs && i < count_sums(runs->sums); i++)
        ir_increase(b, runs->sums->sum[i], runs->earlier.sum[i]);
}
