/* A GEMM as people write it: on a command line, or as a row of a shapes file. */
#ifndef CLI_SUPPORT_SHAPE_H
#define CLI_SUPPORT_SHAPE_H

#include "cli/support/command_line.h"
#include "cli/support/data_kind.h"

#include <anyblas/anyblas.h>

enum { GROUP_CAPACITY = 64, TYPE_CAPACITY = 16, ALGORITHM_NAME_CAPACITY = 96 };

/* Column-major, with tight leading dimensions and batch strides. */
typedef struct {
    int64_t m, n, k, batch;
    anyblasOperation_t transa, transb;
    char type[TYPE_CAPACITY];
    char group[GROUP_CAPACITY];
    double beta;
    bool gram; /* B is A's memory, transposed */
    data_kind data;
} shape;

typedef enum {
    FIELD_M,
    FIELD_N,
    FIELD_K,
    FIELD_BATCH,
    FIELD_TRANS,
    FIELD_TYPE,
    FIELD_GROUP,
    FIELD_BETA,
    FIELD_GRAM,
    FIELD_COUNT
} shape_field;

extern const char *const shape_field_names[FIELD_COUNT];

/* A field that is NULL takes its default; m, n and k have none. */
bool parse_shape(const char *const fields[FIELD_COUNT], shape *parsed);

/* The words M N K, with the fields that options gave. Anything else is a usage error. */
shape shape_from_words(words sizes, const char *const options[FIELD_COUNT]);

/* A whole number from 1 to INT32_MAX. `name` is for the message. */
bool parse_count(const char *name, const char *text, int64_t *count);

/* NULL for a type that the library lacks, with which the next three must not be called. */
const gemm_type *shape_type(const shape *s);
anyblasGemmProblem_t shape_problem(const shape *s);
anyblasGemmProblem_t shape_problem_in_mode(const shape *s, anyblasMath_t math);
double shape_flops(const shape *s);

/* "NN", "TN", "NC" and so on. */
const char *shape_trans(const shape *s);

typedef struct {
    char text[ALGORITHM_NAME_CAPACITY];
} label;

/* "f32 TN 64x64x8192", then what is unusual, such as " batch 8" or " beta 1". */
label shape_label(const shape *s);
label shape_traits(const shape *s); /* the end of that, after the batch */
label algorithm_label(const anyblasAlgorithm_t *algorithm);

typedef anyblasStatus_t lister(anyblasSelector_t selector, const anyblasGemmProblem_t *problem,
                               anyblasAlgorithm_t *algorithms, int capacity, int *count);

/* The whole of one of the selector's lists, for the caller to free. NULL on failure. */
anyblasAlgorithm_t *list_algorithms(lister *list, anyblasSelector_t selector,
                                    const anyblasGemmProblem_t *problem, int *count);

/* The mode of that name, or a usage error that blames `source`. */
anyblasMath_t require_math(const char *source, const char *name);

#endif
