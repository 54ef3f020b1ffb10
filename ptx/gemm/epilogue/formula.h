/* A user's epilogue: straight steps from the sums and some operands to others. Unlike the default
 * recipe, all that it does is settled when its kernel is generated. */
#ifndef PTX_GEMM_EPILOGUE_FORMULA_H
#define PTX_GEMM_EPILOGUE_FORMULA_H

#include "ptx/gemm/arguments.h"
#include "ptx/user/recipe.h"

#include <stdatomic.h>

enum { MAX_REDUCTIONS = 4, GATE_HALVES = 2 };

typedef enum { NO_REDUCTION, REDUCTION_SUM, REDUCTION_MAXIMUM } reduction_kind;

typedef struct {
    format element;
    bool varies[SIDES];
    bool is_array;     /* of a pointer for each product */
    int read, written; /* steps, or 0 */
    reduction_kind reduction;
} formula_operand;

/* It does not change once it is settled, and lives for as long as anything holds it. */
typedef struct epilogue_formula {
    atomic_int holders;
    recipe steps;
    int sums[GATE_HALVES], scalars[SCALARS]; /* steps, or 0 */
    formula_operand operands[FORMULA_OPERANDS];

    /* Settling works these out. */
    formula_traits traits;
    int source; /* the operand that traits.has_source means */
} epilogue_formula;

/* Each takes NULL too. */
epilogue_formula *hold_formula(epilogue_formula *formula);
void release_formula(epilogue_formula *formula);

void settle_formula(epilogue_formula *formula);

static inline bool is_matrix(const formula_operand *x)
{
    return x->varies[SIDE_A] && x->varies[SIDE_B];
}

static inline bool is_used(const formula_operand *x)
{
    return x->read || x->written;
}

static inline bool is_stored(const formula_operand *x)
{
    return x->written && !x->reduction;
}

/* The side that a reduction's partial results vary along. One over both goes by rows first. */
static inline int kept_side(const formula_operand *x)
{
    return x->varies[SIDE_B] ? SIDE_B : SIDE_A;
}

/* Of a stored matrix. */
int tma_map_of_result(const epilogue_formula *formula, int operand);

/* One entry of C. The operands that are read go in, and those that are written come out. */
typedef struct {
    ir_value sums[GATE_HALVES];
    ir_value operands[FORMULA_OPERANDS];
} formula_entry;

void apply_formula(ir_builder *b, const epilogue_formula *f, const ir_value scalars[SCALARS],
                   formula_entry *entry);

/* What changes no value, and one step of the reduction. */
ir_value reduction_identity(reduction_kind reduction, ir_type type);
ir_value reduce_pair(ir_builder *b, reduction_kind reduction, ir_value x, ir_value y);

/* Of `count` values, in pairs, which it overwrites. */
ir_value reduce_values(ir_builder *b, reduction_kind reduction, ir_value *values, int count);

#endif
