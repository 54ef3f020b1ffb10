/* Reads a formula into a recipe. docs/kernels.md has the language. */
#ifndef BLAS_USER_FORMULA_H
#define BLAS_USER_FORMULA_H

#include "blas/user/terms.h"

#include <anyblas/expressions.h>

typedef struct reader reader;

struct reader {
    const char *text, *at;
    recipe *recipe;
    /* Gives the value that has this name, if there is one. */
    bool (*find)(reader *r, const char *name, size_t length, term *found);
    void *context;
    bool is_quick; /* activations of an f32 are the quick ones */
    int nesting;
    const char *blamed; /* where the first mistake is */
};

bool is_identifier(const char *name);
bool is_named(const char *name, const char *text, size_t length);

/* Each first passes any spaces. The first moves past the token if it is next, and nothing is wrong.
 */
bool take_token(reader *r, const char *token);
size_t measure_name(reader *r);
term read_value(reader *r);

anyblasStatus_t check_formula_length(const char *text);

/* Fails, saying where, unless the whole text has been read with no mistake. */
anyblasStatus_t finish_reading(reader *r);

/* The recipe starts empty, and gets the inputs as its first steps. */
anyblasStatus_t read_formula(const char *formula, const anyblasTensor_t *inputs, int count,
                             recipe *r, term *result);

#endif
