/* The entry points of levels 1 to 3 as a table, so that one piece of code can call any of them.
 * Only rotg and rotmg, which take nothing but scalars, are left out. */
#ifndef TESTS_SUPPORT_ROUTINES_ROUTINE_H
#define TESTS_SUPPORT_ROUTINES_ROUTINE_H

#include <anyblas/anyblas.h>
#include <stdbool.h>

typedef enum {
    DOES_COPY,
    DOES_SWAP,
    DOES_SCAL,
    DOES_AXPY,
    DOES_ROT,
    DOES_ROTM,
    DOES_NRM2,
    DOES_ASUM,
    DOES_IAMAX,
    DOES_IAMIN,
    DOES_DOT,
    DOES_GEMV, /* the first of level 2, where each stands for every kind of storage */
    DOES_SYMV,
    DOES_TRMV,
    DOES_TRSV,
    DOES_GER,
    DOES_SYR,
    DOES_SYR2,
    DOES_GEAM, /* the first of level 3 */
    DOES_DGMM,
    DOES_SYMM, /* the first that uses GEMM */
    DOES_SYRK,
    DOES_SYR2K,
    DOES_TRMM,
    DOES_TRSM,
} routine_task;

typedef enum {
    IS_BANDED = 1 << 0,
    IS_PACKED = 1 << 1,
    IS_STRIDED = 1 << 2,
    HAS_POINTER_ARRAYS = 1 << 3,
    CONJUGATES = 1 << 4, /* dotc, gerc and all that is Hermitian */
    HAS_REAL_ALPHA = 1 << 5,
    HAS_REAL_BETA = 1 << 6,
    HAS_WIDE_RESULT = 1 << 7, /* an int64_t place, or an f64 sum of f32 products */
} routine_trait;

/* What a pointer is for. rot's c and rotm's param count as alpha, and rot's s as beta. */
typedef enum {
    ROLE_NONE,
    ROLE_A,
    ROLE_B,
    ROLE_C,
    ROLE_X,
    ROLE_Y,
    ROLE_ALPHA, /* the first that is where the pointer mode says */
    ROLE_BETA,
    ROLE_RESULT,
    ROLE_WORKSPACE,
    ROLES,
} role;

typedef struct {
    anyblasSideMode_t side;
    anyblasFillMode_t uplo;
    anyblasOperation_t trans, transb; /* the first is geam's transa too */
    anyblasDiagType_t diag;
    int64_t m, n, k, kl, ku, batchCount;
    anyblasDataType_t type, result_type; /* for DotEx */
    void *address[ROLES];
    int64_t step[ROLES]; /* a leading dimension or an increment */
    int64_t stride[ROLES];
} call_arguments;

/* On 64-bit Linux, integers and pointers reach any function alike through this type. */
typedef anyblasStatus_t any_routine(void *handle, ...);

typedef struct {
    const char *name;
    anyblasStatus_t (*call)(anyblasHandle_t handle, const call_arguments *a);
    /* Passes the same arguments to another library's form of it. */
    anyblasStatus_t (*call_other)(any_routine *other, void *handle, const call_arguments *a);
    const char *signature; /* the text of the arguments that `call` passes */
    anyblasDataType_t type;
    routine_task does;
    unsigned traits;
} routine;

extern const routine routines[];
extern const int routine_count;

/* The first of that name, such as "anyblasSgemv". Ends the process if there is none. */
const routine *routine_named(const char *name);

/* `field` is one of call_arguments, such as "uplo". */
bool routine_takes(const routine *r, const char *field);
bool routine_has_role(const routine *r, role which);

/* As the header spells it. */
const char *role_name(const routine *r, role which);

/* Neighbours in the table that differ only in their types and in what they conjugate. */
typedef struct {
    const routine *members;
    int count;
} routine_family;

int count_families(void);
routine_family family_at(int index);

static inline int level_of(const routine *r)
{
    return 1 + (r->does >= DOES_GEMV) + (r->does >= DOES_GEAM);
}

static inline bool is_solve(const routine *r)
{
    return r->does == DOES_TRSV || r->does == DOES_TRSM;
}

#endif
