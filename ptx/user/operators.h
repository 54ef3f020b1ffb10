/* The IR of a recipe's arithmetic. */
#ifndef PTX_USER_OPERATORS_H
#define PTX_USER_OPERATORS_H

#include "ptx/user/recipe.h"

/* For a constant, or a step from STEP_OPERATOR to STEP_ROUND. `values` has the earlier steps'. */
ir_value compute_step(ir_builder *b, const recipe *r, int step, const ir_value *values);

/* Of a signed type. */
ir_value least_integer(recipe_type type);
ir_value greatest_integer(recipe_type type);

ir_value is_less(ir_builder *b, recipe_type type, ir_value x, ir_value y);

/* The lesser or the greater. A NaN wins. */
ir_value extreme(ir_builder *b, recipe_type type, bool is_least, ir_value x, ir_value y);

#endif
