#include "ptx/emit/glsl/printer.h"

#include "base/error.h"
#include "base/numeric.h"
#include "ptx/emit/glsl/declarations.h"
#include "ptx/emit/glsl/names.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>

enum { INDENT = 4 };

/* An expression if the opcode has a result, else a statement. $0 to $2 are the operands, and $T is
 * the instruction's type. */
static const struct {
    const char *text;
    const char *bool_text;    /* where bools differ from integers */
    const char *integer_text; /* where integers differ from floats */
    bool rounds, closes_block, opens_block;
} patterns[IR_OPCODE_COUNT] = {
    [IR_THREAD_INDEX] = {.text = "THREAD"},
    [IR_BLOCK_INDEX] = {.text = "gl_WorkGroupID.x"},
    [IR_BLOCK_COUNT] = {.text = "gl_NumWorkGroups.x"},
    [IR_SHARED_BASE] = {.text = "0u"},
    [IR_ADD] = {.text = "$0 + $1", .rounds = true},
    [IR_SUB] = {.text = "$0 - $1", .rounds = true},
    [IR_MUL] = {.text = "$0 * $1", .rounds = true},
    [IR_FMA] = {.text = "fma($0, $1, $2)", .integer_text = "$0 * $1 + $2", .rounds = true},
    [IR_FMA_WIDE] = {.text = "uint64_t($0) * uint64_t($1) + $2"},
    [IR_DOT] = {.text = "uint(dot_of_bytes(int($0), int($1), 0)) + $2"},
    [IR_DIV] = {.text = "$0 / $1"},
    [IR_REM] = {.text = "$0 % $1"},
    [IR_MIN] = {.text = "min($0, $1)"},
    [IR_MAX] = {.text = "max($0, $1)"},
    [IR_AND] = {.text = "$0 & $1", .bool_text = "$0 && $1"},
    [IR_OR] = {.text = "$0 | $1", .bool_text = "$0 || $1"},
    [IR_XOR] = {.text = "$0 ^ $1"},
    [IR_ABS] = {.text = "abs($0)"},
    [IR_NEG] = {.text = "-$0", .rounds = true},
    [IR_NOT] = {.text = "!$0"},
    [IR_SHIFT_RIGHT] = {.text = "$0 >> $1"},
    /* A driver may multiply by the reciprocal, which for the largest divisors is subnormal. */
    [IR_QUOTIENT] = {.text = "abs($1) > 1e37 ? $0 * 0.25 / ($1 * 0.25) : $0 / $1", .rounds = true},
    [IR_SQRT] = {.text = "sqrt($0)", .rounds = true},
    [IR_WIDEN] = {.text = "$T($0)"},
    [IR_FLOOR] = {.text = "floor($0)", .rounds = true},
    [IR_CONVERT] = {.text = "$T($0)", .rounds = true},
    [IR_TRUNCATE] = {.text = "uint($0)"},
    [IR_EXP2] = {.text = "exp2($0)"},
    [IR_RATIO] = {.text = "$0 / $1", .rounds = true},
    [IR_EQ] = {.text = "$0 == $1"},
    [IR_NE] = {.text = "$0 != $1"},
    [IR_LT] = {.text = "$0 < $1"},
    [IR_SELECT] = {.text = "$0 ? $1 : $2"},
    [IR_RESIZE] = {.text = "$T($0)"},
    [IR_UNPACK_F16] = {.text = "UNPACK_F16($0)"},
    [IR_UNPACK_HIGH_F16] = {.text = "UNPACK_HIGH_F16($0)"},
    [IR_UNPACK_NORMAL_F16] = {.text = "unpackHalf2x16($0).x"},
    [IR_PACK] = {.text = "packFloat2x16(f16vec2($0, $1))"},
    [IR_FMA_HALVES] = {.text = "packFloat2x16(fma(F16S($0), F16S($1), F16S($2)))"},
    [IR_AND_XOR] = {.text = "$0 & $1 ^ $2"},
    [IR_VARIABLE] = {.text = "$0"},
    [IR_ASSIGN] = {.text = "$0 = $1;"},
    [IR_BARRIER] = {.text = "barrier();"},
    [IR_SHUFFLE_XOR] = {.text = "subgroupShuffleXor($0, $1)"},
    [IR_COOPERATIVE_CLEAR] = {.text = "SUMS(0)"},
    [IR_COOPERATIVE_MULTIPLY] = {.text = "$0 = coopMatMulAdd($1, $2, $0);"},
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
    int pushed_bytes; /* of the argument block */
    int smem_words;
    const ir_instruction *in; /* the instruction being printed */
    const ir_value *operands;
} printer;

static void indent(const printer *p)
{
    buffer_printf(p->out, "%*s", INDENT * p->depth, "");
}

#define PRINT_LINE(p, ...) \
    (indent(p), buffer_printf((p)->out, __VA_ARGS__), buffer_printf((p)->out, "\n"))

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

static bool is_guarded(const printer *p)
{
    return !ir_is_constant(p->operands[0]) || !p->operands[0].bits;
}

static void begin_access(printer *p)
{
    if (is_guarded(p))
        PRINT_LINE(p, "if (%s) {", value_name(p->operands[0]).text);
    else
        PRINT_LINE(p, "{");
    p->depth++;
}

static void end_access(printer *p)
{
    p->depth--;
    PRINT_LINE(p, "}");
}

/* The element of shared memory that holds an address. Whole elements of the offset are added last,
 * so that accesses from one base share their arithmetic. */
static phrase smem_index(const printer *p, ir_value base, int offset)
{
    const int bytes = p->smem_words * WORD_BYTES;
    return phrase_of("(%s + %du) / %du + %du", value_name(base).text, offset % bytes, bytes,
                     offset / bytes);
}

/* Shared memory is reached in whole elements, or words if it is less than one. */
static int access_words(const printer *p)
{
    return p->in->width * words_in(p->in->type) < p->smem_words ? 1 : p->smem_words;
}

static phrase smem_access(const printer *p, int word)
{
    const ir_value base = p->operands[1];
    const int offset = p->in->offset;
    if (access_words(p) == p->smem_words)
        return phrase_of("arena[%s]", smem_index(p, base, offset + word * WORD_BYTES).text);
    /* The mask shows the compiler how the words are aligned. */
    return phrase_of("arena[%s][((%s + %du) / 4u & %du) + %du]", smem_index(p, base, offset).text,
                     value_name(base).text, offset % (p->smem_words * WORD_BYTES),
                     p->smem_words - p->in->width * words_in(p->in->type), word);
}

static void read_smem(const printer *p)
{
    const int words = p->in->width * words_in(p->in->type);
    indent(p);
    buffer_printf(p->out, "%s data = %s(", vector_name(IR_U32, MAX(words, 2)).text,
                  vector_name(IR_U32, MAX(words, 2)).text);
    for (int word = 0; word < words; word += access_words(p))
        buffer_printf(p->out, "%s%s", word > 0 ? ", " : "", smem_access(p, word).text);
    buffer_printf(p->out, ");\n");
}

static void print_load(printer *p)
{
    const ir_type type = p->in->type;
    const int width = p->in->width;
    for (int i = 0; i < width; i++)
        PRINT_LINE(p, "%s v%" PRIu32 "%s;", glsl_types[type].scalar, p->in->result + (uint32_t)i,
                   is_guarded(p) ? " = 0" : "");
    begin_access(p);
    if (is_shared_access(p->operands))
        read_smem(p);
    else
        PRINT_LINE(p, "%s data = %s;", vector_name(type, width).text, device_memory(p).text);
    for (int i = 0; i < width; i++) {
        const phrase value = is_shared_access(p->operands)
                                 ? read_words(type, "data", i * words_in(type))
                                 : phrase_of("data%s", component(i, width));
        PRINT_LINE(p, "v%" PRIu32 " = %s;", p->in->result + (uint32_t)i, value.text);
    }
    end_access(p);
}

static void print_shared_store(const printer *p, const ir_value *values)
{
    const int words = words_in(p->in->type);
    const int access = access_words(p);
    for (int first = 0; first < p->in->width * words; first += access) {
        indent(p);
        buffer_printf(p->out, "%s = %s(", smem_access(p, first).text,
                      vector_name(IR_U32, access).text);
        for (int i = first; i < first + access; i++)
            buffer_printf(p->out, "%s%s(%s)%s", i > first ? ", " : "",
                          glsl_types[p->in->type].to_words, value_name(values[i / words]).text,
                          component(i % words, words));
        buffer_printf(p->out, ");\n");
    }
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

/* For the same reason, a byte is changed within its word, which other threads may be writing. */
static void print_byte_store(printer *p)
{
    begin_access(p);
    PRINT_LINE(p, "uint64_t at = %s;", address_of(p).text);
    PRINT_LINE(p, "uint shift = (uint(at) & 3u) * %du;", CHAR_BIT);
    PRINT_LINE(p, "atomicAnd(word_at(at & ~3ul).data, ~(%du << shift));", UCHAR_MAX);
    PRINT_LINE(p, "atomicOr(word_at(at & ~3ul).data, (%s & 0xffu) << shift);",
               value_name(p->operands[2]).text);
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

/* GLSL's B is k by n, so it is row-major where A is not. */
static void print_matrix_access(const printer *p)
{
    const ir_instruction *in = p->in;
    const bool loads = in->opcode == IR_COOPERATIVE_LOAD;
    const phrase matrix = value_name(loads ? (ir_value){.id = in->result} : p->operands[1]);
    if (loads)
        PRINT_LINE(p, "%s %s;", glsl_types[in->type].scalar, matrix.text);
    PRINT_LINE(p, "coopMat%s(%s, arena, %s, %du, gl_CooperativeMatrixLayout%sMajor);",
               loads ? "Load" : "Store", matrix.text,
               smem_index(p, p->operands[0], in->offset).text,
               in->source_offset / (p->smem_words * WORD_BYTES),
               in->variant != (in->type == IR_COLUMNS) ? "Row" : "Column");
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
        return read_words(type, "TAIL", (p->in->offset - p->pushed_bytes) / WORD_BYTES);
    if (opcode == IR_ARGUMENT)
        return read_words(type, "arguments", p->in->offset / WORD_BYTES);
    if (opcode == IR_BITCAST)
        return phrase_of("%s(%s($0))", glsl_types[type].from_words,
                         glsl_types[p->operands[0].type].to_words);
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
        buffer_printf(p->out, "%s v%" PRIu32 " = ", glsl_types[ir_result_type(in)].scalar,
                      in->result);
    expand_pattern(p, pattern_of(p).text);
    buffer_printf(p->out, "%s\n", in->result ? ";" : "");
    p->depth += patterns[in->opcode].opens_block;
}

static void print_main(const ir_kernel *kernel, buffer *out)
{
    printer p = {.out = out,
                 .depth = 1,
                 .pushed_bytes = pushed_bytes_of(&kernel->signature),
                 .smem_words = smem_words(kernel)};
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
            (p.in->width == 1 ? print_byte_store : print_narrow_store)(&p);
        else if (p.in->opcode == IR_COOPERATIVE_LOAD || p.in->opcode == IR_COOPERATIVE_STORE)
            print_matrix_access(&p);
        else
            print_from_pattern(&p);
    }
    buffer_printf(out, "}\n");
}

anyblasStatus_t glsl_print(const ir_kernel *kernel, bool hoists_loads, buffer *source)
{
    if (kernel->signature.features & ~(unsigned)(IR_FLOAT64 | IR_FULL_SUBGROUPS | IR_COOPERATIVE |
                                                 IR_DOT_PRODUCTS | IR_F16_PAIRS))
        return FAIL(ANYBLAS_STATUS_NOT_SUPPORTED, "kernel %s uses operations that GLSL lacks",
                    kernel->signature.name);
    print_declarations(kernel, hoists_loads, source);
    print_main(kernel, source);
    return source->failed ? FAIL_OUT_OF_MEMORY() : ANYBLAS_STATUS_SUCCESS;
}
