/* The cases that every family of routines meets. */
#ifndef TESTS_SUPPORT_ROUTINES_SAMPLE_H
#define TESTS_SUPPORT_ROUTINES_SAMPLE_H

#include "tests/support/random.h"
#include "tests/support/routines/case.h"

/* How large the largest problems are. */
typedef enum { SCALE_INTERPRETER, SCALE_CPU, SCALE_GPU } sample_scale;

sample_scale scale_for(anyblasHandle_t handle);

/* Starts zeroed. The caller frees `items`. */
typedef struct {
    routine_case *items;
    int count;
} case_list;

void add_case(case_list *list, routine_case c);

/* A pairwise sample of members, side, uplo, trans, diag, sizes, bands, increments, alignments,
 * scalars, pointer modes, workspaces, batch orders and kinds of data. `in_full` makes such a sample
 * of the rest for every combination of the first five. */
void add_sampled_cases(case_list *list, routine_family family, sample_scale scale, bool in_full);

/* For each member: scalars of 0 in both pointer modes, and sizes of 0. */
void add_trivial_cases(case_list *list, routine_family family);

/* Thin problems, in which one thread could loop more than 65,535 times. */
void add_long_cases(case_list *list);

/* Thin problems and batches that could take more than 65,535 blocks. */
void add_wide_cases(case_list *list);

/* Problems of thousands a side, for which a GPU takes its largest tiles and tensor cores. */
void add_large_cases(case_list *list, routine_family family);

/* Small problems with steps past 2^32, and with offsets past that from smaller steps. They need
 * sparse memory. */
void add_far_cases(case_list *list, routine_family family);

/* A plain case with a random side, uplo, trans and diag, and a batch of 2. */
routine_case random_form(const routine *r, int64_t m, int64_t n, random_source *source);

/* Changes a transpose that the routine, or working in place, rules out. */
void make_legal(routine_case *c);

#endif
