#include "ptx/ir/matrix_builder.h"

static ir_instruction instruction(ir_opcode opcode, int32_t offset)
{
    return (ir_instruction){.opcode = opcode, .width = 1, .offset = offset};
}

static ir_instruction on_tensor(ir_opcode opcode, size_t map, int32_t offset)
{
    return (ir_instruction){
        .opcode = opcode, .width = 1, .offset = offset, .source_offset = (int32_t)map};
}

ir_value ir_pack(ir_builder *b, ir_type type, ir_value low, ir_value high)
{
    const ir_opcode opcode = IR_FP8S & 1 << type ? IR_PACK_FP8 : IR_PACK;
    const bool goes_singly = type == IR_F16 && !ir_has(b, IR_MATRIX_WIDE);
    return ir_emit(b, (ir_instruction){opcode, type, .width = 1, .variant = goes_singly}, 2,
                   (ir_value[]){low, high});
}

ir_value ir_fma_halves(ir_builder *b, ir_type type, ir_value x, ir_value y, ir_value addend)
{
    return ir_emit(b, (ir_instruction){IR_FMA_HALVES, type, .width = 1}, 3,
                   (ir_value[]){x, y, addend});
}

ir_value ir_and_xor(ir_builder *b, ir_value x, ir_value mask, ir_value flipped)
{
    return ir_emit(b, instruction(IR_AND_XOR, 0), 3, (ir_value[]){x, mask, flipped});
}

ir_value ir_dot_halves(ir_builder *b, ir_value halves, ir_value bytes, bool is_high,
                       ir_value addend)
{
    return ir_emit(b, (ir_instruction){IR_DOT_HALVES, .width = 1, .variant = is_high}, 3,
                   (ir_value[]){halves, bytes, addend});
}

ir_value ir_high_halves(ir_builder *b, ir_value low, ir_value high)
{
    return ir_emit(b, instruction(IR_HIGH_HALVES, 0), 2, (ir_value[]){low, high});
}

ir_value ir_round_tf32(ir_builder *b, ir_value x)
{
    return ir_emit(b, instruction(IR_ROUND_TF32, 0), 1, &x);
}

void ir_load_matrix(ir_builder *b, ir_address from, bool transposed, int count, ir_value *cores)
{
    const ir_instruction in = {.opcode = IR_LOAD_MATRIX,
                               .type = IR_U32,
                               .width = count,
                               .offset = from.offset,
                               .variant = transposed};
    const ir_value first = ir_emit(b, in, 1, &from.base);
    for (int i = 0; i < count; i++)
        cores[i] = (ir_value){.id = first.id + (uint32_t)i, .type = IR_U32};
}

void ir_store_matrix(ir_builder *b, ir_address to, bool transposed, const ir_value cores[4])
{
    const ir_instruction in = {.opcode = IR_STORE_MATRIX,
                               .type = IR_U32,
                               .width = 4,
                               .offset = to.offset,
                               .variant = transposed};
    ir_emit(b, in, 5, (ir_value[]){to.base, cores[0], cores[1], cores[2], cores[3]});
}

static void emit_mma(ir_builder *b, ir_mma_shape shape, bool is_mixed, const ir_value *operands)
{
    const ir_instruction in = {.opcode = IR_MMA,
                               .type = shape.type,
                               .width = shape.depth,
                               .offset = is_mixed,
                               .variant = shape.height};
    ir_emit(b, in, 2 * shape.height + (shape.height + 1) * shape.depth, operands);
}

void ir_mma(ir_builder *b, ir_mma_shape shape, const ir_value *operands)
{
    emit_mma(b, shape, false, operands);
}

void ir_mixed_mma(ir_builder *b, ir_mma_shape shape, const ir_value *operands)
{
    emit_mma(b, shape, true, operands);
}

ir_value ir_first_lane(ir_builder *b, ir_value x)
{
    return ir_emit(b, instruction(IR_FIRST_LANE, 0), 1, &x);
}

ir_value ir_elect(ir_builder *b)
{
    return ir_emit(b, instruction(IR_ELECT, 0), 0, NULL);
}

ir_value ir_subgroup_max(ir_builder *b, ir_value x)
{
    return ir_emit(b, instruction(IR_SUBGROUP_MAX, 0), 1, &x);
}

ir_value ir_subgroup_any(ir_builder *b, ir_value condition)
{
    return ir_emit(b, instruction(IR_SUBGROUP_ANY, 0), 1, &condition);
}

void ir_team_barrier(ir_builder *b, ir_value number, int threads)
{
    ir_emit(b, instruction(IR_TEAM_BARRIER, threads), 1, &number);
}

void ir_cluster_barrier(ir_builder *b)
{
    ir_emit(b, instruction(IR_CLUSTER_BARRIER, 0), 0, NULL);
}

void ir_load_remote(ir_builder *b, ir_value guard, ir_address from, ir_value rank, ir_type type,
                    int width, ir_value *values)
{
    const ir_instruction in = {
        .opcode = IR_LOAD_REMOTE, .type = type, .width = width, .offset = from.offset};
    const ir_value first = ir_emit(b, in, 3, (ir_value[]){guard, from.base, rank});
    for (int i = 0; i < width; i++)
        values[i] = (ir_value){.id = first.id + (uint32_t)i, .type = type};
}

void ir_mbarrier_init(ir_builder *b, ir_value mbarrier, int arrivals)
{
    ir_emit(b, instruction(IR_MBARRIER_INIT, arrivals), 1, &mbarrier);
}

void ir_mbarrier_expect(ir_builder *b, ir_value guard, ir_value mbarrier, int bytes)
{
    ir_emit(b, instruction(IR_MBARRIER_EXPECT, bytes), 2, (ir_value[]){guard, mbarrier});
}

void ir_mbarrier_arrive(ir_builder *b, ir_value guard, ir_value mbarrier, ir_value rank)
{
    ir_emit(b, instruction(IR_MBARRIER_ARRIVE, 0), 3, (ir_value[]){guard, mbarrier, rank});
}

void ir_mbarrier_complete(ir_builder *b, ir_value guard, ir_value mbarrier, ir_value rank,
                          int bytes)
{
    ir_emit(b, instruction(IR_MBARRIER_COMPLETE, bytes), 3, (ir_value[]){guard, mbarrier, rank});
}

void ir_mbarrier_wait(ir_builder *b, ir_value mbarrier, ir_value parity)
{
    ir_emit(b, instruction(IR_MBARRIER_WAIT, 0), 2, (ir_value[]){mbarrier, parity});
}

void ir_local_arrive(ir_builder *b, ir_value guard, ir_value mbarrier)
{
    ir_emit(b, instruction(IR_LOCAL_ARRIVE, 0), 2, (ir_value[]){guard, mbarrier});
}

void ir_copy_arrive(ir_builder *b, ir_value mbarrier)
{
    ir_emit(b, instruction(IR_COPY_ARRIVE, 0), 1, &mbarrier);
}

void ir_tma_prefetch(ir_builder *b, size_t map)
{
    ir_emit(b, on_tensor(IR_TMA_PREFETCH, map, 0), 0, NULL);
}

void ir_tma_load(ir_builder *b, ir_value guard, ir_address to, ir_value mbarrier, ir_tma_box from,
                 ir_value block_mask)
{
    ir_instruction in = on_tensor(IR_TMA_LOAD, from.map, to.offset);
    in.variant = (!ir_is_constant(block_mask) || block_mask.bits != 0 ? IR_MULTICAST : 0) |
                 (from.is_ragged ? IR_RAGGED : 0);
    const ir_value is_streamed = from.is_streamed.type ? from.is_streamed : ir_bool(false);
    ir_emit(
        b, in, 8,
        (ir_value[]){guard, to.base, mbarrier, block_mask, from.x, from.y, from.z, is_streamed});
}

void ir_bulk_load(ir_builder *b, ir_value guard, ir_address to, ir_value mbarrier, ir_value from,
                  int bytes, ir_value is_streamed)
{
    ir_instruction in = instruction(IR_BULK_LOAD, to.offset);
    in.source_offset = bytes;
    ir_emit(b, in, 5, (ir_value[]){guard, to.base, mbarrier, from, is_streamed});
}

void ir_bulk_prefetch(ir_builder *b, ir_value from, int bytes)
{
    ir_instruction in = instruction(IR_BULK_PREFETCH, 0);
    in.source_offset = bytes;
    ir_emit(b, in, 1, &from);
}

void ir_tma_store(ir_builder *b, ir_value guard, ir_tma_box to, ir_address from)
{
    ir_instruction in = on_tensor(IR_TMA_STORE, to.map, from.offset);
    in.variant = to.is_ragged ? IR_RAGGED : 0;
    ir_emit(b, in, 5, (ir_value[]){guard, from.base, to.x, to.y, to.z});
}

void ir_tma_commit(ir_builder *b)
{
    ir_emit(b, instruction(IR_TMA_COMMIT, 0), 0, NULL);
}

void ir_tma_wait(ir_builder *b, int groups_left)
{
    ir_emit(b, instruction(IR_TMA_WAIT, groups_left), 0, NULL);
}

void ir_async_fence(ir_builder *b)
{
    ir_emit(b, instruction(IR_ASYNC_FENCE, 0), 0, NULL);
}

void ir_wgmma(ir_builder *b, ir_type type, int variant, int count, const ir_value *operands)
{
    const ir_instruction in = {.opcode = IR_WGMMA,
                               .type = type,
                               .width = 1,
                               .offset = (variant & IR_MIXED) != 0,
                               .variant = variant & ~IR_MIXED};
    ir_emit(b, in, count, operands);
}

void ir_wgmma_fence(ir_builder *b)
{
    ir_emit(b, instruction(IR_WGMMA_FENCE, 0), 0, NULL);
}

void ir_wgmma_commit(ir_builder *b)
{
    ir_emit(b, instruction(IR_WGMMA_COMMIT, 0), 0, NULL);
}

void ir_wgmma_wait(ir_builder *b, int groups_left)
{
    ir_emit(b, instruction(IR_WGMMA_WAIT, groups_left), 0, NULL);
}

void ir_pin(ir_builder *b, int count, const ir_value *values)
{
    ir_emit(b, (ir_instruction){.opcode = IR_PIN, .type = IR_U32, .width = count}, count, values);
}

void ir_set_registers(ir_builder *b, int registers, bool raises)
{
    ir_instruction in = instruction(IR_SET_REGISTERS, registers);
    in.variant = raises;
    ir_emit(b, in, 0, NULL);
}
