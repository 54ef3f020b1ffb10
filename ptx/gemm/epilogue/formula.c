#include "ptx/gemm/epilogue/formula.h"

#include "ptx/user/floats.h"
#include "ptx/user/operators.h"

#include <math.h>
#include <stdlib.h>

/* A warpgroup has a copy for each of its sums. Longer ones would be slow to compile, and to fetch.
 */
enum { MOST_UNROLLED_EFFORT = 64 };

epilogue_formula *hold_formula(epilogue_formula *formula)
{
    if (formula)
        formula->holders++;
    return formula;
}

void release_formula(epilogue_formula *formula)
{
    if (!formula || --formula->holders > 0)
        return;
    recipe_free(&formula->steps);
    free(formula);
}

void apply_formula(ir_builder *b, const epilogue_formula *f, const ir_value scalars[SCALARS],
                   formula_entry *entry)
{
    ir_value *values = calloc((size_t)count_steps(&f->steps) + 1, sizeof *values);
    if (!values) {
        ir_run_out_of_memory(b);
        return;
    }
    for (int i = 0; i < GATE_HALVES; i++)
        values[f->sums[i]] = entry->sums[i];
    for (int i = 0; i < SCALARS; i++)
        values[f->scalars[i]] = scalars[i];
    for (int i = 0; i < FORMULA_OPERANDS; i++)
        values[f->operands[i].read] = entry->operands[i];
    for (int step = 1; step <= count_steps(&f->steps); step++)
        if (step_at(&f->steps, step)->kind != STEP_SCALAR)
            values[step] = compute_step(b, &f->steps, step, values);
    for (int i = 0; i < FORMULA_OPERANDS; i++)
        if (f->operands[i].written)
            entry->operands[i] = values[f->operands[i].written];
    free(values);
}

static ir_value any_value(ir_builder *b, const recipe *r, int step)
{
    return step ? ir_argument(b, carrier_of(step_at(r, step)->type), 0) : (ir_value){0};
}

/* By writing them, for one entry. A load counts as one. */
static int count_instructions(const epilogue_formula *f)
{
    ir_builder b;
    ir_begin(&b, &(ir_signature){.threads = 1}, &(ir_limits){.features = ~0U});
    ir_value scalars[SCALARS];
    formula_entry entry;
    for (int i = 0; i < GATE_HALVES; i++)
        entry.sums[i] = any_value(&b, &f->steps, f->sums[i]);
    for (int i = 0; i < SCALARS; i++)
        scalars[i] = any_value(&b, &f->steps, f->scalars[i]);
    const size_t before = b.instructions.size;
    for (int i = 0; i < FORMULA_OPERANDS; i++)
        entry.operands[i] = any_value(&b, &f->steps, f->operands[i].read);
    apply_formula(&b, f, scalars, &entry);
    const size_t count = (b.instructions.size - before) / sizeof(ir_instruction);
    ir_abandon(&b);
    return (int)count;
}

static bool is_like_result(const epilogue_formula *f, const formula_operand *operand)
{
    return is_matrix(operand) && operand->element == f->operands[OPERAND_RESULT].element;
}

void settle_formula(epilogue_formula *f)
{
    const formula_operand *result = &f->operands[OPERAND_RESULT];
    formula_traits *traits = &f->traits;
    *traits = (formula_traits){.exists = true, .is_gated = f->sums[1] != 0};
    const int effort = count_instructions(f) / count_halves(traits);
    traits->effort = (uint8_t)MIN(effort, UINT8_MAX);
    bool are_alike = true;
    for (int i = FORMULA_OPERANDS - 1; i > OPERAND_RESULT; i--) {
        const formula_operand *operand = &f->operands[i];
        traits->has_masks |= operand->element == FORMAT_MASK && is_used(operand);
        if (operand->reduction)
            traits->reductions++;
        traits->further_results += is_stored(operand);
        are_alike &= !is_stored(operand) || is_like_result(f, operand);
        if (operand->read && is_like_result(f, operand) && formats[result->element].bytes > 1)
            f->source = i;
    }
    traits->has_source = f->source != 0;
    traits->suits_tma = result->written && are_alike &&
                        traits->further_results <= MAX_FURTHER_RESULTS && !traits->reductions &&
                        !traits->has_masks && effort <= MOST_UNROLLED_EFFORT;
}

int tma_map_of_result(const epilogue_formula *formula, int operand)
{
    int map = FURTHER_MAPS;
    for (int i = OPERAND_RESULT + 1; i < operand; i++)
        map += is_stored(&formula->operands[i]);
    return operand == OPERAND_RESULT ? MATRIX_C : map;
}

ir_value reduction_identity(reduction_kind reduction, ir_type type)
{
    return real_number(type, reduction == REDUCTION_SUM ? 0 : -INFINITY);
}

ir_value reduce_pair(ir_builder *b, reduction_kind reduction, ir_value x, ir_value y)
{
    return reduction == REDUCTION_SUM ? ir_add(b, x, y) : extreme(b, TYPE_F32, false, x, y);
}

ir_value reduce_values(ir_builder *b, reduction_kind reduction, ir_value *values, int count)
{
    for (int gap = 1; gap < count; gap *= 2)
        for (int i = 0; i + gap < count; i += 2 * gap)
            values[i] = reduce_pair(b, reduction, values[i], values[i + gap]);
    return values[0];
}
