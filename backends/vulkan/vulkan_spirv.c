#include "vulkan_spirv.h"

/* Numbers from the SPIR-V and GLSL.std.450 specifications. */
enum {
    MAGIC = 0x07230203,
    HEADER_WORDS = 5,
    OP_EXT_INST = 12, /* result type, result, instruction set, instruction, operands... */
    OP_TYPE_VOID = 19,
    OP_FUNCTION_END = 56,
    OP_DECORATE = 71,
    NO_CONTRACTION = 42,
    GLSL_FMA = 50,
};

static uint32_t opcode_of(const uint32_t *instruction)
{
    return instruction[0] & 0xffff;
}

static uint32_t length_of(const uint32_t *instruction)
{
    return instruction[0] >> 16;
}

bool spirv_is_whole(const uint32_t *words, size_t bytes)
{
    const size_t count = bytes / sizeof *words;
    if (bytes % sizeof *words != 0 || count <= HEADER_WORDS || words[0] != MAGIC)
        return false;
    size_t at = HEADER_WORDS;
    while (at < count - 1 && length_of(words + at) > 0)
        at += length_of(words + at);
    return at == count - 1 && opcode_of(words + at) == OP_FUNCTION_END;
}

/* GLSL.std.450 is the only instruction set that the printer's shaders import. */
static void append_fma_marks(buffer *out, const uint32_t *from, const uint32_t *end)
{
    for (const uint32_t *in = from; in < end; in += length_of(in)) {
        if (opcode_of(in) != OP_EXT_INST || in[4] != GLSL_FMA)
            continue;
        const uint32_t mark[] = {3 << 16 | OP_DECORATE, in[2], NO_CONTRACTION};
        buffer_append(out, mark, sizeof mark);
    }
}

void spirv_append_with_whole_fmas(buffer *out, const uint32_t *words, size_t bytes)
{
    const uint32_t *end = words + bytes / sizeof *words;
    /* Decorations end where the types begin, and glslang's first type is main's void. */
    const uint32_t *types = words + HEADER_WORDS;
    while (types < end && opcode_of(types) != OP_TYPE_VOID)
        types += length_of(types);
    buffer_append(out, words, (size_t)(types - words) * sizeof *words);
    append_fma_marks(out, types, end);
    buffer_append(out, types, (size_t)(end - types) * sizeof *words);
}
