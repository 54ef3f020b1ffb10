/* Real and complex numbers in a kernel, so that one generator serves both. */
#ifndef PTX_ROUTINES_NUMBER_H
#define PTX_ROUTINES_NUMBER_H

#include "ptx/format.h"

typedef struct {
    ir_value part[MAX_PARTS];
    int parts;
} number;

/* A whole number in the type that `f` is summed in. */
number number_of(format f, int x);

static inline number real_number(ir_value x)
{
    return (number){{x}, 1};
}

/* Move `count` elements that lie side by side, up to a chunk. */
void load_numbers(ir_builder *b, ir_value guard, ir_address from, format f, int count, number *x);
void store_numbers(ir_builder *b, ir_value guard, ir_address to, format f, int count,
                   const number *x);
number load_number(ir_builder *b, ir_value guard, ir_address from, format f);
void store_number(ir_builder *b, ir_value guard, ir_address to, format f, number x);

number number_variable(ir_builder *b, number initial);
void number_assign(ir_builder *b, number variable, number x);
number number_select(ir_builder *b, ir_value condition, number if_true, number if_false);
ir_value number_equals(ir_builder *b, number x, int whole);

number number_add(ir_builder *b, number x, number y);
number number_negate(ir_builder *b, number x);
number conjugate(ir_builder *b, number x);
number conjugate_if(ir_builder *b, ir_value condition, number x);
number real_part_if(ir_builder *b, ir_value condition, number x);

/* In these x may be real though y is complex. */
number number_multiply(ir_builder *b, number x, number y);
number number_fma(ir_builder *b, number x, number y, number addend);
/* For a scalar x. If its imaginary part is 0 it scales each part of y alone, so that an infinite
 * one makes no NaN of the other. */
number number_scale(ir_builder *b, number x, number y);
number number_add_scaled(ir_builder *b, number x, number y, number addend);

/* |real| + |imaginary|, as BLAS measures it. */
ir_value magnitude(ir_builder *b, number x);

/* The larger of |real| and |imaginary|. */
ir_value largest_part(ir_builder *b, number x);

ir_value squared_length(ir_builder *b, number x);

#endif
