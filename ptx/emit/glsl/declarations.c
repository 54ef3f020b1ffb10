#include "ptx/emit/glsl/declarations.h"

#include "base/numeric.h"
#include "ptx/emit/glsl/names.h"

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

static bool is_access(const ir_instruction *in)
{
    return in->opcode == IR_LOAD || in->opcode == IR_STORE;
}

static bool has_narrow_accesses(const ir_kernel *kernel)
{
    return uses_opcode(kernel, IR_LOAD_NARROW) || uses_opcode(kernel, IR_STORE_NARROW);
}

static bool stores_bytes(const ir_kernel *kernel)
{
    for (uint32_t i = 0; i < kernel->instruction_count; i++)
        if (kernel->instructions[i].opcode == IR_STORE_NARROW && kernel->instructions[i].width == 1)
            return true;
    return false;
}

int smem_words(const ir_kernel *kernel)
{
    if (kernel->signature.features & IR_COOPERATIVE)
        return ir_matrix_alignment(&kernel->signature.matrix) / WORD_BYTES;
    int words = 1;
    for (uint32_t i = 0; i < kernel->instruction_count; i++) {
        const ir_instruction *in = &kernel->instructions[i];
        if (is_access(in) && is_shared_access(ir_operands(kernel, in)))
            words = MAX(words, in->width * words_in(in->type));
    }
    return words;
}

static void require(const char *extension, bool is_needed, buffer *out)
{
    if (is_needed)
        buffer_printf(out, "#extension GL_%s : require\n", extension);
}

static void print_extensions(const ir_kernel *kernel, bool hoists_loads, buffer *out)
{
    const unsigned features = kernel->signature.features;
    const ir_type element = kernel->signature.matrix.element;
    require("EXT_buffer_reference", true, out);
    require("EXT_shader_explicit_arithmetic_types_int64", true, out);
    require("EXT_control_flow_attributes", uses_opcode(kernel, IR_LOOP), out);
    require("EXT_shader_16bit_storage", has_narrow_accesses(kernel), out);
    require("KHR_shader_subgroup_basic", hoists_loads || features & IR_FULL_SUBGROUPS, out);
    require("KHR_shader_subgroup_shuffle", glsl_needs_shuffles(kernel), out);
    require("EXT_spirv_intrinsics", features & IR_DOT_PRODUCTS, out);
    require("KHR_memory_scope_semantics", features & IR_COOPERATIVE, out);
    require("KHR_cooperative_matrix", features & IR_COOPERATIVE, out);
    require("EXT_shader_explicit_arithmetic_types_float16",
            element == IR_F16 || features & IR_F16_PAIRS, out);
    require("EXT_shader_explicit_arithmetic_types_int8", element == IR_S8, out);
    require("EXT_bfloat16", element == IR_BF16, out);
}

static void print_interface(const ir_kernel *kernel, buffer *out)
{
    const ir_signature *signature = &kernel->signature;
    const int words = smem_words(kernel);
    buffer_printf(out, "\nlayout(local_size_x = %d) in;\n", signature->threads);
    if (signature->argument_bytes > 0)
        buffer_printf(out, "layout(push_constant) uniform Arguments { uint arguments[%d]; };\n",
                      CEIL_DIV(MIN(signature->argument_bytes, GLSL_PUSHED_BYTES), WORD_BYTES));
    if (signature->argument_bytes > GLSL_PUSHED_BYTES)
        buffer_printf(out,
                      "layout(buffer_reference) restrict readonly buffer Tail { uint words[]; };\n"
                      "#define TAIL Tail(%s).words\n",
                      read_words(IR_U64, "arguments", GLSL_HEAD_BYTES / WORD_BYTES).text);
    if (signature->shared_bytes > 0)
        buffer_printf(out, "shared %s arena[%d];\n", vector_name(IR_U32, words).text,
                      CEIL_DIV(signature->shared_bytes, words * WORD_BYTES));
}

/* One pointer type for each kind of access to device memory, since the type holds the alignment. */
static void print_references(const ir_kernel *kernel, buffer *out)
{
    bool declared[IR_TYPE_COUNT][IR_MAX_WIDTH + 1] = {{false}};
    for (uint32_t i = 0; i < kernel->instruction_count; i++) {
        const ir_instruction *in = &kernel->instructions[i];
        if (!is_access(in) || is_shared_access(ir_operands(kernel, in)) ||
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
    if (stores_bytes(kernel))
        buffer_printf(out, "layout(buffer_reference, buffer_reference_align = 4) "
                           "buffer word_at { uint data; };\n");
}

/* packDouble2x32 is undefined for Inf and NaN. */
static const char f64_macros[] = "#define F64_OF_WORDS(x) uint64BitsToDouble(packUint2x32(x))\n"
                                 "#define WORDS_OF_F64(x) unpackUint2x32(doubleBitsToUint64(x))\n";

/* unpackHalf2x16 may flush subnormal numbers, which here are scaled from their integer value. The
 * others have their exponent moved by 112, or by 224 to keep it all ones. */
static const char f16_macros[] =
    "#define WIDEN_F16(x) mix((x << 13) + mix(224u << 23, 112u << 23, x < 0x7c00u), \\\n"
    "    floatBitsToUint(float(x) * uintBitsToFloat(103u << 23)), x < 0x400u)\n"
    "#define UNPACK_F16(x) uintBitsToFloat((x & 0x8000u) << 16 | WIDEN_F16((x & 0x7fffu)))\n"
    "#define UNPACK_HIGH_F16(x) UNPACK_F16((x >> 16))\n";

static const char f16_pair_macros[] = "#define F16S unpackFloat2x16\n"
                                      "#define UNPACK_F16(word) float(F16S(word).x)\n"
                                      "#define UNPACK_HIGH_F16(word) float(F16S(word).y)\n";

static void print_matrix_types(const ir_matrix_shape *shape, buffer *out)
{
    const char *element = glsl_types[shape->element].scalar;
    buffer_printf(out,
                  "#define ROWS coopmat<%s, gl_ScopeSubgroup, %d, %d, gl_MatrixUseA>\n"
                  "#define COLUMNS coopmat<%s, gl_ScopeSubgroup, %d, %d, gl_MatrixUseB>\n"
                  "#define SUMS coopmat<%s, gl_ScopeSubgroup, %d, %d, gl_MatrixUseAccumulator>\n",
                  element, shape->m, shape->k, element, shape->k, shape->n,
                  shape->element == IR_S8 ? "int" : "float", shape->m, shape->n);
}

/* Vulkan does not say which threads make a subgroup, so where that matters it numbers them. */
static void print_thread_index(const ir_signature *signature, buffer *out)
{
    if (signature->features & IR_FULL_SUBGROUPS)
        buffer_printf(out, "#define THREAD (gl_SubgroupID * %du + gl_SubgroupInvocationID)\n",
                      signature->subgroup_lanes);
    else
        buffer_printf(out, "#define THREAD gl_LocalInvocationID.x\n");
}

/* Lavapipe makes a load that has one address for all threads even if none of them reaches it. Grids
 * are 1-D, so this adds a zero, but one that seems to vary. It is found ahead of any branch that
 * picks a thread, and from the lane, since in a block of one the thread's index is a constant. */
static const char varying_load_macro[] =
    "uint varying_zero = gl_SubgroupInvocationID * gl_WorkGroupID.y;\n"
    "#define LOAD_AT(address) (address + varying_zero)\n";

/* OpSDot on packed bytes. Only the latest compilers have a GLSL function for it. */
static const char dot_function[] =
    "spirv_instruction(extensions = [\"SPV_KHR_integer_dot_product\"], capabilities = [6018, "
    "6019], id = 4450)\n"
    "int dot_of_bytes(int x, int y, spirv_literal int packing);\n";

static void print_macros(const ir_kernel *kernel, bool hoists_loads, buffer *out)
{
    buffer_printf(out, "%s",
                  hoists_loads ? varying_load_macro : "#define LOAD_AT(address) (address)\n");
    print_thread_index(&kernel->signature, out);
    if (kernel->signature.features & IR_COOPERATIVE)
        print_matrix_types(&kernel->signature.matrix, out);
    if (kernel->signature.features & IR_DOT_PRODUCTS)
        buffer_printf(out, "%s", dot_function);
    if (kernel->signature.features & IR_FLOAT64)
        buffer_printf(out, "%s", f64_macros);
    if (kernel->signature.features & IR_F16_PAIRS)
        buffer_printf(out, "%s", f16_pair_macros);
    else if (uses_opcode(kernel, IR_UNPACK_F16) || uses_opcode(kernel, IR_UNPACK_HIGH_F16))
        buffer_printf(out, "%s", f16_macros);
}

void print_declarations(const ir_kernel *kernel, bool hoists_loads, buffer *out)
{
    buffer_printf(out, "#version 450\n// %s\n", kernel->signature.name);
    print_extensions(kernel, hoists_loads, out);
    print_interface(kernel, out);
    print_references(kernel, out);
    print_macros(kernel, hoists_loads, out);
}
