/* The multistage mainloop. It runs two pipelines: later steps along k are copied to shared memory
 * while this one is multiplied, and the next fragments are read while these are. One barrier a step
 * serves both. An atom says how to read and multiply: with FMAs, or on tensor cores. */
#ifndef PTX_GEMM_MAINLOOP_MULTISTAGE_H
#define PTX_GEMM_MAINLOOP_MULTISTAGE_H

#include "ptx/gemm/mainloop/atom.h"

/* A `first_address` for threads that read from their own first row, and their slice's first k. */
ir_value slice_address(ir_builder *b, const kernel_spec *spec, const shared_tile *tile, int side,
                       const thread_place *place, ir_value start);

/* These two also serve the mainloop of prefetch.h. */
const char *check_stages(const kernel_spec *spec, const pipeline_atom *atom,
                         const ir_limits *limits);

kernel_footprint measure_pipeline(const kernel_spec *spec, const pipeline_atom *atom,
                                  const ir_limits *limits, int atom_registers);

/* The whole kernel. Each step's copies start in `copy_parts` bursts. */
void generate_pipeline(ir_builder *b, const kernel_spec *spec, const pipeline_atom *atom,
                       const thread_place *place, int copy_parts);

#endif
