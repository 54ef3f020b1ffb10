/* SPIR-V's instructions: the numbers from its specification, and how they are read and written. */
#ifndef BACKENDS_VULKAN_SHADER_SPIRV_WORDS_H
#define BACKENDS_VULKAN_SHADER_SPIRV_WORDS_H

#include "base/buffer.h"
#include "base/numeric.h"

#include <stdint.h>

enum { ID_BOUND_WORD = 3, HEADER_WORDS = 5 };

enum {
    OP_EXTENSION = 10,
    OP_EXT_INST = 12, /* result type, result, instruction set, instruction, operands... */
    OP_MEMORY_MODEL = 14,
    OP_ENTRY_POINT, /* model, function, name... */
    OP_EXECUTION_MODE,
    OP_CAPABILITY,
    OP_TYPE_VOID = 19,
    OP_TYPE_BOOL,
    OP_TYPE_INT,
    OP_TYPE_FLOAT,
    OP_TYPE_VECTOR,
    OP_TYPE_MATRIX,
    OP_TYPE_ARRAY = 28,
    OP_TYPE_STRUCT = 30,
    OP_TYPE_POINTER = 32,
    OP_CONSTANT = 43,
    OP_CONSTANT_COMPOSITE,
    OP_SPEC_CONSTANT = 50,
    OP_SPEC_CONSTANT_COMPOSITE,
    OP_SPEC_CONSTANT_OP,
    OP_FUNCTION = 54, /* result type, result, control, function type */
    OP_FUNCTION_END = 56,
    OP_FUNCTION_CALL,
    OP_VARIABLE = 59,
    OP_LOAD = 61,
    OP_STORE,
    OP_DECORATE = 71,
    OP_MEMBER_DECORATE,
    OP_CONVERT_U_TO_PTR = 120,
    OP_I_ADD = 128,
    OP_U_LESS_THAN = 176,
    OP_BITWISE_OR = 197,
    OP_PHI = 245,
    OP_LOOP_MERGE,
    OP_SELECTION_MERGE,
    OP_LABEL,
    OP_BRANCH,
    OP_BRANCH_CONDITIONAL,
    OP_RETURN = 253,
};

/* Capabilities */
enum {
    CAN_USE_FLOAT16 = 9,
    CAN_USE_FLOAT64,
    CAN_USE_INT64,
    CAN_PRESERVE_SUBNORMALS = 4464,
    CAN_PRESERVE_SPECIAL_VALUES = 4466,
    CAN_ROUND_TO_NEAREST,
    CAN_USE_ADDRESSES = 5347
};

static inline uint32_t opcode_of(const uint32_t *instruction)
{
    return instruction[0] & 0xffff;
}

static inline uint32_t length_of(const uint32_t *instruction)
{
    return instruction[0] >> 16;
}

/* 0 past the instruction's end. */
static inline uint32_t word_of(const uint32_t *instruction, uint32_t index)
{
    return index < length_of(instruction) ? instruction[index] : 0;
}

static inline void append_words(buffer *out, uint32_t *instruction, size_t count)
{
    instruction[0] |= (uint32_t)count << 16;
    buffer_append(out, instruction, count * sizeof *instruction);
}

/* The opcode, and then its operands. */
#define APPEND_INSTRUCTION(out, ...)             \
    append_words(out, (uint32_t[]){__VA_ARGS__}, \
                 sizeof((uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t))

#endif
