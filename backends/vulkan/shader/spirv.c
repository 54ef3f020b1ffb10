#include "backends/vulkan/shader/spirv.h"

#include "backends/vulkan/shader/spirv_words.h"

/* Numbers from the SPIR-V and GLSL.std.450 specifications. */
enum {
    MAGIC = 0x07230203,
    NO_CONTRACTION = 42,
    PRESERVE_SPECIAL_VALUES = 4461, /* SignedZeroInfNanPreserve */
    PRESERVE_SUBNORMALS = 4459,     /* DenormPreserve */
    ROUND_TO_NEAREST = 4462,        /* RoundingModeRTE */
    GLSL_FMA = 50,
};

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
    for (const uint32_t *in = from; in < end; in += length_of(in))
        if (opcode_of(in) == OP_EXT_INST && in[4] == GLSL_FMA)
            APPEND_INSTRUCTION(out, OP_DECORATE, in[2], NO_CONTRACTION);
}

/* A module starts with its capabilities. */
static bool has_capability(const uint32_t *words, uint32_t capability)
{
    for (const uint32_t *in = words + HEADER_WORDS; opcode_of(in) == OP_CAPABILITY;
         in += length_of(in))
        if (in[1] == capability)
            return true;
    return false;
}

static void append_modes(buffer *out, uint32_t entry, uint32_t mode, unsigned widths)
{
    for (uint32_t width = 16; width <= 64; width *= 2)
        if (widths & width)
            APPEND_INSTRUCTION(out, OP_EXECUTION_MODE, entry, mode, width);
}

void spirv_append_strict(buffer *out, const uint32_t *words, size_t bytes, float_controls controls)
{
    const uint32_t *end = words + bytes / sizeof *words;
    buffer_append(out, words, HEADER_WORDS * sizeof *words);
    if (!has_capability(words, CAN_USE_FLOAT64))
        controls.special_values &= ~64U;
    if (!has_capability(words, CAN_USE_FLOAT16)) {
        controls.special_values &= ~16U;
        controls.nearest_f16 = 0;
    }
    if (controls.nearest_f16)
        APPEND_INSTRUCTION(out, OP_CAPABILITY, CAN_ROUND_TO_NEAREST);
    if (controls.special_values)
        APPEND_INSTRUCTION(out, OP_CAPABILITY, CAN_PRESERVE_SPECIAL_VALUES);
    if (controls.subnormals)
        APPEND_INSTRUCTION(out, OP_CAPABILITY, CAN_PRESERVE_SUBNORMALS);
    for (const uint32_t *in = words + HEADER_WORDS; in < end; in += length_of(in)) {
        /* Decorations end where the types begin, and glslang's first type is main's void. */
        if (opcode_of(in) == OP_TYPE_VOID)
            append_fma_marks(out, in, end);
        buffer_append(out, in, length_of(in) * sizeof *in);
        if (opcode_of(in) == OP_ENTRY_POINT) {
            append_modes(out, in[2], PRESERVE_SPECIAL_VALUES, controls.special_values);
            append_modes(out, in[2], PRESERVE_SUBNORMALS, controls.subnormals);
            append_modes(out, in[2], ROUND_TO_NEAREST, controls.nearest_f16);
        }
    }
}
