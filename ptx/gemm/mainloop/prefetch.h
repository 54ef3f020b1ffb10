/* The mainloop of GLSL kernels, whose compilers do their own scheduling and have no asynchronous
 * copies. The next step is loaded into registers while this one is multiplied, and then stored.
 * Shared memory holds that one step: a second would save a barrier, but leave room for half the
 * blocks. */
#ifndef PTX_GEMM_MAINLOOP_PREFETCH_H
#define PTX_GEMM_MAINLOOP_PREFETCH_H

#include "ptx/gemm/mainloop/atom.h"
#include "ptx/gemm/scheduler/scheduler.h"

/* Loop trips by one thread in one step. */
int count_step_trips(const kernel_spec *spec, const ir_limits *limits);

/* Adds the block's range of k to `sums`, and leaves shared memory free. */
void multiply_prefetched(ir_builder *b, const kernel_spec *spec, const pipeline_atom *atom,
                         const thread_place *place, const block_work *work,
                         const accumulators *sums);

#endif
