#include "ptx/routines/rotations.h"

#include "ptx/routines/inputs.h"
#include "ptx/routines/quotient.h"

static ir_address parameter_at(ir_builder *b, int which)
{
    return ir_at(WIDE_ARGUMENT_AT(b, parameter, which), 0);
}

/* rotg */

enum { ROTG_A, ROTG_B, ROTG_C, ROTG_S };

/* x = phase * length * scale, where the length is near 1. Zero has a phase of 1. */
typedef struct {
    number x, phase;
    ir_value length, scale;
    ir_value is_zero;
} polar;

/* x / largest, where an infinity is all of itself. */
static ir_value share_of(ir_builder *b, ir_value x, ir_value largest)
{
    const ir_value is_negative = ir_lt(b, x, ir_number(x.type, 0));
    const ir_value sign = ir_select(b, is_negative, ir_number(x.type, -1), ir_number(x.type, 1));
    const ir_value is_largest = ir_eq(b, ir_abs(b, x), largest);
    return ir_select(b, is_largest, sign, ir_quotient(b, x, largest));
}

static polar read_polar(ir_builder *b, format f, int which)
{
    polar p = {.x = load_number(b, ir_bool(true), parameter_at(b, which), f)};
    p.is_zero = number_equals(b, p.x, 0);
    p.scale = largest_part(b, p.x);
    number scaled = p.x;
    for (int i = 0; i < scaled.parts; i++)
        scaled.part[i] = share_of(b, scaled.part[i], p.scale);
    scaled = number_select(b, p.is_zero, number_of(f, 1), scaled);
    p.length = scaled.parts > 1 ? ir_sqrt(b, squared_length(b, scaled)) : ir_abs(b, scaled.part[0]);
    p.phase = number_divide(b, scaled, real_number(p.length));
    return p;
}

/* The one number from which a real rotation can be recovered. */
static ir_value encode_rotation(ir_builder *b, ir_value a_leads, ir_value c, ir_value s)
{
    const ir_value one = ir_number(c.type, 1);
    const ir_value inverse = ir_quotient(b, one, c);
    return ir_select(b, a_leads, s, ir_select(b, ir_eq(b, c, ir_number(c.type, 0)), one, inverse));
}

void make_rotation(ir_builder *b, format f)
{
    const polar x = read_polar(b, f, ROTG_A);
    const polar y = read_polar(b, f, ROTG_B);
    const ir_value x_leads = ir_lt(b, y.scale, x.scale);
    const ir_value scale = ir_select(b, x_leads, x.scale, y.scale);
    number sides = {.parts = 2};
    sides.part[0] = ir_mul(b, share_of(b, x.scale, scale), x.length);
    sides.part[1] = ir_mul(b, share_of(b, y.scale, scale), y.length);
    const number length = real_number(ir_sqrt(b, squared_length(b, sides)));
    const number angle = number_divide(b, sides, length);

    /* r has the phase of a or, if real, the sign of the larger. */
    const bool is_real = formats[f].parts == 1;
    const number phase = is_real ? number_select(b, x_leads, x.phase, y.phase) : x.phase;
    number r = number_multiply(b, real_number(scale), number_multiply(b, length, phase));
    number s = number_multiply(b, real_number(angle.part[1]),
                               number_multiply(b, phase, conjugate(b, y.phase)));
    ir_value c = is_real ? ir_mul(b, angle.part[0], ir_mul(b, phase.part[0], x.phase.part[0]))
                         : angle.part[0];
    c = ir_select(b, x.is_zero, ir_number(c.type, 0), c);
    c = ir_select(b, y.is_zero, ir_number(c.type, 1), c);
    s = number_select(b, y.is_zero, number_of(f, 0), s);
    r = real_part_if(b, x.is_zero, r);
    r = number_select(b, y.is_zero, x.x, r);

    store_number(b, ir_bool(true), parameter_at(b, ROTG_A), f, r);
    ir_store(b, ir_bool(true), parameter_at(b, ROTG_C), c);
    store_number(b, ir_bool(true), parameter_at(b, ROTG_S), f, s);
    if (is_real) {
        const ir_value z = encode_rotation(b, ir_or(b, x_leads, y.is_zero), c, s.part[0]);
        ir_store(b, ir_bool(true), parameter_at(b, ROTG_B), z);
    }
}

/* rotmg */

enum { ROTMG_D1, ROTMG_D2, ROTMG_X1, ROTMG_Y1, ROTMG_PARAM };
enum { FLAG_NOTHING = -2, FLAG_WHOLE = -1, FLAG_UNIT_DIAGONAL = 0, FLAG_UNIT_CORNERS = 1 };

/* A weight is kept between 1 / GAMMA^2 and GAMMA^2. So many steps bring any finite one there. */
enum { GAMMA = 4096, MAX_RESCALINGS = 48 };

/* Variables. `h` has the entries that the flag implies, too. */
typedef struct {
    ir_value flag, h[2][2], d[2], x;
} modified_rotation;

static void assign_whole(ir_builder *b, ir_value variable, int x)
{
    ir_assign(b, variable, ir_number(variable.type, x));
}

/* With `pivot` 0 the first weight stays first; with 1 they change places. */
static void eliminate(ir_builder *b, const modified_rotation *r, const ir_value v[2],
                      const ir_value weighted[2], int pivot)
{
    const int other = 1 - pivot;
    const ir_value weighted_ratio = ir_quotient(b, weighted[other], weighted[pivot]);
    const ir_value ratio = ir_quotient(b, v[other], v[pivot]);
    const ir_value growth = ir_fma(b, weighted_ratio, ratio, ir_number(ratio.type, 1));
    assign_whole(b, r->flag, pivot == 0 ? FLAG_UNIT_DIAGONAL : FLAG_UNIT_CORNERS);
    assign_whole(b, r->h[0][pivot], 1);
    assign_whole(b, r->h[1][other], pivot == 0 ? 1 : -1);
    ir_assign(b, r->h[0][other], weighted_ratio);
    ir_assign(b, r->h[1][pivot], pivot == 0 ? ir_neg(b, ratio) : ratio);
    const ir_value first = ir_quotient(b, r->d[pivot], growth);
    ir_assign(b, r->d[1], ir_quotient(b, r->d[other], growth));
    ir_assign(b, r->d[0], first);
    ir_assign(b, r->x, ir_mul(b, v[pivot], growth));

    /* Only a negative weight, or rounding beside one, can do this. No rotation exists then. */
    const ir_value zero = ir_number(ratio.type, 0);
    const ir_value is_negative = ir_lt(b, first, zero);
    ir_if(b, ir_or(b, is_negative, ir_eq(b, growth, zero)));
    assign_whole(b, r->flag, FLAG_WHOLE);
    ir_end_if(b);
}

static void rescale(ir_builder *b, const modified_rotation *r, int row)
{
    const ir_type type = r->x.type;
    const ir_value gamma = ir_number(type, GAMMA);
    const ir_value inverse = ir_quotient(b, ir_number(type, 1), gamma);
    const ir_range steps = ir_for(b, ir_u32(0), ir_u32(MAX_RESCALINGS), ir_u32(1));
    const ir_value size = ir_abs(b, r->d[row]);
    const ir_value is_above_least = ir_lt(b, ir_mul(b, inverse, inverse), size);
    const ir_value is_settled =
        ir_and(b, is_above_least, ir_lt(b, size, ir_number(type, GAMMA * GAMMA)));
    ir_break_if(b, ir_or(b, is_settled, ir_not(b, ir_lt(b, ir_number(type, 0), size))));

    const ir_value root = ir_select(b, is_above_least, inverse, gamma);
    const ir_value factor = ir_select(b, is_above_least, gamma, inverse);
    assign_whole(b, r->flag, FLAG_WHOLE);
    ir_assign(b, r->d[row], ir_mul(b, r->d[row], ir_mul(b, root, root)));
    for (int column = 0; column < 2; column++)
        ir_assign(b, r->h[row][column], ir_mul(b, r->h[row][column], factor));
    if (row == 0)
        ir_assign(b, r->x, ir_mul(b, r->x, factor));
    ir_end_for(b, steps);
}

static void clear_if_refused(ir_builder *b, const modified_rotation *r)
{
    ir_if(b, ir_eq(b, r->flag, ir_number(r->x.type, FLAG_WHOLE)));
    for (int i = 0; i < 4; i++)
        assign_whole(b, r->h[i / 2][i % 2], 0);
    assign_whole(b, r->d[0], 0);
    assign_whole(b, r->d[1], 0);
    assign_whole(b, r->x, 0);
    ir_end_if(b);
}

static void store_modified_rotation(ir_builder *b, const modified_rotation *r)
{
    const ir_type type = r->x.type;
    const ir_value param = parameter_at(b, ROTMG_PARAM).base;
    ir_store(b, ir_bool(true), ir_at(param, 0), r->flag);
    ir_if(b, ir_ne(b, r->flag, ir_number(type, FLAG_NOTHING)));
    for (int i = 0; i < 4; i++) {
        const int implying = i % 2 == i / 2 ? FLAG_UNIT_DIAGONAL : FLAG_UNIT_CORNERS;
        ir_store(b, ir_ne(b, r->flag, ir_number(type, implying)),
                 ir_at(param, (1 + i) * ir_type_bytes(type)), r->h[i % 2][i / 2]);
    }
    ir_store(b, ir_bool(true), parameter_at(b, ROTMG_D1), r->d[0]);
    ir_store(b, ir_bool(true), parameter_at(b, ROTMG_D2), r->d[1]);
    ir_store(b, ir_bool(true), parameter_at(b, ROTMG_X1), r->x);
    ir_end_if(b);
}

void make_modified_rotation(ir_builder *b, format f)
{
    const ir_type type = value_type(f);
    const ir_value zero = ir_number(type, 0);
    modified_rotation r = {.flag = ir_variable(b, ir_number(type, FLAG_WHOLE))};
    ir_value v[2], weighted[2], energy[2];
    for (int i = 0; i < 2; i++) {
        r.d[i] = ir_variable(b, ir_load(b, ir_bool(true), parameter_at(b, ROTMG_D1 + i), type));
        v[i] = ir_load(b, ir_bool(true), parameter_at(b, ROTMG_X1 + i), type);
        weighted[i] = ir_mul(b, r.d[i], v[i]);
        energy[i] = ir_abs(b, ir_mul(b, weighted[i], v[i]));
        for (int column = 0; column < 2; column++)
            r.h[i][column] = ir_variable(b, zero);
    }
    r.x = ir_variable(b, zero);

    ir_if(b, ir_not(b, ir_lt(b, r.d[0], zero)));
    ir_if(b, ir_eq(b, weighted[1], zero));
    assign_whole(b, r.flag, FLAG_NOTHING);
    ir_else(b);
    ir_if(b, ir_lt(b, energy[1], energy[0]));
    eliminate(b, &r, v, weighted, 0);
    ir_else(b);
    eliminate(b, &r, v, weighted, 1);
    ir_end_if(b);
    ir_end_if(b);
    ir_end_if(b);

    clear_if_refused(b, &r);
    ir_if(b, ir_ne(b, r.flag, ir_number(type, FLAG_NOTHING)));
    rescale(b, &r, 0);
    rescale(b, &r, 1);
    ir_end_if(b);
    store_modified_rotation(b, &r);
}
