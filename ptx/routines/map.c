/* Changes one or two vectors, element by element: copy, swap, scal, axpy, rot and rotm. */
#include "ptx/kinds.h"
#include "ptx/routines/walk.h"

/* Row v makes vector v from the two. */
typedef struct {
    number entry[VECTORS][VECTORS];
    ir_value changes_any;
} transform;

static ir_value read_parameter(ir_builder *b, format f, int index, ir_value wanted)
{
    const ir_value is_on_device = has_flag(b, ALPHA_ON_DEVICE);
    const ir_address at = ir_at(WIDE_ARGUMENT(b, parameter), index * formats[f].bytes);
    const ir_value loaded = ir_load(b, ir_and(b, is_on_device, wanted), at, value_type(f));
    const size_t place = offsetof(routine_arguments, parameter) + (size_t)index * sizeof(uint64_t);
    return ir_select(b, is_on_device, loaded, ir_argument(b, value_type(f), place));
}

static transform read_rotm(ir_builder *b, format f)
{
    const ir_type type = value_type(f);
    const ir_value flag = read_parameter(b, f, 0, ir_bool(true));
    const ir_value implies_diagonal = ir_eq(b, flag, ir_number(type, 0));
    const ir_value implies_corners = ir_lt(b, ir_number(type, 0), flag);
    transform t = {.changes_any = ir_ne(b, flag, ir_number(type, -2))};
    for (int column = 0; column < VECTORS; column++)
        for (int row = 0; row < VECTORS; row++) {
            const ir_value given = read_parameter(b, f, 1 + row + VECTORS * column, t.changes_any);
            t.entry[row][column] =
                real_number(ir_select(b, row == column ? implies_diagonal : implies_corners,
                                      ir_number(type, row > column ? -1 : 1), given));
        }
    return t;
}

/* Only the entries that the operation uses are set. */
static transform read_transform(ir_builder *b, const kernel_spec *spec)
{
    transform t = {.changes_any = ir_bool(true)};
    if (spec->operation == MAP_TRANSFORM)
        return read_rotm(b, spec->input);
    if (spec->operation == MAP_COPY || spec->operation == MAP_SWAP)
        return t;
    const number alpha = read_scalar(b, spec, ALPHA);
    if (spec->operation == MAP_SCALE) {
        t.entry[VIEW_B][VIEW_B] = alpha;
        t.changes_any = ir_not(b, number_equals(b, alpha, 1));
    } else if (spec->operation == MAP_AXPY) {
        t.entry[VIEW_B][VIEW_A] = alpha;
        t.changes_any = ir_not(b, number_equals(b, alpha, 0));
    } else {
        t.entry[VIEW_A][VIEW_A] = t.entry[VIEW_B][VIEW_B] = alpha;
        t.entry[VIEW_A][VIEW_B] = read_scalar(b, spec, BETA);
        t.entry[VIEW_B][VIEW_A] = number_negate(b, conjugate(b, t.entry[VIEW_A][VIEW_B]));
    }
    return t;
}

static number map_element(ir_builder *b, const vector_walk *walk, int v, const number old[VECTORS])
{
    const number *row = ((const transform *)walk->context)->entry[v];
    switch (walk->spec->operation) {
    case MAP_COPY:
    case MAP_SWAP:
        return old[1 - v];
    case MAP_SCALE:
        return number_scale(b, row[v], old[v]);
    case MAP_AXPY:
        return number_add_scaled(b, row[1 - v], old[1 - v], old[v]);
    default:
        return number_add_scaled(b, row[v], old[v], number_scale(b, row[1 - v], old[1 - v]));
    }
}

static void map_run(ir_builder *b, const vector_walk *walk, vector_run *run)
{
    for (int i = 0; i < run->count; i++) {
        const number old[VECTORS] = {run->element[VIEW_A][i], run->element[VIEW_B][i]};
        for (int v = 0; v < VECTORS; v++)
            if (walk->writes[v])
                run->element[v][i] = map_element(b, walk, v, old);
    }
}

static void generate(ir_builder *b, const kernel_spec *spec)
{
    const int operation = spec->operation;
    await_inputs(b);
    const transform t = read_transform(b, spec);
    const vector_walk walk = {
        .spec = spec,
        .reads = {operation != MAP_SCALE, operation != MAP_COPY},
        .writes = {map_writes_both(operation), true},
        .last_written = operation == MAP_ROTATE ? VIEW_A : VIEW_B,
        .visit = map_run,
        .context = &t,
    };
    ir_if(b, t.changes_any);
    if (spec->form & FORM_SERIAL)
        walk_serially(b, &walk);
    else
        walk_tile(
            b, &walk,
            ir_fma_wide(b, find_block(b), ir_u32(walk_tile_elements(spec->input)), ir_u64(0)));
    ir_end_if(b);
}

const kind_row map_kind = {
    .name = "map",
    .describe = describe_routine_kernel,
    .can_implement = check_routine,
    .measure = measure_unshared,
    .generate = generate,
};
