#include "glsl_printer.h"

#include "error.h"
#include "numeric.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { WORD_BYTES = 4, INDENT = 4 };

static const struct {
    const char *scalar;
    const char *vector;     /* less its width */
    const char *from_words; /* functions to and from the uint or uvec2 with the same bits */
    const char *to_words;
} types[IR_TYPE_COUNT] = {
    [IR_BOOL] = {"bool", "bvec", "", ""},
    [IR_U32] = {"uint", "uvec", "", ""},
    [IR_U64] = {"uint64_t", "u64vec", "packUint2x32", "unpackUint2x32"},
    [IR_F32] = {"float", "vec", "uintBitsToFloat", "floatBitsToUint"},
    [IR_F64] = {"double", "dvec", "F64_OF_WORDS", "WORDS_OF_F64"},
};

/* An expression if the opcode has a result, else a statement. $0 to $2 are the operands, and $T is
 * the instruction's type. */
static const struct {
    const char *text;
    const char *bool_text;    /* where bools differ from integers */
    const char *integer_text; /* where integers differ from floats */
    bool rounds, closes_block, opens_block;
} patterns[IR_OPCODE_COUNT] = {
    [IR_THREAD_INDEX] = {.text = "gl_LocalInvocationID.x"},
    [IR_BLOCK_INDEX] = {.text = "gl_WorkGroupID.x"},
    [IR_BLOCK_COUNT] = {.text = "gl_NumWorkGroups.x"},
    [IR_SHARED_BASE] = {.text = "0u"},
    [IR_ADD] = {.text = "$0 + $1", .rounds = true},
    [IR_SUB] = {.text = "$0 - $1", .rounds = true},
    [IR_MUL] = {.text = "$0 * $1", .rounds = true},
    [IR_FMA] = {.text = "fma($0, $1, $2)", .integer_text = "$0 * $1 + $2", .rounds = true},
    [IR_FMA_WIDE] = {.text = "uint64_t($0) * uint64_t($1) + $2"},
    [IR_DIV] = {.text = "$0 / $1"},
    [IR_REM] = {.text = "$0 % $1"},
    [IR_MIN] = {.text = "min($0, $1)"},
    [IR_SIGNED_MAX] = {.text = "uint(max(int($0), int($1)))"},
    [IR_AND] = {.text = "$0 & $1", .bool_text = "$0 && $1"},
    [IR_OR] = {.text = "$0 | $1", .bool_text = "$0 || $1"},
    [IR_XOR] = {.text = "$0 ^ $1"},
    [IR_ABS] = {.text = "abs($0)"},
    [IR_NEG] = {.text = "-$0", .rounds = true},
    [IR_NOT] = {.text = "!$0"},
    [IR_EXP2] = {.text = "exp2($0)"},
    [IR_RATIO] = {.text = "$0 / $1", .rounds = true},
    [IR_EQ] = {.text = "$0 == $1"},
    [IR_NE] = {.text = "$0 != $1"},
    [IR_LT] = {.text = "$0 < $1"},
    [IR_SELECT] = {.text = "$0 ? $1 : $2"},
    [IR_RESIZE] = {.text = "$T($0)"},
    [IR_UNPACK_F16] = {.text = "UNPACK_F16($0)"},
    [IR_UNPACK_HIGH_F16] = {.text = "UNPACK_F16(($0 >> 16))"},
    [IR_VARIABLE] = {.text = "$0"},
    [IR_ASSIGN] = {.text = "$0 = $1;"},
    [IR_BARRIER] = {.text = "barrier();"},
    [IR_SHUFFLE_XOR] = {.text = "subgroupShuffleXor($0, $1)"},
    [IR_IF] = {.text = "if ($0) {", .opens_block = true},
    [IR_ELSE] = {.text = "} else {", .closes_block = true, .opens_block = true},
    [IR_END_IF] = {.text = "}", .closes_block = true},
    /* Generators unroll what should be unrolled. More only costs registers. */
    [IR_LOOP] = {.text = "[[dont_unroll]] while (true) {", .opens_block = true},
    [IR_BREAK_IF] = {.text = "if ($0) break;"},
    [IR_END_LOOP] = {.text = "}", .closes_block = true},
};

typedef struct {
    buffer *out;
    int depth;
    int pushed_bytes;         /* of the argument block */
    const ir_instruction *in; /* the instruction being printed */
    const ir_value *operands;
} printer;

/* A piece of a line, returned by value so that it can be an argument of printf. */
typedef struct {
    char text[96];
} phrase;

__attribute__((format(printf, 1, 2))) static phrase phrase_of(const char *format, ...)
{
    phrase result = {""};
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

static void indent(const printer *p)
{
    buffer_printf(p->out, "%*s", INDENT * p->depth, "");
}

#define PRINT_LINE(p, ...) \
    (indent(p), buffer_printf((p)->out, __VA_ARGS__), buffer_printf((p)->out, "\n"))

/* Values and types */

static phrase value_name(ir_value value)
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

static phrase vector_name(ir_type type, int width)
{
    if (width == 1)
        return phrase_of("%s", types[type].scalar);
    return phrase_of("%s%d", types[type].vector, width);
}

static phrase reference_name(ir_type type, int width)
{
    return phrase_of("%sx%d_at", ir_type_name(type), width);
}

static const char *component(int index, int width)
{
    static const char *const names[IR_MAX_WIDTH] = {".x", ".y", ".z", ".w"};
    return width == 1 ? "" : names[index];
}

static int words_in(ir_type type)
{
    return ir_type_bytes(type) / WORD_BYTES;
}

/* The value that starts at array[first], where `array` holds words. */
static phrase read_words(ir_type type, const char *array, const char *base, int first)
{
    const char *convert = types[type].from_words;
    if (words_in(type) == 1)
        return phrase_of("%s(%s[%s%d])", convert, array, base, first);
    return phrase_of("%s(uvec2(%s[%s%d], %s[%s%d]))", convert, array, base, first, array, base,
                     first + 1);
}

/* Memory */

static phrase address_of(const printer *p)
{
    const ir_value base = p->operands[1];
    const int64_t offset = p->in->offset;
    if (offset == 0)
        return value_name(base);
    const ir_value distance = {.type = base.type, .bits = (uint64_t)MAX(offset, -offset)};
    return phrase_of("%s %c %s", value_name(base).text, offset < 0 ? '-' : '+',
                     value_name(distance).text);
}

static phrase device_memory(const printer *p)
{
    return phrase_of(p->in->opcode == IR_LOAD ? "%s(LOAD_AT(%s)).data" : "%s(%s).data",
                     reference_name(p->in->type, p->in->width).text, address_of(p).text);
}

static bool is_shared_access(const ir_value *operands)
{
    return operands[1].type == IR_U32;
}

static bool is_guarded(const printer *p)
{
    return !ir_is_constant(p->operands[0]) || !p->operands[0].bits;
}

/* Opens a block that holds the access and, for shared memory, its first word's index. */
static void begin_access(printer *p)
{
    if (is_guarded(p))
        PRINT_LINE(p, "if (%s) {", value_name(p->operands[0]).text);
    else
        PRINT_LINE(p, "{");
    p->depth++;
    if (is_shared_access(p->operands))
        PRINT_LINE(p, "uint word = (%s) / %du;", address_of(p).text, WORD_BYTES);
}

static void end_access(printer *p)
{
    p->depth--;
    PRINT_LINE(p, "}");
}

static void print_load(printer *p)
{
    const ir_type type = p->in->type;
    const int width = p->in->width;
    for (int i = 0; i < width; i++)
        PRINT_LINE(p, "%s v%" PRIu32 "%s;", types[type].scalar, p->in->result + (uint32_t)i,
                   is_guarded(p) ? " = 0" : "");
    begin_access(p);
    if (!is_shared_access(p->operands))
        PRINT_LINE(p, "%s data = %s;", vector_name(type, width).text, device_memory(p).text);
    for (int i = 0; i < width; i++) {
        const phrase value = is_shared_access(p->operands)
                                 ? read_words(type, "arena", "word + ", i * words_in(type))
                                 : phrase_of("data%s", component(i, width));
        PRINT_LINE(p, "v%" PRIu32 " = %s;", p->in->result + (uint32_t)i, value.text);
    }
    end_access(p);
}

static void print_shared_store(const printer *p, const ir_value *values)
{
    const int words = words_in(p->in->type);
    for (int i = 0; i < p->in->width * words; i++)
        PRINT_LINE(p, "arena[word + %d] = %s(%s)%s;", i, types[p->in->type].to_words,
                   value_name(values[i / words]).text, component(i % words, words));
}

static void print_device_store(const printer *p, const ir_value *values)
{
    indent(p);
    buffer_printf(p->out, "%s = %s(", device_memory(p).text,
                  vector_name(p->in->type, p->in->width).text);
    for (int i = 0; i < p->in->width; i++)
        buffer_printf(p->out, "%s%s", i > 0 ? ", " : "", value_name(values[i]).text);
    buffer_printf(p->out, ");\n");
}

static void print_store(printer *p)
{
    begin_access(p);
    if (is_shared_access(p->operands))
        print_shared_store(p, p->operands + 2);
    else
        print_device_store(p, p->operands + 2);
    end_access(p);
}

/* Not every device has 8-bit storage, so a byte is taken from the aligned pair that holds it. */
static void print_narrow_load(printer *p)
{
    const uint32_t result = p->in->result;
    PRINT_LINE(p, "uint v%" PRIu32 " = 0;", result);
    begin_access(p);
    PRINT_LINE(p, "uint64_t at = %s;", address_of(p).text);
    PRINT_LINE(p, "uint data = uint(u16_at(LOAD_AT(%s)).data);",
               p->in->width == 2 ? "at" : "(at & ~1ul)");
    PRINT_LINE(p, "v%" PRIu32 " = %s;", result,
               p->in->width == 2 ? "data" : "data >> (uint(at) & 1u) * 8u & 0xffu");
    end_access(p);
}

/* By way of a variable, because a 16-bit constant would need 16-bit arithmetic. */
static void print_narrow_store(printer *p)
{
    begin_access(p);
    PRINT_LINE(p, "uint data = %s;", value_name(p->operands[2]).text);
    PRINT_LINE(p, "u16_at(%s).data = uint16_t(data);", address_of(p).text);
    end_access(p);
}

/* Everything else */

static int pushed_bytes_of(const ir_signature *signature)
{
    const int bytes = signature->argument_bytes;
    return bytes > GLSL_PUSHED_BYTES ? GLSL_HEAD_BYTES : bytes;
}

static phrase pattern_of(const printer *p)
{
    const ir_opcode opcode = p->in->opcode;
    const ir_type type = p->in->type;
    if (opcode == IR_ARGUMENT && p->in->offset >= p->pushed_bytes)
        return read_words(type, "TAIL", "", (p->in->offset - p->pushed_bytes) / WORD_BYTES);
    if (opcode == IR_ARGUMENT)
        return read_words(type, "arguments", "", p->in->offset / WORD_BYTES);
    if (opcode == IR_BITCAST)
        return phrase_of("%s(%s($0))", types[type].from_words, types[p->operands[0].type].to_words);
    if (type == IR_BOOL && patterns[opcode].bool_text)
        return phrase_of("%s", patterns[opcode].bool_text);
    if ((IR_INTEGERS >> type & 1) && patterns[opcode].integer_text)
        return phrase_of("%s", patterns[opcode].integer_text);
    return phrase_of("%s", patterns[opcode].text);
}

static void expand_pattern(const printer *p, const char *pattern)
{
    for (const char *mark = strchr(pattern, '$'); mark; mark = strchr(pattern, '$')) {
        const phrase name =
            mark[1] == 'T' ? vector_name(p->in->type, 1) : value_name(p->operands[mark[1] - '0']);
        buffer_printf(p->out, "%.*s%s", (int)(mark - pattern), pattern, name.text);
        pattern = mark + 2;
    }
    buffer_printf(p->out, "%s", pattern);
}

static void print_from_pattern(printer *p)
{
    const ir_instruction *in = p->in;
    p->depth -= patterns[in->opcode].closes_block;
    indent(p);
    /* `precise` forbids fusing and reordering. */
    if (patterns[in->opcode].rounds && (IR_FLOATS >> ir_result_type(in) & 1))
        buffer_printf(p->out, "precise ");
    if (in->result)
        buffer_printf(p->out, "%s v%" PRIu32 " = ", types[ir_result_type(in)].scalar, in->result);
    expand_pattern(p, pattern_of(p).text);
    buffer_printf(p->out, "%s\n", in->result ? ";" : "");
    p->depth += patterns[in->opcode].opens_block;
}

static void print_main(const ir_kernel *kernel, buffer *out)
{
    printer p = {.out = out, .depth = 1, .pushed_bytes = pushed_bytes_of(&kernel->signature)};
    buffer_printf(out, "\nvoid main()\n{\n");
    for (uint32_t i = 0; i < kernel->instruction_count; i++) {
        p.in = &kernel->instructions[i];
        p.operands = ir_operands(kernel, p.in);
        if (p.in->opcode == IR_LOAD)
            print_load(&p);
        else if (p.in->opcode == IR_STORE)
            print_store(&p);
        else if (p.in->opcode == IR_LOAD_NARROW)
            print_narrow_load(&p);
        else if (p.in->opcode == IR_STORE_NARROW)
            print_narrow_store(&p);
        else
            print_from_pattern(&p);
    }
    buffer_printf(out, "}\n");
}

/* Declarations */

static bool uses_opcode(const ir_kernel *kernel, ir_opcode opcode)
{
    for (uint32_t i = 0; i < kernel->instruction_count; i++)
        if (kernel->instructions[i].opcode == opcode)
            return true;
    return false;
}

bool glsl_needs_shuffles(const ir_kernel *kernel)
{
    return uses_opcode(kernel, IR_SHUFFLE_XOR);
}

static bool has_narrow_accesses(const ir_kernel *kernel)
{
    return uses_opcode(kernel, IR_LOAD_NARROW) || uses_opcode(kernel, IR_STORE_NARROW);
}

static void print_extensions(const ir_kernel *kernel, buffer *out)
{
    buffer_printf(out, "#extension GL_EXT_buffer_reference : require\n"
                       "#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require\n");
    if (uses_opcode(kernel, IR_LOOP))
        buffer_printf(out, "#extension GL_EXT_control_flow_attributes : require\n");
    if (has_narrow_accesses(kernel))
        buffer_printf(out, "#extension GL_EXT_shader_16bit_storage : require\n");
    if (glsl_needs_shuffles(kernel))
        buffer_printf(out, "#extension GL_KHR_shader_subgroup_shuffle : require\n");
}

static void print_interface(const ir_signature *signature, buffer *out)
{
    buffer_printf(out, "\nlayout(local_size_x = %d) in;\n", signature->threads);
    if (signature->argument_bytes > 0)
        buffer_printf(out, "layout(push_constant) uniform Arguments { uint arguments[%d]; };\n",
                      CEIL_DIV(MIN(signature->argument_bytes, GLSL_PUSHED_BYTES), WORD_BYTES));
    if (signature->argument_bytes > GLSL_PUSHED_BYTES)
        buffer_printf(out,
                      "layout(buffer_reference) restrict readonly buffer Tail { uint words[]; };\n"
                      "#define TAIL Tail(%s).words\n",
                      read_words(IR_U64, "arguments", "", GLSL_HEAD_BYTES / WORD_BYTES).text);
    if (signature->shared_bytes > 0)
        buffer_printf(out, "shared uint arena[%d];\n",
                      CEIL_DIV(signature->shared_bytes, WORD_BYTES));
}

/* One pointer type for each kind of access to device memory, since the type holds the alignment. */
static void print_references(const ir_kernel *kernel, buffer *out)
{
    bool declared[IR_TYPE_COUNT][IR_MAX_WIDTH + 1] = {{false}};
    for (uint32_t i = 0; i < kernel->instruction_count; i++) {
        const ir_instruction *in = &kernel->instructions[i];
        const bool is_access = in->opcode == IR_LOAD || in->opcode == IR_STORE;
        if (!is_access || is_shared_access(ir_operands(kernel, in)) ||
            declared[in->type][in->width])
            continue;
        declared[in->type][in->width] = true;
        buffer_printf(
            out, "layout(buffer_reference, buffer_reference_align = %d) buffer %s { %s data; };\n",
            ir_type_bytes(in->type) * in->width, reference_name(in->type, in->width).text,
            vector_name(in->type, in->width).text);
    }
    if (has_narrow_accesses(kernel))
        buffer_printf(out, "layout(buffer_reference, buffer_reference_align = 2) "
                           "buffer u16_at { uint16_t data; };\n");
}

/* packDouble2x32 is undefined for Inf and NaN. */
static const char f64_macros[] = "#define F64_OF_WORDS(x) uint64BitsToDouble(packUint2x32(x))\n"
                                 "#define WORDS_OF_F64(x) unpackUint2x32(doubleBitsToUint64(x))\n";

/* unpackHalf2x16 may flush subnormal numbers, which here are scaled from their integer value. The
 * others have their exponent moved by 112, or by 224 to keep it all ones. */
static const char f16_macros[] =
    "#define WIDEN_F16(x) mix((x << 13) + mix(224u << 23, 112u << 23, x < 0x7c00u), \\\n"
    "    floatBitsToUint(float(x) * uintBitsToFloat(103u << 23)), x < 0x400u)\n"
    "#define UNPACK_F16(x) uintBitsToFloat((x & 0x8000u) << 16 | WIDEN_F16((x & 0x7fffu)))\n";

static void print_macros(const ir_kernel *kernel, bool is_for_cpu, buffer *out)
{
    /* Lavapipe makes a load that has one address for all threads even if none of them reaches it.
     * Grids are 1-D, so this adds a zero, but one that seems to vary. */
    buffer_printf(out, "#define LOAD_AT(address) (address%s)\n",
                  is_for_cpu ? " + gl_LocalInvocationID.x * gl_WorkGroupID.y" : "");
    if (kernel->signature.features & IR_FLOAT64)
        buffer_printf(out, "%s", f64_macros);
    if (uses_opcode(kernel, IR_UNPACK_F16) || uses_opcode(kernel, IR_UNPACK_HIGH_F16))
        buffer_printf(out, "%s", f16_macros);
}

anyblasStatus_t glsl_print(const ir_kernel *kernel, bool is_for_cpu, buffer *source)
{
    if (kernel->signature.features & ~(unsigned)IR_FLOAT64)
        return FAIL(ANYBLAS_STATUS_NOT_SUPPORTED, "kernel %s uses operations that GLSL lacks",
                    kernel->signature.name);
    buffer_printf(source, "#version 450\n// %s\n", kernel->signature.name);
    print_extensions(kernel, source);
    print_interface(&kernel->signature, source);
    print_references(kernel, source);
    print_macros(kernel, is_for_cpu, source);
    print_main(kernel, source);
    return source->failed ? FAIL_OUT_OF_MEMORY() : ANYBLAS_STATUS_SUCCESS;
}
