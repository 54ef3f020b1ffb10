/* Reads a formula into a recipe. docs/kernels.md has the language. */
#ifndef BLAS_USER_FORMULA_H
#define BLAS_USER_FORMULA_H

#include "blas/user/terms.h"

typedef struct reader reader;

struct reader {
    const char *text, *at;
    recipe *recipe;
    /* Gives the value that has this name, if there is one. */
    bool (*find)(reader *r, const char *name, size_t length, term *found);
    void *context;
    /* May be NULL. Reads the rest of a call, after its bracket, if it knows the name. */
    bool (*read_own_call)(reader *r, const char *name, size_t length, term *result);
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

/* It is a mistake if the token is not next. */
void expect_token(reader *r, const char *token);

/* Moves past "name =" if that is next, and returns the name's length, or else 0. */
size_t take_assignment(reader *r, const char **name);

/* Moves past a semicolon, and says whether anything follows it. */
bool has_more_statements(reader *r);

anyblasStatus_t check_formula_length(const char *text);

/* Fails, saying where, unless the whole text has been read with no mistake. */
anyblasStatus_t finish_reading(reader *r);

#endif
