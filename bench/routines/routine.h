/* The routines of levels 1 to 3 as data: how each is called, and what it must compute. */
#ifndef BENCH_ROUTINES_ROUTINE_H
#define BENCH_ROUTINES_ROUTINE_H

#include "base/reference/matrix.h"
#include "bench/measure/any_call.h"

enum { ROUTINE_TYPES = 4, HOST_LEVEL = 4 };

/* "1", "2", "3" or "host". */
const char *level_name(int level);

/* f32, f64, c32 and c64, for S, D, C and Z. */
const gemm_type *routine_type(int index);

typedef struct {
    const char *name;       /* "Saxpy"; NULL where the routine lacks the type */
    any_function *function; /* anyblas's */
} entry_point;

/* What a routine computes, if no formula says it. */
typedef enum {
    BY_FORMULA,
    DOT,
    CONJUGATED_DOT,
    NORM,
    ABSOLUTE_SUM,
    LARGEST,
    SMALLEST,
    GIVENS,
    MODIFIED_GIVENS,
} computation;

typedef struct {
    const char *name;
    int level;
    entry_point forms[ROUTINE_TYPES];
    const char *arguments;      /* after the handle, named as in the header */
    const char *formula;        /* formula.h has the notation */
    matrix_structure structure; /* of the matrix that has a triangle */
    computation computation;
} routine;

/* Ends with a zeroed entry. */
extern const routine routines[];

/* Whether a list, separated by spaces or commas, has the word in any letter case. */
bool lists(const char *list, const char *word);

static inline bool takes(const routine *r, const char *argument)
{
    return lists(r->arguments, argument);
}

enum { WORD_CAPACITY = 32 };

/* Takes the first word off such a list. False if there is none. */
bool next_word(const char **list, char word[WORD_CAPACITY]);

#endif
