/* Writes the instructions of matrix_opcodes.h, which says what each does. */
#ifndef PTX_IR_MATRIX_BUILDER_H
#define PTX_IR_MATRIX_BUILDER_H

#include "ptx/ir/builder.h"

/* In the variant of ir_wgmma: B has the other 8-bit float type. */
enum { IR_MIXED = 1 << 3 };

/* In cores. */
typedef struct {
    ir_type type;
    int height, depth;
} ir_mma_shape;

typedef struct {
    size_t map; /* its place in the argument block */
    ir_value x, y, z;
    bool is_ragged;       /* as the map is */
    ir_value is_streamed; /* optional, for a load: nothing will read it again */
} ir_tma_box;

ir_value ir_pack(ir_builder *b, ir_type type, ir_value low, ir_value high);
ir_value ir_fma_halves(ir_builder *b, ir_type type, ir_value x, ir_value y, ir_value addend);
ir_value ir_and_xor(ir_builder *b, ir_value x, ir_value mask, ir_value flipped);
ir_value ir_dot_halves(ir_builder *b, ir_value halves, ir_value bytes, bool is_high,
                       ir_value addend);
ir_value ir_high_halves(ir_builder *b, ir_value low, ir_value high);
ir_value ir_round_tf32(ir_builder *b, ir_value x);

void ir_load_matrix(ir_builder *b, ir_address from, bool transposed, int count, ir_value *cores);
void ir_store_matrix(ir_builder *b, ir_address to, bool transposed, const ir_value cores[4]);
void ir_mma(ir_builder *b, ir_mma_shape shape, const ir_value *operands);

/* B has the other 8-bit float type. */
void ir_mixed_mma(ir_builder *b, ir_mma_shape shape, const ir_value *operands);

ir_value ir_first_lane(ir_builder *b, ir_value x);
ir_value ir_elect(ir_builder *b);
ir_value ir_subgroup_max(ir_builder *b, ir_value x);
ir_value ir_subgroup_any(ir_builder *b, ir_value condition);
void ir_team_barrier(ir_builder *b, ir_value number, int threads);
void ir_cluster_barrier(ir_builder *b);
void ir_load_remote(ir_builder *b, ir_value guard, ir_address from, ir_value rank, ir_type type,
                    int width, ir_value *values);
void ir_mbarrier_init(ir_builder *b, ir_value mbarrier, int arrivals);
void ir_mbarrier_expect(ir_builder *b, ir_value guard, ir_value mbarrier, int bytes);
void ir_mbarrier_arrive(ir_builder *b, ir_value guard, ir_value mbarrier, ir_value rank);
void ir_mbarrier_complete(ir_builder *b, ir_value guard, ir_value mbarrier, ir_value rank,
                          int bytes);
void ir_mbarrier_wait(ir_builder *b, ir_value mbarrier, ir_value parity);
void ir_local_arrive(ir_builder *b, ir_value guard, ir_value mbarrier);
void ir_copy_arrive(ir_builder *b, ir_value mbarrier);

void ir_tma_prefetch(ir_builder *b, size_t map);
/* A mask that is the constant 0 stands for this block alone. */
void ir_tma_load(ir_builder *b, ir_value guard, ir_address to, ir_value mbarrier, ir_tma_box from,
                 ir_value block_mask);
void ir_bulk_load(ir_builder *b, ir_value guard, ir_address to, ir_value mbarrier, ir_value from,
                  int bytes, ir_value is_streamed);
void ir_bulk_prefetch(ir_builder *b, ir_value from, int bytes);
void ir_tma_store(ir_builder *b, ir_value guard, ir_tma_box to, ir_address from);
void ir_tma_commit(ir_builder *b);
void ir_tma_wait(ir_builder *b, int groups_left);
void ir_async_fence(ir_builder *b);

void ir_wgmma(ir_builder *b, ir_type type, int variant, int count, const ir_value *operands);
void ir_wgmma_fence(ir_builder *b);
void ir_wgmma_commit(ir_builder *b);
void ir_wgmma_wait(ir_builder *b, int groups_left);
void ir_pin(ir_builder *b, int count, const ir_value *values);
void ir_set_registers(ir_builder *b, int registers, bool raises);

#endif
