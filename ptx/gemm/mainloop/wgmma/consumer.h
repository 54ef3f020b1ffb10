/* A warpgroup that multiplies from the pipeline of stages, and stores its share of each tile. The
 * M side is the instruction's A. */
#ifndef PTX_GEMM_MAINLOOP_WGMMA_CONSUMER_H
#define PTX_GEMM_MAINLOOP_WGMMA_CONSUMER_H

#include "ptx/gemm/epilogue/staging.h"
#include "ptx/gemm/mainloop/wgmma/smem.h"

typedef struct {
    const kernel_spec *spec;
    const wgmma_smem *smem;
    ir_value part; /* of the block's M side */
    staging_team team;
    thread_place place;
    pipeline_state stage;
    pipeline_state source; /* its own slot, if it fetches its own source */
    accumulators sums;
    ir_value bias[MAX_THREAD_VALUES / 2]; /* for each of its rows, if it loads them early */
} consumer;

consumer open_consumer(ir_builder *b, const kernel_spec *spec, const wgmma_smem *smem,
                       ir_value warpgroup);

/* Where the group's rows of a side start in the current stage. */
ir_value consumer_tile(ir_builder *b, const consumer *c, int side);

/* A wgmma descriptor. */
ir_value describe_tile(ir_builder *b, const kernel_spec *spec, ir_value address, int run_bytes);

typedef struct {
    ir_type type;
    int variant;
    ir_value descriptors[2]; /* of A and B */
    const ir_value *cores;   /* with IR_A_IN_REGISTERS, A's four */
    bool overwrites;
} wgmma_operands;

void start_wgmma(ir_builder *b, const kernel_spec *spec, const wgmma_operands *multiply,
                 const accumulators *sums);

int arrivals_to_release_stage(const kernel_spec *spec);

/* To each neighbour. */
void release_stage(ir_builder *b, const kernel_spec *spec, ir_value guard, ir_value empty);

/* Releases the current one, and moves on. */
void leave_stage(ir_builder *b, const consumer *c);

#endif
