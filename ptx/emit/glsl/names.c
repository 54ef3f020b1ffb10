#include "ptx/emit/glsl/names.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

const glsl_type glsl_types[IR_TYPE_COUNT] = {
    [IR_BOOL] = {"bool", "bvec", "", ""},
    [IR_U32] = {"uint", "uvec", "", ""},
    [IR_U64] = {"uint64_t", "u64vec", "packUint2x32", "unpackUint2x32"},
    [IR_F32] = {"float", "vec", "uintBitsToFloat", "floatBitsToUint"},
    [IR_F64] = {"double", "dvec", "F64_OF_WORDS", "WORDS_OF_F64"},
    [IR_F16] = {.scalar = "float16_t"},
    [IR_BF16] = {.scalar = "bfloat16_t"},
    [IR_S8] = {.scalar = "int8_t"},
    [IR_ROWS] = {.scalar = "ROWS"},
    [IR_COLUMNS] = {.scalar = "COLUMNS"},
    [IR_SUMS] = {.scalar = "SUMS"},
};

phrase phrase_of(const char *format, ...)
{
    phrase result = {""};
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

phrase value_name(ir_value value)
{
    if (!ir_is_constant(value))
        return phrase_of("v%" PRIu32, value.id);
    switch (value.type) {
    case IR_BOOL:
        return phrase_of("%s", value.bits ? "true" : "false");
    case IR_F32: /* No literal gives Inf or NaN, and printing one depends on the locale. */
        return phrase_of("uintBitsToFloat(0x%08" PRIx64 "u)", value.bits);
    case IR_F64:
        return phrase_of("uint64BitsToDouble(0x%016" PRIx64 "ul)", value.bits);
    default:
        return phrase_of("%" PRIu64 "%s", value.bits, value.type == IR_U64 ? "ul" : "u");
    }
}

phrase vector_name(ir_type type, int width)
{
    if (width == 1)
        return phrase_of("%s", glsl_types[type].scalar);
    return phrase_of("%s%d", glsl_types[type].vector, width);
}

phrase reference_name(ir_type type, int width)
{
    return phrase_of("%sx%d_at", ir_type_name(type), width);
}

const char *component(int index, int width)
{
    static const char *const names[IR_MAX_WIDTH] = {".x", ".y", ".z", ".w"};
    return width == 1 ? "" : names[index];
}

phrase read_words(ir_type type, const char *array, int first)
{
    const char *convert = glsl_types[type].from_words;
    if (words_in(type) == 1)
        return phrase_of("%s(%s[%d])", convert, array, first);
    return phrase_of("%s(uvec2(%s[%d], %s[%d]))", convert, array, first, array, first + 1);
}
