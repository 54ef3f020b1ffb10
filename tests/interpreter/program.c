#include "tests/interpreter/program.h"

#include "base/error.h"
#include "base/numeric.h"
#include "tests/interpreter/operations.h"
#include "tests/interpreter/registers.h"
#include "tests/support/memory.h"

#include <stdlib.h>

static void *copy_array(const void *from, uint32_t count, size_t element_bytes)
{
    void *copy = host_array(count, element_bytes);
    return count > 0 ? memcpy(copy, from, count * element_bytes) : copy;
}

static uint32_t count_operands(const ir_kernel *kernel)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < kernel->instruction_count; i++) {
        const ir_instruction *in = &kernel->instructions[i];
        count = MAX(count, in->first_operand + (uint32_t)in->operand_count);
    }
    return count;
}

static ir_kernel copy_kernel(const ir_kernel *kernel)
{
    ir_kernel copy = *kernel;
    copy.instructions =
        copy_array(kernel->instructions, kernel->instruction_count, sizeof(ir_instruction));
    copy.operands = copy_array(kernel->operands, count_operands(kernel), sizeof(ir_value));
    return copy;
}

static anyblasStatus_t choose_operations(program *code)
{
    for (uint32_t i = 0; i < code->kernel.instruction_count; i++) {
        const ir_instruction *in = &code->kernel.instructions[i];
        code->steps[i] = (step){.run = find_operation(in->opcode, in->type), .in = in};
        code->awaits_grid |= in->opcode == IR_AWAIT_GRID;
        code->uses_warpgroups |= (ir_features_of(in) & IR_HOPPER) != 0;
        if (!code->steps[i].run)
            return FAIL(ANYBLAS_STATUS_NOT_SUPPORTED,
                        "kernel %s, instruction %u: the interpreter has no operation for %s %s",
                        code->kernel.signature.name, i, ir_opcode_rules[in->opcode].name,
                        ir_type_name(in->type));
    }
    return ANYBLAS_STATUS_SUCCESS;
}

static bool *find_wgmma_values(const ir_kernel *kernel)
{
    bool *is_held = host_array(kernel->value_count, sizeof *is_held);
    for (uint32_t i = 0; i < kernel->instruction_count; i++) {
        const ir_instruction *in = &kernel->instructions[i];
        const ir_value *operands = ir_operands(kernel, in);
        for (int j = WGMMA_FIRST_SUM; in->opcode == IR_WGMMA && j < in->operand_count; j++)
            is_held[operands[j].id] = !ir_is_constant(operands[j]);
    }
    return is_held;
}

/* Only the steps that name a register of some wgmma pay for the check. */
static void guard_wgmma_values(program *code)
{
    bool *is_held = find_wgmma_values(&code->kernel);
    for (step *s = code->steps; s < code->steps + code->kernel.instruction_count; s++) {
        bool names_one = false;
        for (int i = 0; i < ir_result_count(s->in); i++)
            names_one |= is_held[s->in->result + (uint32_t)i];
        for (int i = 0; i < s->in->operand_count; i++)
            names_one |= is_held[ir_operands(&code->kernel, s->in)[i].id];
        if (names_one && s->in->opcode != IR_WGMMA) {
            s->unchecked = s->run;
            s->run = run_beside_wgmma;
        }
    }
    free(is_held);
}

static void find_partners(step *steps, uint32_t count)
{
    uint32_t open[IR_MAX_DEPTH] = {0}, loops[IR_MAX_DEPTH + 1] = {0};
    int depth = 0, loop_depth = 0;
    for (uint32_t i = 0; i < count; i++) {
        const ir_opcode opcode = steps[i].in->opcode;
        if (opcode == IR_BREAK_IF || opcode == IR_END_LOOP)
            steps[i].partner = loops[loop_depth];
        if (depth > 0 && (opcode == IR_ELSE || opcode == IR_END_IF || opcode == IR_END_LOOP))
            steps[open[--depth]].partner = i;
        if (opcode == IR_IF || opcode == IR_ELSE || opcode == IR_LOOP)
            open[depth++] = i;
        if (opcode == IR_LOOP)
            loops[++loop_depth] = i;
        loop_depth -= opcode == IR_END_LOOP;
    }
}

static anyblasStatus_t prepare(program *code, const ir_limits *limits)
{
    const ir_kernel *kernel = &code->kernel;
    TRY(ir_verify(kernel, limits));
    code->steps = host_array(kernel->instruction_count, sizeof *code->steps);
    code->operand_places = host_array(count_operands(kernel), sizeof *code->operand_places);
    code->value_places = host_array(kernel->value_count, sizeof *code->value_places);
    TRY(choose_operations(code));
    guard_wgmma_values(code);
    find_partners(code->steps, kernel->instruction_count);
    assign_registers(code);
    return code->constants.failed ? FAIL_OUT_OF_MEMORY() : ANYBLAS_STATUS_SUCCESS;
}

anyblasStatus_t program_create(const ir_kernel *kernel, const ir_limits *limits,
                               const interpreter_options *options, program **created)
{
    program *code = host_array(1, sizeof *code);
    *code = (program){.kernel = copy_kernel(kernel),
                      .lanes = options->lanes,
                      .padded_lanes = ROUND_UP(options->lanes, LANE_PADDING),
                      .max_loop_steps = options->max_loop_steps,
                      .truncation = options->truncation};
    if (options->edit)
        options->edit(&code->kernel);
    const anyblasStatus_t status = prepare(code, limits);
    if (status == ANYBLAS_STATUS_SUCCESS)
        *created = code;
    else
        program_destroy(code);
    return status;
}

void program_destroy(program *code)
{
    ir_kernel_free(&code->kernel);
    free(code->steps);
    free(code->operand_places);
    free(code->value_places);
    buffer_free(&code->constants);
    free(code);
}
