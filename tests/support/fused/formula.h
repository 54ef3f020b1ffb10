/* An epilogue's text and operands, with a function that says what it means. */
#ifndef TESTS_SUPPORT_FUSED_FORMULA_H
#define TESTS_SUPPORT_FUSED_FORMULA_H

#include "tests/support/fused/estimate.h"

#include <anyblas/anyblas.h>

typedef enum {
    IS_READ,
    IS_ASSIGNED,
    IS_UPDATED, /* read, and then assigned */
    IS_SUM,
    IS_MAXIMUM,
    IS_OLD_RESULT, /* read, from the very memory that the result goes to */
} operand_use;

/* In place of a type. The first is the descriptor's bias's: C's, or bf16 beside an 8-bit C. */
enum { LIKE_BIAS = -1, LIKE_X = -2 };

typedef struct {
    const char *name;
    int type;
    anyblasBroadcast_t broadcast;
    operand_use use;
    bool shared;                     /* its stride is 0 */
    double (*values)(int64_t index); /* NULL: the case's data */
} operand_case;

/* What a formula sees at one element. Its meaning sets the operands that it assigns: for a sum or
 * a maximum, to the element's term. */
typedef struct {
    estimate x, c, gate, up;
    estimate at[ANYBLAS_MAX_OPERANDS];
} element;

typedef struct {
    const char *text; /* NULL: an operand is the descriptor's bias */
    estimate (*meaning)(element *e);
    operand_case operands[ANYBLAS_MAX_OPERANDS];
    anyblasActivation_t activation;
    bool gated, has_c;
    bool has_no_result;
} formula;

int count_operands(const formula *f);

static inline bool is_total(const operand_case *x)
{
    return x->use == IS_SUM || x->use == IS_MAXIMUM;
}

/* Those that several suites use. The first two have no text. */
extern const formula no_formula, bias_and_relu;
extern const formula gelu_and_residual, every_broadcast, kept_input, scaled_plus_c;
extern const formula swiglu, gate_with_everything;
extern const formula relu_with_mask, masked_gradient;
extern const formula quantised, every_sum, every_maximum;

#endif
