#include "bench/routines/formula.h"

#include "bench/routines/routine.h"

#include <string.h>

const char *const operand_names[OPERANDS] = {"A", "B", "C", "x", "y", "result"};
const char *const constant_names[CONSTANTS] = {"alpha", "beta", "c", "s"};

double complex constant_value(constant which, const gemm_type *type)
{
    static const double parts[CONSTANTS][2] = {[ALPHA] = {-1 - 0x1p-11, 0x1p-5},
                                               [BETA] = {0.5, -0.25},
                                               [COSINE] = {308 / 512.0, 0},
                                               [SINE] = {409 / 512.0, 0x1p-5}};
    return parts[which][0] + (type->parts == 2 ? parts[which][1] : 0) * I;
}

static term *start_term(equation *e, double sign)
{
    e->terms[e->count] = (term){.coefficient = sign};
    return &e->terms[e->count++];
}

static void multiply_by(term *t, char *word, const gemm_type *type, bool is_real)
{
    const bool conjugated = strchr(word, '*');
    const bool transposed = conjugated || strchr(word, '\'');
    word[strcspn(word, "*';")] = '\0';
    for (operand which = 0; which < OPERANDS; which++)
        if (strcmp(word, operand_names[which]) == 0)
            t->factors[t->count++] = (factor){which, transposed, conjugated, false};
    for (constant which = 0; which < CONSTANTS; which++) {
        const double complex value = constant_value(which, type);
        if (strcmp(word, constant_names[which]) == 0)
            t->coefficient *= is_real ? creal(value) : conjugated ? conj(value) : value;
    }
}

/* Returns the text after it. */
static const char *parse_equation(const char *text, const gemm_type *type, equation *e)
{
    term *t = start_term(e, 1);
    bool is_real = false, has_ended = false;
    for (char word[WORD_CAPACITY]; !has_ended && next_word(&text, word);) {
        has_ended = strchr(word, ';');
        if (*word == '=')
            t->factors[t->count - 1].is_result = true;
        if (strchr("=+-", *word))
            t = start_term(e, *word == '-' ? -1 : 1);
        else
            multiply_by(t, word, type, is_real);
        is_real = strcmp(word, "real") == 0;
    }
    return text;
}

formula parse_formula(const char *text, const gemm_type *type, anyblasSideMode_t side_of_a)
{
    formula f = {0};
    while (*text) {
        equation *e = &f.equations[f.count++];
        text = parse_equation(text, type, e);
        for (term *t = e->terms; t < e->terms + e->count; t++) {
            if (side_of_a == ANYBLAS_SIDE_RIGHT && t->count == 2)
                *t = (term){t->coefficient, {t->factors[1], t->factors[0]}, 2};
            for (const factor *x = t->factors; x < t->factors + t->count; x++)
                (x->is_result ? f.writes : f.reads)[x->operand] = true;
        }
    }
    return f;
}
