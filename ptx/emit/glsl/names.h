/* How GLSL spells the IR's types and values. */
#ifndef PTX_EMIT_GLSL_NAMES_H
#define PTX_EMIT_GLSL_NAMES_H

#include "ptx/ir/ir.h"

enum { WORD_BYTES = 4 };

typedef struct {
    const char *scalar;
    const char *vector;     /* less its width */
    const char *from_words; /* functions to and from the uint or uvec2 with the same bits */
    const char *to_words;
} glsl_type;

extern const glsl_type glsl_types[IR_TYPE_COUNT];

/* A piece of a line, returned by value so that it can be an argument of printf. */
typedef struct {
    char text[128];
} phrase;

__attribute__((format(printf, 1, 2))) phrase phrase_of(const char *format, ...);

phrase value_name(ir_value value);
phrase vector_name(ir_type type, int width);

/* The type of a pointer to device memory. */
phrase reference_name(ir_type type, int width);

/* What selects one of a vector's `width` values. */
const char *component(int index, int width);

/* The value that starts at array[first], where `array` holds words. */
phrase read_words(ir_type type, const char *array, int first);

static inline int words_in(ir_type type)
{
    return ir_type_bytes(type) / WORD_BYTES;
}

/* For a load or a store. */
static inline bool is_shared_access(const ir_value *operands)
{
    return operands[1].type == IR_U32;
}

#endif
