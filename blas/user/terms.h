/* The values of a formula, and the rules by which their types combine. */
#ifndef BLAS_USER_TERMS_H
#define BLAS_USER_TERMS_H

#include "ptx/user/recipe.h"

/* Where two meet, the later one wins. */
typedef enum {
    TERM_BOOL,
    TERM_I32,
    TERM_I64,
    TERM_F16,
    TERM_BF16,
    TERM_F32,
    TERM_F64,
    TERM_TYPES
} term_type;

typedef struct {
    term_type type;  /* 16-bit floats are held as f32, unrounded */
    int value;       /* in the recipe; 0 for a literal, which takes the type of what it meets */
    double number;   /* a literal's */
    bool is_rounded; /* a literal of integers that passed 2^53, and so became a float */
} term;

static inline bool is_float_term(term_type type)
{
    return type >= TERM_F16;
}

anyblasDataType_t code_of_type(term_type type);

format format_of_type(term_type type);

/* Its type is TERM_TYPES if a tensor cannot have this one. */
term add_tensor(recipe *r, anyblasDataType_t code);

term add_input(recipe *r, term_type type);

/* Its value in the recipe, converted. */
int value_as(recipe *r, term x, term_type type);

/* Also rounds to 16 bits. */
term cast_term(recipe *r, term x, term_type type);

/* `y` is ignored by an operator on one value. */
term apply_operator(recipe *r, anyblasOperator_t op, term x, term y);

term choose_term(recipe *r, term condition, term x, term y);

#endif
