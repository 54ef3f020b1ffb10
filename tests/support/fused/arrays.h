/* The arrays of a case, and their data. */
#ifndef TESTS_SUPPORT_FUSED_ARRAYS_H
#define TESTS_SUPPORT_FUSED_ARRAYS_H

#include "tests/support/fused/case.h"

/* B and its scales are indexed as A and its scales are: by the column of C, and then by depth. */
enum {
    ARRAY_A,
    ARRAY_B,
    ARRAY_C,
    ARRAY_D,
    ARRAY_SCALE_A,
    ARRAY_SCALE_B,
    ARRAY_OPERANDS,
    ARRAYS = ARRAY_OPERANDS + ANYBLAS_MAX_OPERANDS,
};

void lay_out_arrays(const fused_case *c, bool fenced, tensor arrays[ARRAYS]);

/* Puts data in what the call may read, and NaNs in all else. */
void fill_arrays(const fused_case *c, tensor arrays[ARRAYS]);

static inline int array_of_result(const fused_case *c)
{
    return c->apart ? ARRAY_D : ARRAY_C;
}

static inline int array_of_operand(const fused_case *c, int slot)
{
    return c->formula->operands[slot].use == IS_OLD_RESULT ? array_of_result(c)
                                                           : ARRAY_OPERANDS + slot;
}

#endif
