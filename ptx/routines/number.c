#include "ptx/routines/number.h"

number number_of(format f, int x)
{
    return (number){{ir_number(value_type(f), x), ir_number(value_type(f), 0)}, formats[f].parts};
}

void load_numbers(ir_builder *b, ir_value guard, ir_address from, format f, int count, number *x)
{
    const int parts = formats[f].parts;
    ir_value values[MAX_CHUNK_VALUES];
    load_elements(b, guard, from, f, count, values);
    for (int i = 0; i < count; i++)
        x[i] = (number){{values[i * parts], values[(i + 1) * parts - 1]}, parts};
}

void store_numbers(ir_builder *b, ir_value guard, ir_address to, format f, int count,
                   const number *x)
{
    const int parts = formats[f].parts;
    ir_value values[MAX_CHUNK_VALUES];
    for (int i = 0; i < count * parts; i++)
        values[i] = x[i / parts].part[i % parts];
    store_elements(b, guard, to, f, count, values);
}

number load_number(ir_builder *b, ir_value guard, ir_address from, format f)
{
    number x;
    load_numbers(b, guard, from, f, 1, &x);
    return x;
}

void store_number(ir_builder *b, ir_value guard, ir_address to, format f, number x)
{
    store_elements(b, guard, to, f, 1, x.part);
}

number number_variable(ir_builder *b, number initial)
{
    for (int p = 0; p < initial.parts; p++)
        initial.part[p] = ir_variable(b, initial.part[p]);
    return initial;
}

void number_assign(ir_builder *b, number variable, number x)
{
    for (int p = 0; p < variable.parts; p++)
        ir_assign(b, variable.part[p], x.part[p]);
}

number number_select(ir_builder *b, ir_value condition, number if_true, number if_false)
{
    for (int p = 0; p < if_true.parts; p++)
        if_true.part[p] = ir_select(b, condition, if_true.part[p], if_false.part[p]);
    return if_true;
}

ir_value number_equals(ir_builder *b, number x, int whole)
{
    ir_value equals = ir_bool(true);
    for (int p = 0; p < x.parts; p++)
        equals = ir_and(b, equals, ir_eq(b, x.part[p], ir_number(x.part[p].type, p ? 0 : whole)));
    return equals;
}

number number_add(ir_builder *b, number x, number y)
{
    for (int p = 0; p < x.parts; p++)
        x.part[p] = ir_add(b, x.part[p], y.part[p]);
    return x;
}

number number_negate(ir_builder *b, number x)
{
    for (int p = 0; p < x.parts; p++)
        x.part[p] = ir_neg(b, x.part[p]);
    return x;
}

number conjugate(ir_builder *b, number x)
{
    if (x.parts > 1)
        x.part[1] = ir_neg(b, x.part[1]);
    return x;
}

number conjugate_if(ir_builder *b, ir_value condition, number x)
{
    if (x.parts > 1)
        x.part[1] = ir_select(b, condition, ir_neg(b, x.part[1]), x.part[1]);
    return x;
}

number real_part_if(ir_builder *b, ir_value condition, number x)
{
    if (x.parts > 1)
        x.part[1] = ir_select(b, condition, ir_number(x.part[1].type, 0), x.part[1]);
    return x;
}

/* Adds the terms of a product that come from x's imaginary part. */
static number add_imaginary_terms(ir_builder *b, number x, number y, number sum)
{
    if (x.parts > 1) {
        sum.part[0] = ir_fma(b, ir_neg(b, x.part[1]), y.part[1], sum.part[0]);
        sum.part[1] = ir_fma(b, x.part[1], y.part[0], sum.part[1]);
    }
    return sum;
}

number number_multiply(ir_builder *b, number x, number y)
{
    number product = y;
    for (int p = 0; p < y.parts; p++)
        product.part[p] = ir_mul(b, x.part[0], y.part[p]);
    return add_imaginary_terms(b, x, y, product);
}

number number_fma(ir_builder *b, number x, number y, number addend)
{
    for (int p = 0; p < y.parts; p++)
        addend.part[p] = ir_fma(b, x.part[0], y.part[p], addend.part[p]);
    return add_imaginary_terms(b, x, y, addend);
}

/* The same, unless that part is 0. */
static number add_nonzero_terms(ir_builder *b, number x, number y, number sum)
{
    if (x.parts == 1)
        return sum;
    const ir_value is_real = ir_eq(b, x.part[1], ir_number(x.part[1].type, 0));
    return number_select(b, is_real, sum, add_imaginary_terms(b, x, y, sum));
}

number number_scale(ir_builder *b, number x, number y)
{
    return add_nonzero_terms(b, x, y, number_multiply(b, real_number(x.part[0]), y));
}

number number_add_scaled(ir_builder *b, number x, number y, number addend)
{
    return add_nonzero_terms(b, x, y, number_fma(b, real_number(x.part[0]), y, addend));
}

ir_value magnitude(ir_builder *b, number x)
{
    const ir_value real = ir_abs(b, x.part[0]);
    return x.parts == 1 ? real : ir_add(b, real, ir_abs(b, x.part[1]));
}

ir_value largest_part(ir_builder *b, number x)
{
    const ir_value real = ir_abs(b, x.part[0]);
    if (x.parts == 1)
        return real;
    const ir_value imaginary = ir_abs(b, x.part[1]);
    return ir_select(b, ir_lt(b, real, imaginary), imaginary, real);
}

ir_value squared_length(ir_builder *b, number x)
{
    const ir_value square = ir_mul(b, x.part[0], x.part[0]);
    return x.parts == 1 ? square : ir_fma(b, x.part[1], x.part[1], square);
}
