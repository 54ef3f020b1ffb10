#include "ptx/ir/builder.h"

#include "base/error.h"
#include "base/numeric.h"

void ir_begin(ir_builder *b, const ir_signature *signature, const ir_limits *limits)
{
    *b = (ir_builder){.signature = *signature, .limits = *limits};
    b->signature.features = 0;
    b->signature.subgroup_lanes = limits->subgroup_lanes;
    const bool id_zero_is_variable = false;
    buffer_append(&b->is_variable, &id_zero_is_variable, sizeof(bool));
    buffer_append(&b->operands, NULL, 0); /* so that even an empty list has an address */
}

anyblasStatus_t ir_finish(ir_builder *b, ir_kernel *kernel)
{
    *kernel = (ir_kernel){
        .signature = b->signature,
        .instructions = (void *)b->instructions.data,
        .instruction_count = (uint32_t)(b->instructions.size / sizeof(ir_instruction)),
        .operands = (void *)b->operands.data,
        .value_count = (uint32_t)b->is_variable.size,
    };
    const bool complete = !b->instructions.failed && !b->operands.failed && !b->is_variable.failed;
    const anyblasStatus_t status = complete ? ir_verify(kernel, &b->limits) : FAIL_OUT_OF_MEMORY();
    if (status != ANYBLAS_STATUS_SUCCESS)
        ir_kernel_free(kernel);
    buffer_free(&b->is_variable);
    *b = (ir_builder){0};
    return status;
}

void ir_abandon(ir_builder *b)
{
    buffer_free(&b->instructions);
    buffer_free(&b->operands);
    buffer_free(&b->is_variable);
}

ir_value ir_emit(ir_builder *b, ir_instruction in, int count, const ir_value *operands)
{
    const int results = ir_result_count(&in);
    in.result = results > 0 ? (uint32_t)b->is_variable.size : 0;
    in.first_operand = (uint32_t)(b->operands.size / sizeof *operands);
    in.operand_count = count;
    buffer_append(&b->instructions, &in, sizeof in);
    buffer_append(&b->operands, operands, (size_t)count * sizeof *operands);
    const bool is_variable = in.opcode == IR_VARIABLE;
    for (int i = 0; i < results; i++)
        buffer_append(&b->is_variable, &is_variable, sizeof is_variable);
    b->signature.features |= ir_features_of(&in);
    return (ir_value){.id = in.result, .type = ir_result_type(&in)};
}

static ir_value operation(ir_builder *b, ir_opcode opcode, ir_type type, int count,
                          const ir_value *operands)
{
    return ir_emit(b, (ir_instruction){.opcode = opcode, .type = type, .width = 1}, count,
                   operands);
}

static ir_value plain(ir_builder *b, ir_opcode opcode)
{
    return operation(b, opcode, IR_VOID, 0, NULL);
}

/* Folding lets generators stay general: a tile of one row or one slice costs no instruction. */

static bool is_exactly(ir_value x, uint64_t bits)
{
    return ir_is_constant(x) && x.bits == bits;
}

static ir_value constant(ir_type type, uint64_t bits)
{
    return (ir_value){.type = type, .bits = type == IR_U64 ? bits : (uint32_t)bits};
}

/* A variable cannot stand for a result, which must survive a later assignment. */
static bool is_stable(const ir_builder *b, ir_value x)
{
    return x.id < b->is_variable.size && !b->is_variable.data[x.id];
}

static bool fold_constants(ir_opcode opcode, ir_value x, ir_value y, ir_value *folded)
{
    switch (opcode) {
    case IR_ADD:
        *folded = constant(x.type, x.bits + y.bits);
        return true;
    case IR_SUB:
        *folded = constant(x.type, x.bits - y.bits);
        return true;
    case IR_MUL:
        *folded = constant(x.type, x.bits * y.bits);
        return true;
    case IR_DIV:
    case IR_REM:
        if (y.bits != 0)
            *folded = constant(x.type, opcode == IR_DIV ? x.bits / y.bits : x.bits % y.bits);
        return y.bits != 0;
    case IR_AND:
        *folded = constant(x.type, x.bits & y.bits);
        return true;
    case IR_XOR:
        *folded = constant(x.type, x.bits ^ y.bits);
        return true;
    case IR_LT:
        *folded = ir_bool(x.bits < y.bits);
        return true;
    default:
        return false;
    }
}

/* Folds `x op y` where y alone decides it. */
static bool fold_identity(const ir_builder *b, ir_opcode opcode, ir_value x, ir_value y,
                          ir_value *folded)
{
    const bool gives_zero = ((opcode == IR_MUL || opcode == IR_AND) && is_exactly(y, 0)) ||
                            (opcode == IR_REM && is_exactly(y, 1));
    const bool gives_x =
        ((opcode == IR_ADD || opcode == IR_SUB || opcode == IR_OR || opcode == IR_XOR) &&
         is_exactly(y, 0)) ||
        ((opcode == IR_MUL || opcode == IR_DIV) && is_exactly(y, 1)) ||
        (opcode == IR_AND && x.type == IR_BOOL && is_exactly(y, 1));
    *folded = gives_zero ? constant(x.type, 0) : x;
    return gives_zero || (gives_x && is_stable(b, x));
}

static ir_value binary(ir_builder *b, ir_opcode opcode, ir_value x, ir_value y)
{
    /* Mistyped operands are emitted as they are, for the verifier to refuse. */
    const unsigned foldable = ir_opcode_rules[opcode].types & IR_BITS;
    if (x.type == y.type && foldable & 1U << x.type) {
        const bool commutes =
            opcode == IR_ADD || opcode == IR_MUL || opcode == IR_AND || opcode == IR_OR;
        ir_value folded;
        if ((ir_is_constant(x) && ir_is_constant(y) && fold_constants(opcode, x, y, &folded)) ||
            fold_identity(b, opcode, x, y, &folded) ||
            (commutes && fold_identity(b, opcode, y, x, &folded)))
            return folded;
    }
    return operation(b, opcode, x.type, 2, (ir_value[]){x, y});
}

ir_value ir_argument(ir_builder *b, ir_type type, size_t offset)
{
    const ir_instruction in = {
        .opcode = IR_ARGUMENT, .type = type, .width = 1, .offset = (int32_t)offset};
    return ir_emit(b, in, 0, NULL);
}

ir_value ir_thread_index(ir_builder *b)
{
    return plain(b, IR_THREAD_INDEX);
}

ir_value ir_block_index(ir_builder *b)
{
    return plain(b, IR_BLOCK_INDEX);
}

ir_value ir_block_count(ir_builder *b)
{
    return plain(b, IR_BLOCK_COUNT);
}

ir_value ir_shared_base(ir_builder *b)
{
    return plain(b, IR_SHARED_BASE);
}

ir_value ir_add(ir_builder *b, ir_value x, ir_value y)
{
    return binary(b, IR_ADD, x, y);
}

ir_value ir_sub(ir_builder *b, ir_value x, ir_value y)
{
    return binary(b, IR_SUB, x, y);
}

ir_value ir_mul(ir_builder *b, ir_value x, ir_value y)
{
    return binary(b, IR_MUL, x, y);
}

ir_value ir_fma(ir_builder *b, ir_value x, ir_value y, ir_value addend)
{
    const bool simplifies = is_exactly(x, 0) || is_exactly(y, 0) || is_exactly(addend, 0) ||
                            is_exactly(x, 1) || is_exactly(y, 1) ||
                            (ir_is_constant(x) && ir_is_constant(y));
    if (simplifies && IR_INTEGERS & 1 << x.type)
        return ir_add(b, ir_mul(b, x, y), addend);
    return operation(b, IR_FMA, x.type, 3, (ir_value[]){x, y, addend});
}

ir_value ir_fma_wide(ir_builder *b, ir_value x, ir_value y, ir_value addend)
{
    return operation(b, IR_FMA_WIDE, IR_U64, 3, (ir_value[]){x, y, addend});
}

ir_value ir_div(ir_builder *b, ir_value x, ir_value y)
{
    return binary(b, IR_DIV, x, y);
}

ir_value ir_rem(ir_builder *b, ir_value x, ir_value y)
{
    return binary(b, IR_REM, x, y);
}

ir_value ir_min(ir_builder *b, ir_value x, ir_value y)
{
    return binary(b, IR_MIN, x, y);
}

ir_value ir_max(ir_builder *b, ir_value x, ir_value y)
{
    return binary(b, IR_MAX, x, y);
}

ir_value ir_and(ir_builder *b, ir_value x, ir_value y)
{
    return binary(b, IR_AND, x, y);
}

ir_value ir_or(ir_builder *b, ir_value x, ir_value y)
{
    return binary(b, IR_OR, x, y);
}

ir_value ir_not(ir_builder *b, ir_value x)
{
    return operation(b, IR_NOT, IR_VOID, 1, &x);
}

ir_value ir_xor(ir_builder *b, ir_value x, ir_value y)
{
    return binary(b, IR_XOR, x, y);
}

ir_value ir_shift_right(ir_builder *b, ir_value x, ir_value bits)
{
    return operation(b, IR_SHIFT_RIGHT, x.type, 2, (ir_value[]){x, bits});
}

ir_value ir_neg(ir_builder *b, ir_value x)
{
    return operation(b, IR_NEG, x.type, 1, &x);
}

ir_value ir_abs(ir_builder *b, ir_value x)
{
    return operation(b, IR_ABS, x.type, 1, &x);
}

ir_value ir_floor(ir_builder *b, ir_value x)
{
    return operation(b, IR_FLOOR, x.type, 1, &x);
}

ir_value ir_quotient(ir_builder *b, ir_value x, ir_value y)
{
    return binary(b, IR_QUOTIENT, x, y);
}

ir_value ir_sqrt(ir_builder *b, ir_value x)
{
    return operation(b, IR_SQRT, x.type, 1, &x);
}

ir_value ir_exp2(ir_builder *b, ir_value x)
{
    return operation(b, IR_EXP2, IR_VOID, 1, &x);
}

ir_value ir_dot(ir_builder *b, ir_value x, ir_value y, ir_value addend)
{
    return operation(b, IR_DOT, IR_VOID, 3, (ir_value[]){x, y, addend});
}

ir_value ir_ratio(ir_builder *b, ir_value x, ir_value y)
{
    return operation(b, IR_RATIO, IR_VOID, 2, (ir_value[]){x, y});
}

static ir_value unpack(ir_builder *b, ir_opcode opcode, ir_value x)
{
    return ir_emit(b, (ir_instruction){opcode, .width = 1, .variant = ir_has(b, IR_F16_PAIRS)}, 1,
                   &x);
}

ir_value ir_unpack_high_f16(ir_builder *b, ir_value x)
{
    return unpack(b, IR_UNPACK_HIGH_F16, x);
}

ir_value ir_unpack_normal_f16(ir_builder *b, ir_value x)
{
    return operation(b, IR_UNPACK_NORMAL_F16, IR_VOID, 1, &x);
}

ir_value ir_unpack_f16(ir_builder *b, ir_value x)
{
    return unpack(b, IR_UNPACK_F16, x);
}

ir_value ir_eq(ir_builder *b, ir_value x, ir_value y)
{
    return binary(b, IR_EQ, x, y);
}

ir_value ir_ne(ir_builder *b, ir_value x, ir_value y)
{
    return binary(b, IR_NE, x, y);
}

ir_value ir_lt(ir_builder *b, ir_value x, ir_value y)
{
    return binary(b, IR_LT, x, y);
}

ir_value ir_select(ir_builder *b, ir_value condition, ir_value if_true, ir_value if_false)
{
    const ir_value chosen = condition.bits ? if_true : if_false;
    if (ir_is_constant(condition) && condition.type == IR_BOOL && if_true.type == if_false.type &&
        ir_is_constant(chosen))
        return chosen;
    return operation(b, IR_SELECT, if_true.type, 3, (ir_value[]){condition, if_true, if_false});
}

ir_value ir_resize(ir_builder *b, ir_type type, ir_value x)
{
    if (ir_is_constant(x) && IR_INTEGERS & 1 << x.type && IR_INTEGERS & 1 << type)
        return constant(type, x.bits);
    return operation(b, IR_RESIZE, type, 1, &x);
}

ir_value ir_bitcast(ir_builder *b, ir_type type, ir_value x)
{
    return operation(b, IR_BITCAST, type, 1, &x);
}

ir_value ir_widen(ir_builder *b, ir_value x)
{
    return operation(b, IR_WIDEN, IR_F64, 1, &x);
}

ir_value ir_convert(ir_builder *b, ir_type type, ir_value x)
{
    return operation(b, IR_CONVERT, type, 1, &x);
}

ir_value ir_truncate(ir_builder *b, ir_value x)
{
    return operation(b, IR_TRUNCATE, x.type, 1, &x);
}

ir_value ir_shuffle_xor(ir_builder *b, ir_value x, ir_value lane_mask)
{
    return operation(b, IR_SHUFFLE_XOR, x.type, 2, (ir_value[]){x, lane_mask});
}

ir_value ir_variable(ir_builder *b, ir_value initial)
{
    return operation(b, IR_VARIABLE, initial.type, 1, &initial);
}

void ir_assign(ir_builder *b, ir_value variable, ir_value x)
{
    operation(b, IR_ASSIGN, variable.type, 2, (ir_value[]){variable, x});
}

void ir_increase(ir_builder *b, ir_value variable, ir_value amount)
{
    ir_assign(b, variable, ir_add(b, variable, amount));
}

ir_value ir_load(ir_builder *b, ir_value guard, ir_address from, ir_type type)
{
    ir_value x;
    ir_load_vector(b, guard, from, type, 1, &x);
    return x;
}

void ir_load_vector(ir_builder *b, ir_value guard, ir_address from, ir_type type, int width,
                    ir_value *values)
{
    const ir_instruction in = {
        .opcode = IR_LOAD, .type = type, .width = width, .offset = from.offset};
    const ir_value first = ir_emit(b, in, 2, (ir_value[]){guard, from.base});
    for (int i = 0; i < width; i++)
        values[i] = (ir_value){.id = first.id + (uint32_t)i, .type = type};
}

void ir_store(ir_builder *b, ir_value guard, ir_address to, ir_value x)
{
    ir_store_vector(b, guard, to, 1, &x);
}

void ir_store_vector(ir_builder *b, ir_value guard, ir_address to, int width,
                     const ir_value *values)
{
    ir_value operands[2 + IR_MAX_WIDTH] = {guard, to.base};
    int count = 2;
    for (int i = 0; i < MIN(width, IR_MAX_WIDTH); i++)
        operands[count++] = values[i];
    const ir_instruction in = {
        .opcode = IR_STORE, .type = operands[2].type, .width = width, .offset = to.offset};
    ir_emit(b, in, count, operands);
}

ir_value ir_load_narrow(ir_builder *b, ir_value guard, ir_address from, int bytes)
{
    const ir_instruction in = {.opcode = IR_LOAD_NARROW, .width = bytes, .offset = from.offset};
    return ir_emit(b, in, 2, (ir_value[]){guard, from.base});
}

void ir_store_narrow(ir_builder *b, ir_value guard, ir_address to, int bytes, ir_value x)
{
    const ir_instruction in = {.opcode = IR_STORE_NARROW, .width = bytes, .offset = to.offset};
    ir_emit(b, in, 3, (ir_value[]){guard, to.base, x});
}

void ir_barrier(ir_builder *b)
{
    plain(b, IR_BARRIER);
}

void ir_copy_async(ir_builder *b, ir_value guard, ir_address to, ir_address from, ir_type type,
                   int width)
{
    const ir_instruction in = {.opcode = IR_COPY_ASYNC,
                               .type = type,
                               .width = width,
                               .offset = to.offset,
                               .source_offset = from.offset};
    ir_emit(b, in, 3, (ir_value[]){guard, to.base, from.base});
}

void ir_copy_commit(ir_builder *b)
{
    plain(b, IR_COPY_COMMIT);
}

void ir_copy_wait(ir_builder *b, int groups_left)
{
    ir_emit(b, (ir_instruction){.opcode = IR_COPY_WAIT, .width = 1, .offset = groups_left}, 0,
            NULL);
}

void ir_prefetch_near(ir_builder *b, ir_value guard, ir_value address)
{
    ir_emit(b, (ir_instruction){.opcode = IR_PREFETCH, .width = 1, .variant = 1}, 2,
            (ir_value[]){guard, address});
}

void ir_prefetch(ir_builder *b, ir_value guard, ir_value address)
{
    ir_emit(b, (ir_instruction){.opcode = IR_PREFETCH, .width = 1}, 2,
            (ir_value[]){guard, address});
}

void ir_admit_grid(ir_builder *b)
{
    plain(b, IR_ADMIT_GRID);
}

void ir_await_grid(ir_builder *b)
{
    plain(b, IR_AWAIT_GRID);
}

void ir_if(ir_builder *b, ir_value condition)
{
    operation(b, IR_IF, IR_VOID, 1, &condition);
}

void ir_else(ir_builder *b)
{
    plain(b, IR_ELSE);
}

void ir_end_if(ir_builder *b)
{
    plain(b, IR_END_IF);
}

void ir_loop(ir_builder *b)
{
    plain(b, IR_LOOP);
}

void ir_break_if(ir_builder *b, ir_value condition)
{
    operation(b, IR_BREAK_IF, IR_VOID, 1, &condition);
}

void ir_end_loop(ir_builder *b)
{
    plain(b, IR_END_LOOP);
}

/* The test is at the bottom, so that a trip takes one branch. */
ir_range ir_for(ir_builder *b, ir_value start, ir_value end, ir_value step)
{
    ir_if(b, ir_lt(b, start, end));
    const ir_range range = {ir_variable(b, start), end, step};
    ir_loop(b);
    return range;
}

void ir_end_for(ir_builder *b, ir_range range)
{
    ir_increase(b, range.index, range.step);
    ir_break_if(b, ir_not(b, ir_lt(b, range.index, range.end)));
    ir_end_loop(b);
    ir_end_if(b);
}
