/* One call of any routine, described as data. */
#ifndef TESTS_SUPPORT_ROUTINES_CASE_H
#define TESTS_SUPPORT_ROUTINES_CASE_H

#include "tests/support/routines/array.h"
#include "tests/support/routines/routine.h"

typedef enum { WORKSPACE_POOL, WORKSPACE_16_KIB, WORKSPACE_EMPTY } workspace_choice;

enum { SMALL_WORKSPACE_BYTES = 16 << 10 };

/* A routine ignores what it does not take. */
typedef struct {
    const routine *routine;
    anyblasSideMode_t side;
    anyblasFillMode_t uplo;
    anyblasOperation_t trans, transb;
    anyblasDiagType_t diag;
    int64_t m, n, k, kl, ku, batch;
    int64_t incx, incy;
    double complex alpha, beta; /* rounded to their types; rotm's flag is alpha */
    bool device_scalars;
    /* Small integers, which need scalars that are integers too. A result must then be exact, where
     * the rounding bound of a long sum would hide a lost term. Not for solves or rotations. */
    bool integers;
    double special;   /* if not 0, replaces an element in the middle of x, or else of B */
    role in_place;    /* the matrix that is passed as C too */
    bool null_unread; /* what must not be read is null, where otherwise it holds NaN */
    arrangement where[ROLE_ALPHA];
    bool fenced;      /* allocations end where the operands do: see block_allocate */
    int64_t far_step; /* see array.h; it needs `fenced`, and increments of 1 or -1 */
    workspace_choice workspace;
    int skipped_results; /* between two that are judged in full, to keep a huge product cheap */
} routine_case;

/* Increments of 1, one product, k = m, bands of 2 diagonals a side, and scalars that do work. */
routine_case plain_case(const routine *r, int64_t m, int64_t n);

/* Sets `integers` if the routine can have them, and scalars to suit. */
void use_integers(routine_case *c);

typedef struct {
    anyblasStatus_t status;
    int64_t judged_values, wrong_values;
    struct {
        role role;
        cell at;
        double complex value, expected;
        double bound;
    } first_wrong;
    size_t stray_bytes; /* changed in an input, a guard or a part that is not stored */
    role stray_role;
    uint64_t result_hash;
} routine_outcome;

/* A case with its operands. */
typedef struct {
    routine_case spec;
    array arrays[ROLES];
} routine_run;

#endif
