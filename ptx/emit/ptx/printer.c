#include "ptx/emit/ptx/printer.h"

#include "base/error.h"
#include "base/numeric.h"
#include "ptx/emit/ptx/forms.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name, *untyped, *register_prefix;
} types[IR_TYPE_COUNT] = {
    [IR_BOOL] = {"pred", "pred", "%p"}, [IR_U32] = {"u32", "b32", "%r"},
    [IR_U64] = {"u64", "b64", "%d"},    [IR_F32] = {"f32", "b32", "%f"},
    [IR_F64] = {"f64", "b64", "%fd"},   [IR_F16] = {"f16", NULL, NULL},
    [IR_BF16] = {"bf16", NULL, NULL},   [IR_TF32] = {"tf32", NULL, NULL},
    [IR_S8] = {"s8", NULL, NULL},       [IR_E4M3] = {"e4m3", NULL, NULL},
    [IR_E5M2] = {"e5m2", NULL, NULL},
};

typedef struct {
    uint32_t uses;
    uint32_t number; /* of its register, among those of its type */
} value_state;

typedef struct {
    uint32_t label;
    ir_opcode opener;
} scope;

typedef struct {
    const ir_kernel *kernel;
    buffer body;
    value_state *values;
    uint32_t register_counts[IR_TYPE_COUNT];
    scope scopes[IR_MAX_DEPTH];
    int depth;
    uint32_t label_count;
    int ptx_version;
} printer;

static void print_text(printer *p, const char *text)
{
    buffer_append(&p->body, text, strlen(text));
}

static void print_value(printer *p, ir_value x)
{
    if (!ir_is_constant(x))
        buffer_printf(&p->body, "%s%u", types[x.type].register_prefix, p->values[x.id].number);
    else if (x.type == IR_BOOL)
        print_text(p, x.bits ? "%true" : "%false");
    else if (x.type == IR_F32)
        buffer_printf(&p->body, "0f%08" PRIX64, x.bits);
    else if (x.type == IR_F64)
        buffer_printf(&p->body, "0d%016" PRIX64, x.bits);
    else
        buffer_printf(&p->body, "%" PRIu64, x.bits);
}

static void print_list(printer *p, const ir_value *values, int count, bool in_braces)
{
    for (int i = 0; i < count; i++) {
        print_text(p, i > 0 ? ", " : in_braces ? "{" : "");
        print_value(p, values[i]);
    }
    print_text(p, in_braces ? "}" : "");
}

static ir_value result_of(const ir_instruction *in, int index)
{
    return (ir_value){.id = in->result + (uint32_t)index, .type = ir_result_type(in)};
}

static void print_results(printer *p, const ir_instruction *in, bool in_braces)
{
    ir_value results[IR_MAX_WIDTH];
    const int count = ir_result_count(in);
    for (int i = 0; i < count; i++)
        results[i] = result_of(in, i);
    print_list(p, results, count, in_braces || count > 1);
}

static void print_address(printer *p, ir_value base, int32_t offset)
{
    print_text(p, "[");
    print_value(p, base);
    buffer_printf(&p->body, "+%d]", offset);
}

static bool is_true(ir_value guard)
{
    return ir_is_constant(guard) && guard.bits;
}

static void print_guard(printer *p, ir_value guard)
{
    if (is_true(guard))
        return;
    print_text(p, "@");
    print_value(p, guard);
    print_text(p, " ");
}

static uint32_t loop_label(const printer *p)
{
    int i = p->depth - 1;
    while (i > 0 && p->scopes[i].opener != IR_LOOP)
        i--;
    return p->scopes[i].label;
}

static void print_field(printer *p, const ir_instruction *in, char field)
{
    const ir_value *x = ir_operands(p->kernel, in);
    switch (field) {
    case 'r':
    case 'R':
        print_results(p, in, field == 'R');
        break;
    case 'v':
        print_list(p, x + in->operand_count - in->width, in->width,
                   in->width > 1 || in->opcode == IR_STORE_MATRIX);
        break;
    case 't':
        print_text(p, types[in->type].name);
        break;
    case 'b':
        print_text(p, types[in->type].untyped);
        break;
    case 's':
        print_text(p, types[x[0].type].name);
        break;
    case 'o':
    case 'O':
        buffer_printf(&p->body, "%d", field == 'o' ? in->offset : in->source_offset);
        break;
    case 'N':
        buffer_printf(&p->body, "%d", 8 * in->width);
        break;
    case 'x':
        buffer_printf(&p->body, ".x%d%s", in->width, in->variant ? ".trans" : "");
        break;
    case 'g':
        print_guard(p, x[0]);
        break;
    case 'a':
        print_address(p, x[1], in->offset);
        break;
    case 'm':
        print_text(p, x[1].type == IR_U64 ? "global" : "shared");
        break;
    case 'w':
        print_text(p, in->width == 4 ? ".v4" : in->width == 2 ? ".v2" : "");
        break;
    case 'd':
        print_text(p, in->variant & IR_RAGGED ? "4d" : "3d");
        break;
    case 'D':
        if (in->variant & IR_RAGGED)
            buffer_printf(&p->body, ", %d", TMA_WINDOW);
        break;
    case 'l':
    case 'L':
        buffer_printf(&p->body, "L%u",
                      field == 'L' ? loop_label(p) : p->scopes[p->depth - 1].label);
        break;
    default:
        print_value(p, x[field - '0']);
    }
}

static void print_pattern(printer *p, const ir_instruction *in, const char *pattern)
{
    for (const char *field = strchr(pattern, '$'); field; field = strchr(pattern, '$')) {
        buffer_append(&p->body, pattern, (size_t)(field - pattern));
        print_field(p, in, field[1]);
        pattern = field + 2;
    }
    print_text(p, pattern);
}

static void print_statement(printer *p, const ir_instruction *in)
{
    const ptx_form *form = &ptx_forms[in->opcode];
    const bool is_other = form->other_pattern && (IR_FLOATS & 1 << in->type || in->variant % 2);
    const char *pattern = is_other ? form->other_pattern : form->pattern;
    print_text(p, "\t");
    print_pattern(p, in, pattern);
    print_text(p, pattern[0] == '{' ? "\n" : ";\n");
}

static bool is_load(const ir_instruction *in)
{
    return in->opcode == IR_LOAD || in->opcode == IR_LOAD_NARROW || in->opcode == IR_LOAD_REMOTE;
}

static void print_load(printer *p, const ir_instruction *in)
{
    for (int i = 0; i < ir_result_count(in) && !is_true(ir_operands(p->kernel, in)[0]); i++) {
        buffer_printf(&p->body, "\tmov.%s ", types[ir_result_type(in)].untyped);
        print_value(p, result_of(in, i));
        print_text(p, ", 0;\n");
    }
    print_statement(p, in);
}

static const char *sum_name(const ir_instruction *in)
{
    return in->type == IR_S8 ? "s32" : types[ir_sum_type(in->type)].name;
}

static void print_mma(printer *p, const ir_instruction *in)
{
    const ir_value *x = ir_operands(p->kernel, in);
    const int sums = 2 * in->variant;
    const int a_cores = in->variant * in->width;
    const int core_k = in->type == IR_F64 ? 4 : 16 / ir_type_bytes(in->type);
    if (IR_FP8S & 1 << in->type)
        p->ptx_version = MAX(p->ptx_version, FP8_MMA_PTX_VERSION);
    buffer_printf(&p->body, "\tmma.sync.aligned.m%dn8k%d.row.col.%s.%s.%s.%s ", 8 * in->variant,
                  core_k * in->width, sum_name(in), types[in->type].name,
                  types[ir_second_type(in)].name, sum_name(in));
    const int lists[][2] = {{0, sums}, {sums, a_cores}, {sums + a_cores, in->width}, {0, sums}};
    for (int i = 0; i < COUNT_OF(lists); i++) {
        print_list(p, x + lists[i][0], lists[i][1], true);
        print_text(p, i + 1 < COUNT_OF(lists) ? ", " : ";\n");
    }
}

static void print_wgmma(printer *p, const ir_instruction *in)
{
    const int sums = ir_wgmma_sums(in);
    const bool in_registers = in->variant & IR_A_IN_REGISTERS;
    buffer_printf(&p->body, "\twgmma.mma_async.sync.aligned.m64n%dk%d.%s.%s.%s ", 2 * sums,
                  32 / ir_type_bytes(in->type), sum_name(in), types[in->type].name,
                  types[ir_second_type(in)].name);
    print_list(p, ir_operands(p->kernel, in) + 3, sums, true);
    print_pattern(p, in, in_registers ? ", " : ", $0");
    if (in_registers)
        print_list(p, ir_operands(p->kernel, in) + 3 + sums, 4, true);
    print_pattern(p, in, in->type == IR_S8 ? ", $1, $2" : ", $1, $2, 1, 1");
    if (IR_HALVES & 1 << in->type && !in_registers)
        print_text(p, in->variant & IR_TRANSPOSED_A ? ", 1" : ", 0");
    if (IR_HALVES & 1 << in->type)
        print_text(p, in->variant & IR_TRANSPOSED_B ? ", 1" : ", 0");
    print_text(p, ";\n");
}

/* Only 16-byte copies may bypass L1. The prefetch turns a tile's short runs into whole lines. */
static void print_async_copy(printer *p, const ir_instruction *in)
{
    const ir_value *x = ir_operands(p->kernel, in);
    const int bytes = in->width * ir_type_bytes(in->type);
    buffer_printf(&p->body, "\tcp.async.%s.shared.global.L2::128B ", bytes == 16 ? "cg" : "ca");
    print_pattern(p, in, "$a, ");
    print_address(p, x[2], in->source_offset);
    buffer_printf(&p->body, ", %d", bytes);
    print_pattern(p, in, is_true(x[0]) ? ";\n" : ", !$0;\n");
}

/* ptxas divides by a constant as slowly as by a variable. For a 32-bit x, the high half of
 * x * (2^64 / divisor, rounded up) is the exact quotient. */
static void print_constant_division(printer *p, const ir_instruction *in, uint64_t divisor)
{
    const bool is_quotient = in->opcode == IR_DIV;
    if (is_power_of_two((int64_t)divisor)) {
        print_pattern(p, in, is_quotient ? "\tshr.u32 $r, $0, " : "\tand.b32 $r, $0, ");
        buffer_printf(&p->body, "%" PRIu64 ";\n",
                      is_quotient ? (uint64_t)__builtin_ctzll(divisor) : divisor - 1);
        return;
    }
    print_pattern(p, in, "\t{\n\t.reg .u64 %q;\n\t.reg .u64 %x;\n\tcvt.u64.u32 %x, $0;\n");
    buffer_printf(&p->body, "\tmul.hi.u64 %%q, %%x, %" PRIu64 ";\n", UINT64_MAX / divisor + 1);
    if (!is_quotient)
        print_pattern(p, in, "\tmad.lo.u64 %q, %q, -$1, %x;\n");
    print_pattern(p, in, "\tcvt.u32.u64 $r, %q;\n\t}\n");
}

static void print_control(printer *p, const ir_instruction *in)
{
    if (in->opcode == IR_IF || in->opcode == IR_LOOP)
        p->scopes[p->depth++] = (scope){p->label_count++, in->opcode};
    scope *innermost = &p->scopes[p->depth - 1];
    if (in->opcode == IR_LOOP)
        print_pattern(p, in, "$l_top:\n");
    if (ptx_forms[in->opcode].pattern)
        print_statement(p, in);
    if (in->opcode == IR_ELSE) {
        print_pattern(p, in, "$l_skip:\n");
        innermost->opener = IR_ELSE;
    }
    if (in->opcode == IR_END_IF || in->opcode == IR_END_LOOP) {
        print_pattern(p, in, innermost->opener == IR_IF ? "$l_skip:\n" : "$l_end:\n");
        p->depth--;
    }
}

static void print_instruction(printer *p, const ir_instruction *in)
{
    p->ptx_version = MAX(p->ptx_version, ptx_forms[in->opcode].ptx_version);
    const bool divides = in->opcode == IR_DIV || in->opcode == IR_REM;
    if (divides && in->type == IR_U32 && ir_is_constant(ir_operands(p->kernel, in)[1]))
        print_constant_division(p, in, ir_operands(p->kernel, in)[1].bits);
    else if (in->opcode >= IR_IF && in->opcode <= IR_END_LOOP)
        print_control(p, in);
    else if (is_load(in))
        print_load(p, in);
    else if (in->opcode == IR_MMA)
        print_mma(p, in);
    else if (in->opcode == IR_WGMMA)
        print_wgmma(p, in);
    else if (in->opcode == IR_COPY_ASYNC)
        print_async_copy(p, in);
    else
        print_statement(p, in);
}

/* Whether instruction i only feeds the assignment after it. It can then write the variable itself,
 * which halves a mainloop's text and so the driver's compile time. */
static bool feeds_assignment(const printer *p, uint32_t i)
{
    const ir_instruction *in = &p->kernel->instructions[i];
    return i + 1 < p->kernel->instruction_count && in[1].opcode == IR_ASSIGN && in->result != 0 &&
           ir_result_count(in) == 1 && !is_load(in) &&
           ir_operands(p->kernel, in + 1)[1].id == in->result && p->values[in->result].uses == 1;
}

static void print_body(printer *p)
{
    const ir_instruction *instructions = p->kernel->instructions;
    for (uint32_t i = 0; i < p->kernel->instruction_count; i++)
        for (int j = 0; j < instructions[i].operand_count; j++)
            p->values[ir_operands(p->kernel, &instructions[i])[j].id].uses++;

    for (uint32_t i = 0; i < p->kernel->instruction_count; i++) {
        const ir_instruction *in = &instructions[i];
        if (feeds_assignment(p, i)) {
            p->values[in->result].number = p->values[ir_operands(p->kernel, in + 1)[0].id].number;
            i++;
        } else {
            for (int j = 0; j < ir_result_count(in); j++)
                p->values[result_of(in, j).id].number = p->register_counts[ir_result_type(in)]++;
        }
        print_instruction(p, in);
    }
}

static void print_header(const printer *p, const sm_target *target, buffer *out)
{
    const ir_signature *signature = &p->kernel->signature;
    buffer_printf(out, ".version %d.%d\n.target %s\n.address_size 64\n\n", p->ptx_version / 10,
                  p->ptx_version % 10, target->name);
    buffer_printf(out, ".extern .shared .align %d .b8 arena[];\n\n", IR_SHARED_ALIGNMENT);
    buffer_printf(out, ".visible .entry %s(", signature->name);
    if (signature->argument_bytes > 0)
        buffer_printf(out, ".param .align %d .b8 arguments[%d]",
                      signature->features & IR_HOPPER ? 64 : 8, signature->argument_bytes);
    buffer_printf(out, ")\n.reqntid %d\n", signature->threads);
    /* A tighter budget is for few kernels: ptxas tends to overshoot one, and spills. */
    if (signature->most_registers > 0)
        buffer_printf(out, ".maxnreg %d\n", signature->most_registers);
    else if (signature->spends_registers)
        buffer_printf(out, ".minnctapersm 1\n");
    if (signature->cluster_blocks > 1)
        buffer_printf(out, ".reqnctapercluster %d\n", signature->cluster_blocks);
    buffer_printf(out, "{\n");
    for (ir_type type = IR_BOOL; type < IR_TYPE_COUNT; type++)
        if (p->register_counts[type] > 0)
            buffer_printf(out, "\t.reg .%s %s<%u>;\n",
                          IR_INTEGERS & 1 << type ? types[type].untyped : types[type].name,
                          types[type].register_prefix, p->register_counts[type]);
    buffer_printf(out, "\t.reg .pred %%true, %%false;\n\n");
    buffer_printf(out, "\tmov.pred %%true, 1;\n\tmov.pred %%false, 0;\n");
}

anyblasStatus_t ptx_print(const ir_kernel *kernel, const sm_target *target, buffer *source)
{
    printer p = {.kernel = kernel, .ptx_version = target->ptx_version};
    p.values = calloc(kernel->value_count, sizeof *p.values);
    if (!p.values)
        return FAIL_OUT_OF_MEMORY();
    print_body(&p);
    print_header(&p, target, source);
    buffer_append(source, p.body.data, p.body.size);
    buffer_printf(source, "\tret;\n}\n");
    const bool failed = p.body.failed || source->failed;
    buffer_free(&p.body);
    free(p.values);
    return failed ? FAIL_OUT_OF_MEMORY() : ANYBLAS_STATUS_SUCCESS;
}

bool ptx_is_relocatable(const buffer *source)
{
    return !strstr(source->data, "setmaxnreg") && !strstr(source->data, "vote.sync");
}
