/* Sizes that pass the limits of indices, grids and loops. */
#include "base/numeric.h"
#include "tests/support/routines/sample.h"

enum { LONG = 300000, MANY = 66000 };

typedef struct {
    const char *routine;
    int64_t m, n;
    anyblasOperation_t trans;
} thin_problem;

static routine_case exact_case(thin_problem p)
{
    routine_case c = plain_case(routine_named(p.routine), p.m, p.n);
    c.trans = p.trans;
    use_integers(&c);
    return c;
}

/* With no room for partial results, a sum cannot be shared among blocks. */
void add_long_cases(case_list *list)
{
    static const thin_problem problems[] = {
        {"anyblasSdot", .n = 4 * LONG},      {"anyblasIsamax", .n = 4 * LONG},
        {"anyblasSgemv", .m = 2, .n = LONG}, {"anyblasSgemv", LONG, 2, ANYBLAS_OP_T},
        {"anyblasStbmv", .n = LONG},         {"anyblasStbsv", .n = LONG},
        {"anyblasSsyrk", .m = LONG, .n = 2}};
    for (int i = 0; i < COUNT_OF(problems); i++) {
        routine_case c = exact_case(problems[i]);
        add_case(list, c);
        c.workspace = WORKSPACE_EMPTY;
        add_case(list, c);
    }
    static const char *const sequential[] = {"anyblasSaxpy", "anyblasSswap"};
    for (int i = 0; i < COUNT_OF(sequential); i++) {
        routine_case c = exact_case((thin_problem){sequential[i], .n = MANY});
        c.incy = 0;
        add_case(list, c);
    }
}

void add_wide_cases(case_list *list)
{
    static const thin_problem problems[] = {
        {"anyblasSger", .m = 1, .n = 32 * MANY},     {"anyblasSgeam", 1, 32 * MANY, ANYBLAS_OP_T},
        {"anyblasSgemv", 1, 8 * MANY, ANYBLAS_OP_T}, {"anyblasSgemvStridedBatched", .m = 2, .n = 3},
        {"anyblasSgemvBatched", 2, 3, ANYBLAS_OP_T}, {"anyblasStrsmBatched", .m = 2, .n = 1}};
    for (int i = 0; i < COUNT_OF(problems); i++) {
        routine_case c = exact_case(problems[i]);
        c.batch = MANY;
        add_case(list, c);
    }
}

void add_large_cases(case_list *list, routine_family family)
{
    enum { PRIME = 61 };
    for (const routine *r = family.members; r < family.members + family.count; r++) {
        if (level_of(r) == 1)
            continue;
        random_source source = random_start((uint64_t)(r - routines));
        const int64_t m = random_between(&source, 1100, 2200);
        routine_case c = random_form(r, m, random_between(&source, 1100, 2200), &source);
        c.k = c.kl = c.ku = r->traits & IS_BANDED ? m / 3 : m;
        c.skipped_results = r->does >= DOES_SYMM ? PRIME * PRIME - 1 : 0;
        for (role which = ROLE_A; which <= ROLE_C; which++)
            c.where[which].aligned = true;
        use_integers(&c);
        add_case(list, c);
    }
}

void add_far_cases(case_list *list, routine_family family)
{
    random_source source = random_start((uint64_t)(family.members - routines));
    const routine *r = &family.members[random_between(&source, 0, family.count - 1)];
    if (r->traits & HAS_POINTER_ARRAYS)
        return;
    for (int turn = 0; turn < 4; turn++) {
        const bool is_tiny = turn < 2;
        routine_case c = random_form(r, is_tiny ? 2 : 67, is_tiny ? 2 : 70, &source);
        c.far_step = is_tiny ? (INT64_C(1) << 32) + 4 : (1 << 26) + 4;
        c.fenced = true;
        c.incx = turn % 2 && (level_of(r) > 1 || routine_has_role(r, ROLE_Y)) ? -1 : 1;
        c.incy = turn % 2 ? 1 : -1;
        add_case(list, c);
    }
}
