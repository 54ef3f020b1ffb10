/* Which rows, columns and values of k each thread of a block works on. */
#ifndef PTX_GEMM_MAINLOOP_LAYOUT_H
#define PTX_GEMM_MAINLOOP_LAYOUT_H

#include "ptx/ir/builder.h"
#include "ptx/spec.h"

/* A tensor core's fragments are grids of cores (matrix_opcodes.h). */
enum { CORE_ROWS = 8, CORE_LANES = 4 };

/* A thread's `count` places on one axis. They come in adjacent groups of `vector`, and the
 * threads take groups in turn, so that a warp's accesses are contiguous. */
typedef struct {
    ir_value first;
    int count, vector, stride;
} thread_axis;

/* The distance of place i from `first`. */
static inline int axis_offset(const thread_axis *axis, int i)
{
    return i / axis->vector * axis->stride + i % axis->vector;
}

/* The axis of thread `index` of `threads`. */
thread_axis axis_for_thread(ir_builder *b, ir_value index, int threads, int count, int vector);

typedef enum {
    LANES_ROWS_FIRST,  /* to read device memory along rows */
    LANES_K_FIRST,     /* to read device memory along k */
    LANES_INTERLEAVED, /* in 2x2 groups, which halves the cost of 16-byte reads of shared memory */
} lane_order;

typedef struct {
    thread_axis side[SIDES];
    ir_value slice;
    ir_value is_idle; /* if set: where it is true, another thread stages the same sums */
} thread_place;

/* Checks that thread, warp and block tiles nest. */
const char *check_layout(const kernel_spec *spec);

/* Checks that the block is neither too large nor too small to stage its tile. */
const char *check_block(const kernel_spec *spec);

int layout_threads(const kernel_spec *spec);

thread_place place_thread(ir_builder *b, const kernel_spec *spec, lane_order order,
                          const int vector[SIDES]);

/* Where tensor cores leave the sums of a warp whose tile starts at `origin`. A thread's sums are
 * adjacent in pairs along the instruction's B, which is `paired_side`. */
thread_place place_in_cores(ir_builder *b, const ir_value origin[SIDES], const int size[SIDES],
                            int paired_side);

#endif
