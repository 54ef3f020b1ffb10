#include "base/error.h"
#include "base/numeric.h"
#include "ptx/ir/ir.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    ir_type type; /* IR_VOID while the value is not in scope */
    bool is_variable;
} value_state;

typedef struct {
    ir_opcode opener; /* IR_IF, IR_ELSE or IR_LOOP */
    uint32_t first_id;
    bool has_exit;
} scope;

typedef struct {
    const ir_kernel *kernel;
    const ir_limits *limits;
    value_state *values;
    uint32_t next_id;
    scope scopes[IR_MAX_DEPTH];
    int depth;
} verifier;

/* Each check returns what is wrong, or NULL. */

static const char *check_signature(const ir_signature *signature, const ir_limits *limits)
{
    if (!isalpha((unsigned char)signature->name[0]) ||
        !memchr(signature->name, '\0', sizeof signature->name))
        return "the name is not an identifier";
    for (const char *c = signature->name; *c; c++)
        if (!isalnum((unsigned char)*c) && *c != '_')
            return "the name is not an identifier";
    if (signature->threads < 1 || signature->threads > limits->max_threads)
        return "the device cannot run that many threads in a block";
    if (signature->shared_bytes < 0 || signature->shared_bytes > limits->max_shared_bytes)
        return "the device does not have that much shared memory";
    if (signature->argument_bytes < 0 || signature->argument_bytes > IR_MAX_ARGUMENT_BYTES)
        return "the argument block is too large";
    if (signature->cluster_blocks > (limits->features & IR_HOPPER ? 8 : 1))
        return "the device cannot run that many blocks in a cluster";
    if (signature->features & IR_FULL_SUBGROUPS &&
        (limits->subgroup_lanes < 1 || signature->threads % limits->subgroup_lanes != 0))
        return "the block is not made of full subgroups";
    if (signature->features & IR_COOPERATIVE && signature->matrix.element == IR_VOID)
        return "the device has no cooperative matrices of this type";
    return NULL;
}

static bool matches(char letter, ir_type type, const ir_instruction *in)
{
    switch (letter) {
    case 'b':
        return type == IR_BOOL;
    case 'w':
        return type == IR_U32;
    case 'f':
        return type == IR_F32;
    case 'g':
        return type == IR_U64;
    case 'p':
        return type == IR_U32 || type == IR_U64;
    case 'r':
        return type == IR_ROWS;
    case 'c':
        return type == IR_COLUMNS;
    case 'n':
        return (IR_NUMBERS & 1 << type) != 0;
    default:
        return type == in->type;
    }
}

static const char *check_operand(const verifier *v, const ir_instruction *in, char letter,
                                 ir_value x)
{
    if (!matches(letter, x.type, in))
        return "an operand has the wrong type";
    if (!ir_is_constant(x) && (x.id >= v->next_id || v->values[x.id].type != x.type))
        return "an operand is not in scope";
    if (letter == 'v' && !v->values[x.id].is_variable)
        return "only a variable can be assigned";
    return NULL;
}

static bool is_mma_shape(const ir_instruction *in)
{
    const bool is_narrowest = in->width == 1 && in->variant == (in->type == IR_F16 ? 2 : 1);
    if (in->type == IR_F64)
        return is_narrowest || in->variant == 2;
    return (in->width == 2 && in->variant == 2) ||
           (is_narrowest && (in->type == IR_F16 || in->type == IR_S8));
}

/* Checks `count` operands from `first` on, as if the instruction had `type`. */
static const char *check_run(const verifier *v, const ir_instruction *in, int first, int count,
                             char letter, ir_type type)
{
    const ir_instruction typed = {.type = type};
    const char *fault = NULL;
    for (int i = first; i < first + count && !fault; i++)
        fault = check_operand(v, &typed, letter, ir_operands(v->kernel, in)[i]);
    return fault;
}

static const char *check_mma(const verifier *v, const ir_instruction *in)
{
    const int sums = 2 * in->variant;
    const int cores = (in->variant + 1) * in->width;
    if (!is_mma_shape(in) || in->operand_count != sums + cores)
        return "no tensor core has this shape";
    const char *fault = check_run(v, in, 0, sums, 'v', ir_sum_type(in->type));
    return fault ? fault : check_run(v, in, sums, cores, 'T', ir_carrier_type(in->type));
}

static const char *check_wgmma(const verifier *v, const ir_instruction *in)
{
    const int sums = ir_wgmma_sums(in);
    if (sums < 4 || sums > IR_MAX_WGMMA_SUMS ||
        sums % (in->type == IR_S8 && sums > 16 ? 8 : 4) != 0)
        return "no tensor core has this shape";
    if (in->variant & (IR_TRANSPOSED_A | IR_TRANSPOSED_B) && !(IR_HALVES & 1 << in->type))
        return "only 16-bit operands can be transposed";
    const char *fault = check_run(v, in, 0, 2, 'T', IR_U64);
    fault = fault ? fault : check_run(v, in, 2, 1, 'T', IR_BOOL);
    fault = fault ? fault : check_run(v, in, 3 + sums, in->operand_count - 3 - sums, 'T', IR_U32);
    return fault ? fault : check_run(v, in, 3, sums, 'v', ir_sum_type(in->type));
}

static const char *check_operands(const verifier *v, const ir_instruction *in)
{
    const bool multiplies = ir_opcode_rules[in->opcode].operands[0] == '*';
    if (multiplies && in->offset && !(IR_FP8S & 1 << in->type))
        return "only 8-bit floats can be mixed";
    if (multiplies)
        return in->opcode == IR_MMA ? check_mma(v, in) : check_wgmma(v, in);
    int checked = 0;
    for (const char *letter = ir_opcode_rules[in->opcode].operands; *letter; letter++) {
        for (int i = 0; i < (*letter == 'V' ? in->width : 1); i++) {
            if (checked == in->operand_count)
                return "an operand is missing";
            const char *fault =
                check_operand(v, in, *letter, ir_operands(v->kernel, in)[checked++]);
            if (fault)
                return fault;
        }
    }
    return checked == in->operand_count ? NULL : "there are too many operands";
}

static const char *check_access(const verifier *v, const ir_instruction *in, ir_value address,
                                int32_t offset)
{
    const int bytes = in->width * ir_type_bytes(in->type);
    if (bytes > 16)
        return "an access is wider than 16 bytes";
    if (ir_is_constant(address))
        return "an address is a constant";
    if (offset % bytes != 0)
        return "an offset is misaligned";
    if (address.type == IR_U32 &&
        (offset < 0 || offset > v->kernel->signature.shared_bytes - bytes))
        return "an offset is outside shared memory";
    return NULL;
}

static const char *check_matrix_access(const verifier *v, const ir_instruction *in)
{
    const ir_signature *signature = &v->kernel->signature;
    const ir_matrix_runs runs = ir_runs_of(&signature->matrix, in);
    const int run_bytes = runs.elements * runs.element_bytes;
    const int pitch = in->source_offset;
    if (pitch % 16 != 0 || pitch < run_bytes)
        return "the pitch is misaligned, or shorter than a run";
    if (in->offset % MIN(run_bytes, 16) != 0)
        return "an offset is misaligned";
    if (in->offset < 0 ||
        in->offset + (int64_t)(runs.count - 1) * pitch + run_bytes > signature->shared_bytes)
        return "an offset is outside shared memory";
    return NULL;
}

/* The rules that the opcode table cannot state. */
static const char *check_meaning(const verifier *v, const ir_instruction *in)
{
    const int bytes = ir_type_bytes(in->type);
    const ir_value *x = ir_operands(v->kernel, in);
    const char *fault = NULL;
    switch (in->opcode) {
    case IR_ARGUMENT:
        if (in->offset < 0 || in->offset > v->kernel->signature.argument_bytes - bytes)
            return "it is outside the argument block";
        return in->offset % bytes == 0 ? NULL : "an offset is misaligned";
    case IR_DIV:
    case IR_REM:
        return ir_is_constant(x[1]) && x[1].bits == 0 ? "it divides by zero" : NULL;
    case IR_RESIZE:
        return IR_INTEGERS & 1 << x[0].type ? NULL : "an operand has the wrong type";
    case IR_CONVERT:
        return IR_INTEGERS & 1 << x[0].type || (x[0].type == IR_F64 && in->type == IR_F32)
                   ? NULL
                   : "an operand has the wrong type";
    case IR_BITCAST:
        return ir_type_bytes(x[0].type) == bytes ? NULL : "it changes the size";
    case IR_LOAD:
    case IR_LOAD_REMOTE:
    case IR_STORE:
        return check_access(v, in, x[1], in->offset);
    case IR_LOAD_NARROW:
    case IR_STORE_NARROW:
        if (in->width != 1 && in->width != 2)
            return "it does not take this width";
        return in->offset % in->width == 0 ? NULL : "an offset is misaligned";
    case IR_LOAD_MATRIX:
    case IR_STORE_MATRIX:
        return check_access(v, &(ir_instruction){.type = IR_U32, .width = 4}, x[0], in->offset);
    case IR_COOPERATIVE_LOAD:
    case IR_COOPERATIVE_STORE:
        return check_matrix_access(v, in);
    case IR_TMA_PREFETCH:
    case IR_TMA_LOAD:
    case IR_TMA_STORE:
        if (in->source_offset < 0 ||
            in->source_offset > v->kernel->signature.argument_bytes - IR_TMA_MAP_BYTES)
            return "it is outside the argument block";
        return in->source_offset % 64 == 0 ? NULL : "an offset is misaligned";
    case IR_BULK_LOAD:
    case IR_BULK_PREFETCH:
        return in->source_offset > 0 && (in->offset | in->source_offset) % 16 == 0
                   ? NULL
                   : "the size or an offset is misaligned";
    case IR_COPY_ASYNC:
        fault = check_access(v, in, x[1], in->offset);
        return fault ? fault : check_access(v, in, x[2], in->source_offset);
    case IR_COPY_WAIT:
    case IR_TMA_WAIT:
    case IR_WGMMA_WAIT:
        return in->offset < 0 ? "the count is negative" : NULL;
    default:
        return NULL;
    }
}

static const char *open_scope(verifier *v, ir_opcode opener)
{
    if (v->depth == IR_MAX_DEPTH)
        return "it is nested too deeply";
    v->scopes[v->depth++] = (scope){.opener = opener, .first_id = v->next_id};
    return NULL;
}

static const char *close_scope(verifier *v, ir_opcode opener, ir_opcode other_opener)
{
    const scope *closing = v->depth > 0 ? &v->scopes[v->depth - 1] : NULL;
    if (!closing || (closing->opener != opener && closing->opener != other_opener))
        return "it matches no open if or loop";
    if (opener == IR_LOOP && !closing->has_exit)
        return "the loop has no exit";
    for (uint32_t id = closing->first_id; id < v->next_id; id++)
        v->values[id].type = IR_VOID;
    v->depth--;
    return NULL;
}

static const char *exit_loop(verifier *v)
{
    for (int i = v->depth - 1; i >= 0; i--) {
        if (v->scopes[i].opener == IR_LOOP) {
            v->scopes[i].has_exit = true;
            return NULL;
        }
    }
    return "it is outside any loop";
}

static const char *follow_control(verifier *v, ir_opcode opcode)
{
    const char *fault = NULL;
    switch (opcode) {
    case IR_IF:
    case IR_LOOP:
        return open_scope(v, opcode);
    case IR_ELSE:
        fault = close_scope(v, IR_IF, IR_IF);
        return fault ? fault : open_scope(v, IR_ELSE);
    case IR_END_IF:
        return close_scope(v, IR_IF, IR_ELSE);
    case IR_END_LOOP:
        return close_scope(v, IR_LOOP, IR_LOOP);
    case IR_BREAK_IF:
        return exit_loop(v);
    default:
        return NULL;
    }
}

static const char *define_results(verifier *v, const ir_instruction *in)
{
    const uint32_t count = (uint32_t)ir_result_count(in);
    if (count > 0 && (in->result != v->next_id || count > v->kernel->value_count - v->next_id))
        return "its results are misnumbered";
    for (uint32_t i = 0; i < count; i++)
        v->values[v->next_id++] = (value_state){ir_result_type(in), in->opcode == IR_VARIABLE};
    return NULL;
}

static const char *check_instruction(verifier *v, const ir_instruction *in)
{
    const ir_opcode_rule *rule = &ir_opcode_rules[in->opcode];
    if (ir_features_of(in) & ~v->limits->features)
        return "the device lacks this feature";
    if (rule->types && !(rule->types & 1U << in->type))
        return "it does not take this type";
    if (!is_power_of_two(in->width) || in->width > IR_MAX_WIDTH)
        return "the width must be 1, 2 or 4";
    const char *fault = check_operands(v, in);
    fault = fault ? fault : check_meaning(v, in);
    fault = fault ? fault : follow_control(v, in->opcode);
    return fault ? fault : define_results(v, in);
}

static anyblasStatus_t check_body(verifier *v)
{
    const char *name = v->kernel->signature.name;
    for (uint32_t i = 0; i < v->kernel->instruction_count; i++) {
        const ir_instruction *in = &v->kernel->instructions[i];
        const char *fault = check_instruction(v, in);
        if (fault)
            return FAIL(ANYBLAS_STATUS_INTERNAL_ERROR, "kernel %s, instruction %u (%s %s): %s",
                        name, i, ir_opcode_rules[in->opcode].name, ir_type_name(in->type), fault);
    }
    if (v->depth > 0)
        return FAIL(ANYBLAS_STATUS_INTERNAL_ERROR, "kernel %s: an if or a loop is left open", name);
    return ANYBLAS_STATUS_SUCCESS;
}

anyblasStatus_t ir_verify(const ir_kernel *kernel, const ir_limits *limits)
{
    const char *fault = check_signature(&kernel->signature, limits);
    if (fault)
        return FAIL(ANYBLAS_STATUS_INTERNAL_ERROR, "kernel %.63s: %s", kernel->signature.name,
                    fault);
    verifier v = {.kernel = kernel, .limits = limits, .next_id = 1};
    v.values = calloc(MAX(kernel->value_count, 1), sizeof *v.values);
    if (!v.values)
        return FAIL_OUT_OF_MEMORY();
    const anyblasStatus_t status = check_body(&v);
    free(v.values);
    return status;
}
