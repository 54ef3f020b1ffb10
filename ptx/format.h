/* The formats of matrix elements. A kernel computes on *values* of the format that it sums in: one
 * for a real element, and two for a complex one. */
#ifndef PTX_FORMAT_H
#define PTX_FORMAT_H

#include "ptx/ir/builder.h"

enum { WORD_BYTES = 4 };

typedef enum {
    FORMAT_F32,
    FORMAT_TF32, /* f32 that may be rounded */
    FORMAT_F16,
    FORMAT_BF16,
    FORMAT_S8,
    FORMAT_S32,
    FORMAT_F64,
    FORMAT_C32,
    FORMAT_C64,
    FORMAT_E4M3,
    FORMAT_E5M2,
    INPUT_FORMATS,
    /* Only a formula reads and writes these. */
    FORMAT_Q8 = INPUT_FORMATS, /* an int8 that stands for a float */
    FORMAT_MASK,               /* an element has a bit for each of MASK_ROWS rows */
    FORMAT_S64,
    FORMAT_RESIDUE, /* an integer under 256 */
    FORMAT_COUNT,
} format;

enum {
    CHUNK_BYTES = 16, /* the widest access */
    MAX_CHUNK_VALUES = 4,
    MAX_PARTS = 2,
    MASK_ROWS = 16,
};

typedef struct {
    const char *name;
    int bytes;
    int parts;
    ir_type part_type;
    format sum;
} format_facts;

extern const format_facts formats[FORMAT_COUNT];

static inline ir_type value_type(format f)
{
    return formats[formats[f].sum].part_type;
}

static inline bool is_real_float(format f)
{
    return formats[f].parts == 1 && IR_FLOATS & 1 << value_type(f);
}

static inline bool is_fp8(format f)
{
    return IR_FP8S & 1 << formats[f].part_type;
}

/* That of one of its values. */
static inline format real_format(format f)
{
    return value_type(f) == IR_F64 ? FORMAT_F64 : FORMAT_F32;
}

static inline int sum_bytes(format f)
{
    return formats[formats[f].sum].bytes;
}

static inline int sum_registers(format f)
{
    return sum_bytes(f) / 4;
}

/* How many sums make a chunk: 4, 2 or 1. */
static inline int chunk_sums(format f)
{
    return CHUNK_BYTES / sum_bytes(f);
}

/* The most elements, up to a chunk of sums, that divide `count`. */
static inline int widest_vector(format f, int count)
{
    return (count & -count) < chunk_sums(f) ? count & -count : chunk_sums(f);
}

typedef struct {
    char text[16];
} product_name;

/* That of the format which is multiplied, or both operands' if they differ. */
product_name name_inputs(format multiplied, format a, format b);

/* Move `count` elements, up to a chunk of sums, converting to and from values. Narrow elements are
 * rounded to nearest even, and 8-bit ones saturate. */
void load_elements(ir_builder *b, ir_value guard, ir_address from, format f, int count,
                   ir_value *values);
void store_elements(ir_builder *b, ir_value guard, ir_address to, format f, int count,
                    const ir_value *values);

/* The two halves of load_elements, for elements narrower than a word. */
void load_words(ir_builder *b, ir_value guard, ir_address from, int bytes, ir_value *words);
void widen_elements(ir_builder *b, format f, const ir_value *words, int count, ir_value *values);

static inline bool has_instructions_for_halves(const ir_limits *limits, format f)
{
    return limits->features & (f == FORMAT_F16 ? IR_MATRIX : IR_MATRIX_WIDE);
}

/* The same, for finite numbers. */
static inline bool has_arithmetic_in_halves(const ir_limits *limits, format f)
{
    return limits->features & (f == FORMAT_F16 ? IR_F16_PAIRS : IR_MATRIX_WIDE);
}

/* Two values as the halves of a word. The second is quicker, but they must be under 2^110, and
 * round to finite numbers. */
ir_value pack_halves(ir_builder *b, format f, ir_value low, ir_value high);
ir_value pack_modest_halves(ir_builder *b, format f, ir_value low, ir_value high);
ir_value pack_bytes(ir_builder *b, format f, int count, const ir_value *values);

/* The bits of an f32, rounded to nearest even. Those that tensor cores ignore may be left set. */
ir_value round_word_to_tf32(ir_builder *b, ir_value word);

#endif
