/* Brings a step's weights into shared memory. NVIDIA's tensor cores take their fragments from
 * registers, so bricks are copied as they are, and dequantised as they are read. For any other
 * multiply, weights are dequantised on their way in. */
#ifndef PTX_GEMM_WEIGHTS_WEIGHT_LOADER_H
#define PTX_GEMM_WEIGHTS_WEIGHT_LOADER_H

#include "ptx/gemm/operand/copy.h"
#include "ptx/gemm/operand/shared_tile.h"
#include "ptx/gemm/weights/weight_cursor.h"

enum { MAX_THREAD_SPANS = 8 };

typedef struct {
    weight_cursor cursor;
    const shared_tile *tile;
    ir_value start;
    weight_span pending[MAX_THREAD_SPANS];
    ir_value pending_stage;
} weight_loader;

static inline bool stages_bricks(const kernel_spec *spec)
{
    return uses_tensor_cores(spec->kind) && !kind_of(spec)->holds_matrices;
}

/* A run for each BRICK_K of the step, padded so that B's tile is aligned. */
shared_tile brick_tile(const kernel_spec *spec);

/* A thread's, in one step: chunks or spans. */
int count_weight_copies(const kernel_spec *spec);
int count_weight_loader_registers(const kernel_spec *spec, const ir_limits *limits);

/* `start` is the address of `tile` in stage 0. */
void open_weight_loader(ir_builder *b, weight_loader *loader, const kernel_spec *spec,
                        const block_work *work, const shared_tile *tile, ir_value start);

/* Each moves on to the next step. The second is for a producer's leader. */
void load_weights(ir_builder *b, weight_loader *loader, copy_group *group, ir_value stage_offset);
void load_weights_in_bulk(ir_builder *b, const weight_cursor *cursor, ir_value is_leader,
                          ir_value to, ir_value mbarrier);

/* Brings the first so many bytes of a block's work into L2. */
void prefetch_weights(ir_builder *b, const kernel_spec *spec, const block_work *work, int bytes);

#endif
