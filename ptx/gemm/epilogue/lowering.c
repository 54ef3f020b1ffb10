#include "ptx/gemm/epilogue/lowering.h"

#include "ptx/gemm/arguments.h"
#include "ptx/user/operators.h"

#include <stdlib.h>

/* All in one branch, more would be interleaved until registers ran out. */
enum { COMPUTED_AT_ONCE = 16 };

typedef struct {
    ir_builder *b;
    const epilogue *ep;
    const epilogue_sums *sums;
    const recipe *recipe;
    int parts;
    ir_value *values; /* for each part of each sum, those of all the steps */
} lowering;

/* From `first` up to `end`: of steps, or of sums. */
typedef struct {
    int first, end;
} span;

static ir_value *values_of(const lowering *l, int sum, int part)
{
    return l->values + (ptrdiff_t)(sum * l->parts + part) * (count_steps(l->recipe) + 1);
}

static bool uses_input(const lowering *l, span steps, epilogue_input input)
{
    for (int step = steps.first; step < steps.end; step++)
        for (int i = 0; i < STEP_OPERANDS; i++)
            if (step_at(l->recipe, step)->operand[i] == (int)input)
                return true;
    return false;
}

static void load_group(const lowering *l, epilogue_input input, int first)
{
    ir_value loaded[MAX_THREAD_VALUES];
    l->sums->load(l->b, l->ep, l->sums->context, input, first, loaded);
    for (int i = 0; i < l->sums->group * l->parts; i++)
        values_of(l, first + i / l->parts, i % l->parts)[input] = loaded[i];
}

static ir_value find_condition(const lowering *l, int input)
{
    static const int flags[] = {[INPUT_IS_FUSED] = ADDS_BIAS | APPLIES_RELU | APPLIES_GELU,
                                [INPUT_HAS_BIAS] = ADDS_BIAS,
                                [INPUT_IS_RELU] = APPLIES_RELU,
                                [INPUT_IS_GELU] = APPLIES_GELU};
    return input == INPUT_READS_C ? l->ep->reads_c : has_flag(l->b, flags[input]);
}

/* One part of s * x + addend. An s with no imaginary part scales each part alone, since 0 * Inf is
 * NaN. */
static ir_value scale_complex(const lowering *l, const recipe_step *step, int sum, int part)
{
    ir_builder *b = l->b;
    const ir_value *own = values_of(l, sum, part), *other = values_of(l, sum, 1 - part);
    const ir_value real = values_of(l, sum, 0)[step->operand[0]];
    const ir_value imaginary = values_of(l, sum, 1)[step->operand[0]];
    const ir_value nothing = real.type == IR_F64 ? ir_f64(-0.0) : ir_f32(-0.0F);
    const ir_value addend = step->kind == STEP_MULTIPLY_ADD ? own[step->operand[2]] : nothing;
    const ir_value plain = ir_fma(b, real, own[step->operand[1]], addend);
    const ir_value cross = part == 0 ? ir_neg(b, imaginary) : imaginary;
    const ir_value whole = ir_fma(b, cross, other[step->operand[1]], plain);
    return ir_select(b, ir_eq(b, imaginary, ir_number(whole.type, 0)), plain, whole);
}

static void lower_step(const lowering *l, int number, int sum)
{
    const recipe_step *step = step_at(l->recipe, number);
    const bool multiplies = step->kind == STEP_MULTIPLY_ADD ||
                            (step->kind == STEP_OPERATOR && step->detail == ANYBLAS_MULTIPLY);
    for (int part = 0; part < l->parts; part++) {
        ir_value *values = values_of(l, sum, part);
        if (step->kind == STEP_VARIABLE)
            values[number] = ir_variable(l->b, values[step->operand[0]]);
        else if (step->kind == STEP_ASSIGN)
            ir_assign(l->b, values[step->operand[0]], values[step->operand[1]]);
        else if (multiplies && l->parts > 1)
            values[number] = scale_complex(l, step, sum, part);
        else
            values[number] = compute_step(l->b, l->recipe, number, values);
    }
}

static void lower_straight_steps(const lowering *l, span steps, span sums)
{
    for (int sum = sums.first; sum < sums.end; sum++) {
        for (epilogue_input input = INPUT_C; input <= INPUT_BIAS; input++)
            if (sum % l->sums->group == 0 && uses_input(l, steps, input))
                load_group(l, input, sum);
        for (int step = steps.first; step < steps.end; step++)
            lower_step(l, step, sum);
    }
}

static span body_of(const lowering *l, int branch)
{
    span body = {branch + 1, branch + 1};
    while (step_at(l->recipe, body.end)->kind != STEP_END ||
           step_at(l->recipe, body.end)->operand[0] != branch)
        body.end++;
    return body;
}

/* NOLINTNEXTLINE(misc-no-recursion): a recipe's branches nest at most MAX_OPEN_BLOCKS deep */
static void lower_steps(const lowering *l, span steps, span sums)
{
    while (steps.first < steps.end) {
        int branch = steps.first;
        while (branch < steps.end && step_at(l->recipe, branch)->kind != STEP_IF)
            branch++;
        lower_straight_steps(l, (span){steps.first, branch}, sums);
        if (branch == steps.end)
            return;
        const span body = body_of(l, branch);
        const bool loads = uses_input(l, body, INPUT_C) || uses_input(l, body, INPUT_BIAS);
        const int at_once = loads ? sums.end - sums.first : COMPUTED_AT_ONCE;
        for (int first = sums.first; first < sums.end; first += at_once) {
            const ir_value condition = find_condition(l, step_at(l->recipe, branch)->operand[0]);
            if (ir_is_constant(condition) && !condition.bits)
                break;
            ir_if(l->b, condition);
            lower_steps(l, body, (span){first, MIN(first + at_once, sums.end)});
            ir_end_if(l->b);
        }
        steps.first = body.end + 1;
    }
}

static void lower_recipe(const lowering *l, int result)
{
    ir_value *sums = l->sums->values;
    for (int i = 0; i < l->sums->count * l->parts; i++) {
        ir_value *values = values_of(l, i / l->parts, i % l->parts);
        values[INPUT_SUM] = sums[i];
        values[INPUT_ALPHA] = l->ep->alpha.part[i % l->parts];
        values[INPUT_BETA] = l->ep->beta.part[i % l->parts];
    }
    lower_steps(l, (span){INPUTS_END, count_steps(l->recipe) + 1}, (span){0, l->sums->count});
    for (int i = 0; i < l->sums->count * l->parts; i++)
        sums[i] = values_of(l, i / l->parts, i % l->parts)[result];
}

void apply_epilogue(ir_builder *b, const epilogue *ep, const epilogue_sums *sums)
{
    epilogue_recipe e =
        ep->stores_sums ? partial_recipe(ep->output) : default_recipe(ep->output, ep->fused);
    lowering l = {b, ep, sums, &e.steps, .parts = formats[ep->output].parts};
    l.values = calloc((size_t)sums->count * (size_t)l.parts,
                      (size_t)(count_steps(&e.steps) + 1) * sizeof *l.values);
    if (l.values && e.steps.status == ANYBLAS_STATUS_SUCCESS)
        lower_recipe(&l, e.result);
    else
        ir_run_out_of_memory(b);
    free(l.values);
    recipe_free(&e.steps);
}
