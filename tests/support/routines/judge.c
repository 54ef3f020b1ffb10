#include "tests/support/routines/judge.h"

#include "base/hash.h"
#include "tests/support/routines/contract.h"
#include "tests/support/routines/run.h"

#include <float.h>

number scalar_of(const routine_run *run, role which)
{
    const array *x = &run->arrays[which];
    return array_get(x, x->before.host, (cell){0});
}

/* The reference's own rounding counts only beside f64's. */
long double relative_error(const routine_run *run, int64_t roundings)
{
    const bool is_f64 = routine_needs_float64(run->spec.routine);
    const long double total = roundings * (is_f64 ? 0x1p-53L + LDBL_EPSILON : 0x1p-24L);
    return total / (1 - total);
}

/* Each part of a complex product is a real sum of twice as many terms. Emulated f32 is exact on
 * integers up to 2^23. */
long double sum_bound(const routine_run *run, int64_t roundings, long double magnitude)
{
    const long double exact_below = routine_needs_float64(run->spec.routine) ? 0x1p53L : 0x1p23L;
    if (run->spec.integers && magnitude < exact_below)
        return 0;
    return relative_error(run, roundings * value_parts(run->spec.routine->type)) * magnitude;
}

/* Rounding keeps order, so the ends of the range round to the ends of the new one. */
static bool part_is_right(anyblasDataType_t type, long double value, long double expected,
                          long double bound)
{
    if (!isfinite(expected))
        return isnan(expected) ? isnan(value) : value == expected;
    return value_round(type, (double)(expected - bound)) <= value &&
           value <= value_round(type, (double)(expected + bound));
}

/* Whether a complex product with an Inf is Inf or NaN depends on how it is formed. */
static bool is_right(anyblasDataType_t type, number value, estimate expected)
{
    if (value_parts(type) == 1)
        return part_is_right(type, creall(value), creall(expected.value), expected.bound);
    if (!isfinite(size_of(expected.value)))
        return !isfinite(size_of(value));
    return part_is_right(type, creall(value), creall(expected.value), expected.bound) &&
           part_is_right(type, cimagl(value), cimagl(expected.value), expected.bound);
}

void judge_value(const routine_run *run, role which, cell at, number value, estimate expected,
                 routine_outcome *got)
{
    const array_form *form = &run->arrays[which].form;
    const bool must_be_real = form->mirror == MIRROR_HERMITIAN && at.row == at.column;
    got->judged_values++;
    if (is_right(form->type, value, expected) && !(must_be_real && cimagl(value) != 0))
        return;
    if (got->wrong_values++ > 0)
        return;
    got->first_wrong.role = which;
    got->first_wrong.at = at;
    got->first_wrong.value = (double complex)value;
    got->first_wrong.expected = (double complex)expected.value;
    got->first_wrong.bound = (double)expected.bound;
}

void judge_cell(const routine_run *run, role which, cell at, estimate expected,
                routine_outcome *got)
{
    const array *x = &run->arrays[which];
    judge_value(run, which, at, array_get_stored(x, x->after, at), expected, got);
}

static void judge_results(const routine_run *run, routine_outcome *got)
{
    const routine_task does = run->spec.routine->does;
    if (does == DOES_IAMAX || does == DOES_IAMIN)
        judge_place(run, got);
    else if (is_empty(&run->spec) && is_written(&run->spec, ROLE_RESULT))
        judge_cell(run, ROLE_RESULT, (cell){0}, (estimate){0}, got);
    else if (!is_empty(&run->spec))
        (does <= DOES_ROTM ? judge_map : does <= DOES_ASUM ? judge_norm : judge_product)(run, got);
}

routine_outcome routine_judge(routine_run *run)
{
    routine_outcome got = {0};
    judge_results(run, &got);
    const array *output = &run->arrays[output_of(&run->spec)];
    got.result_hash =
        hash_bytes(output->after, operand_bytes(&output->before, output->before.elements));
    for (role which = ROLE_A; which < ROLES; which++) {
        array *x = &run->arrays[which];
        if (!array_exists(x))
            continue;
        if (is_written(&run->spec, which))
            array_undo_cells(x);
        const size_t changed = array_count_changed_bytes(x);
        got.stray_bytes += changed;
        got.stray_role = changed ? which : got.stray_role;
    }
    return got;
}
