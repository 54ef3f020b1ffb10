/* Work on a few numbers in device memory, by one thread. */
#include "ptx/kinds.h"
#include "ptx/routines/inputs.h"
#include "ptx/routines/rotations.h"

static number read_promoted(ir_builder *b, const kernel_spec *spec, int which)
{
    const number given = read_scalar(b, spec, which);
    number promoted = number_of(spec->output, 0);
    for (int p = 0; p < given.parts; p++)
        promoted.part[p] = given.part[p];
    return promoted;
}

static void derive_scalars(ir_builder *b, const kernel_spec *spec)
{
    const format f = spec->output;
    number derived[DERIVED_SCALARS];
    derived[DERIVED_ALPHA] = read_promoted(b, spec, ALPHA);
    derived[DERIVED_CONJUGATE_ALPHA] = conjugate(b, derived[DERIVED_ALPHA]);
    derived[DERIVED_BETA] = read_promoted(b, spec, BETA);
    const ir_value is_zero = number_equals(b, derived[DERIVED_ALPHA], 0);
    derived[DERIVED_GATE] = number_select(b, is_zero, number_of(f, 0), number_of(f, 1));
    derived[DERIVED_MINUS_GATE] = number_select(b, is_zero, number_of(f, 0), number_of(f, -1));
    const ir_value table = WIDE_ARGUMENT(b, view[VIEW_C].address);
    for (int i = 0; i < DERIVED_SCALARS; i++)
        store_number(b, ir_bool(true), ir_at(table, i * CHUNK_BYTES), f, derived[i]);
}

static void generate(ir_builder *b, const kernel_spec *spec)
{
    await_inputs(b);
    ir_if(b, ir_eq(b, ir_thread_index(b), ir_u32(0)));
    if (spec->operation == SCALAR_ROTG)
        make_rotation(b, spec->input);
    else if (spec->operation == SCALAR_ROTMG)
        make_modified_rotation(b, spec->input);
    else
        derive_scalars(b, spec);
    ir_end_if(b);
}

const kind_row scalar_kind = {
    .name = "scalar",
    .describe = describe_routine_kernel,
    .can_implement = check_routine,
    .measure = measure_unshared,
    .generate = generate,
};
