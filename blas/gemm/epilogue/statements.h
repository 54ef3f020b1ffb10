/* Reads an epilogue's text into a formula. docs/epilogues.md has the language. */
#ifndef BLAS_GEMM_EPILOGUE_STATEMENTS_H
#define BLAS_GEMM_EPILOGUE_STATEMENTS_H

#include "ptx/gemm/epilogue/formula.h"

/* All that a formula depends on, but for its text and its operands' names. It has no padding. */
typedef struct {
    format sum;                         /* of the product */
    uint8_t elements[FORMULA_OPERANDS]; /* formats */
    uint8_t broadcasts[FORMULA_OPERANDS];
    bool is_scaled[SIDES]; /* by an operand */
    bool reads_c;          /* if not, beta is 0 */
    uint8_t named_count;
    bool lists_scales[SIDES];
    bool shares_scales; /* rows and columns have the same ones, as in a Gram product */
    uint8_t unused[3];
} formula_setting;

/* The caller holds it. `names` are those of the named operands. */
anyblasStatus_t read_epilogue(const formula_setting *setting, const char *const *names,
                              const char *text, epilogue_formula **formula);

#endif
