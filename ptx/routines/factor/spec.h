/* The kernels of the batched factorisations. A team of threads shares a matrix, and a block has as
 * many teams as fit. Threads meet only through shuffles and shared memory.
 *
 *     Kind      Operation          Does
 *     PANEL     FACTOR_LU          Factors C, whose rows are in registers
 *               FACTOR_CHOLESKY
 *     REFLECT   FACTOR_QR          The same by columns, with tau in B
 *               APPLY_REFLECTORS   C = Q^H C, for the reflectors in A and B
 *               UNDO_REFLECTORS    C = Q C
 *     TINY      Those that factor  The same for a matrix that one thread holds
 *     TALL      All but Cholesky   The same for a column of any height, which stays in memory
 *     SWAPS     APPLY_SWAPS        Swaps C's rows
 *     SOLVE     APPLY_SOLVES       Swaps C's rows, and solves with A's lower and B's upper triangle
 *     INVERSE   APPLY_SOLVES       C is the inverse, from A's LU factors
 *     DIAGONAL  CHECK_DIAGONAL     Finds the first zero on A's diagonal
 *
 * A spec has the threads along a column as A's block, and the rows of each as A's thread. B's block
 * is a team's columns, and its thread counts the threads across them. */
#ifndef PTX_ROUTINES_FACTOR_SPEC_H
#define PTX_ROUTINES_FACTOR_SPEC_H

#include "ptx/routines/arguments.h"

/* A launch's parameters. Its extents are those of the matrix that it writes, and its band_width
 * counts the pivots or the reflectors that it applies. */
enum {
    FACTOR_BATCH,
    FACTOR_PIVOTS, /* 0, or the address of the first matrix's first that counts here */
    FACTOR_ORDER,  /* of a whole matrix, and so the distance between their pivots */
    FACTOR_INFO,   /* 0, or an address */
    FACTOR_OFFSET, /* the rows above this part, which pivots and info count too */
};

/* Flags, whose bits the other routines use otherwise. */
enum {
    SKIPS_LOWER = TAKES_CHUNKS,
    SKIPS_UPPER = HAS_WIDE_INDEX,
    LOWER_IS_UNIT = HAS_UNIT_DIAGONAL,
    UPPER_IS_UNIT = A_RUNS_ACROSS,
    SWAPS_BACK = B_RUNS_ACROSS,        /* in the opposite order, and after any solves */
    STARTS_AS_IDENTITY = IS_HERMITIAN, /* C does; DIAGONAL then writes its ones */
};

enum {
    LEAST_TEAM_BLOCK = 64, /* threads; few teams then wait at each other's barriers */
    MOST_PANEL_ROWS = 4,   /* of a thread */
    MOST_PANEL_COLUMNS = 64,
    MOST_TINY_ORDER = 8,
    MOST_INVERTED_ORDER = 64,
    MOST_SOLVED_ROWS = 8, /* of a thread, and as many columns */
    MOST_REFLECTED_ROWS = 16,
    ROW_GROUP = 4, /* a reflection's rows are a multiple of it */
    MOST_REFLECTORS = 64,
    MOST_SWAPS = ROUTINE_THREADS / 2,
    SWAPPED_COLUMNS = 32, /* by one team */
};

static inline int column_threads(const kernel_spec *spec)
{
    return spec->side[SIDE_A].block;
}

static inline int thread_rows(const kernel_spec *spec)
{
    return spec->side[SIDE_A].thread;
}

static inline int team_columns(const kernel_spec *spec)
{
    return spec->side[SIDE_B].block;
}

static inline int thread_columns(const kernel_spec *spec)
{
    return team_columns(spec) / spec->side[SIDE_B].thread;
}

static inline int team_threads(const kernel_spec *spec)
{
    return column_threads(spec) * spec->side[SIDE_B].thread;
}

static inline int block_teams(const kernel_spec *spec)
{
    return CEIL_DIV(LEAST_TEAM_BLOCK, team_threads(spec));
}

#endif
