/* What a routine computes, written as in "A = alpha x y* + alpha* y x* + A".
 *
 * A ' transposes, a * transposes and conjugates, and "real" takes the real part of the scalar after
 * it. The operand just before the = is the result, and every other is as it was before the call, so
 * "A x = x" is a solve. A semicolon separates two equations. */
#ifndef BENCH_ROUTINES_FORMULA_H
#define BENCH_ROUTINES_FORMULA_H

#include "base/reference/elements.h"

typedef enum {
    OPERAND_A,
    OPERAND_B,
    OPERAND_C,
    OPERAND_X,
    OPERAND_Y,
    OPERAND_RESULT,
    OPERANDS
} operand;
extern const char *const operand_names[OPERANDS];

/* The scalars that every call is given. Each is exact in f32, and a real type drops its imaginary
 * part. With them, a routine that works in place keeps its values near their size for many calls.
 */
typedef enum { ALPHA, BETA, COSINE, SINE, CONSTANTS } constant;
extern const char *const constant_names[CONSTANTS];
double complex constant_value(constant which, const gemm_type *type);

enum { MAX_FACTORS = 2, MAX_TERMS = 4, MAX_EQUATIONS = 2 };

typedef struct {
    operand operand;
    bool transposed, conjugated, is_result;
} factor;

typedef struct {
    double complex coefficient;
    factor factors[MAX_FACTORS];
    int count;
} term;

/* The first term equals the sum of the others. */
typedef struct {
    term terms[MAX_TERMS];
    int count;
} equation;

typedef struct {
    equation equations[MAX_EQUATIONS];
    int count;
    bool reads[OPERANDS], writes[OPERANDS];
} formula;

/* `text` is from the table of routines, and is trusted. With A on the right, each product's two
 * factors change places. */
formula parse_formula(const char *text, const gemm_type *type, anyblasSideMode_t side_of_a);

#endif
