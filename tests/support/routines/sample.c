#include "tests/support/routines/sample.h"

#include "base/numeric.h"
#include "tests/support/routines/contract.h"
#include "tests/support/routines/pairwise.h"

#include <math.h>
#include <stdlib.h>

typedef enum {
    MEMBER,
    SIDE,
    UPLO,
    TRANS,
    TRANSB,
    DIAG,
    FORM_FACTORS, /* a full run takes every combination of those above */
    ORDER = FORM_FACTORS,
    OTHER_SIZE,
    BAND,
    INCX,
    INCY,
    ALIGNMENT,
    SCALARS,
    POINTER_MODE,
    WORKSPACE,
    DATA,
    IN_PLACE,
    BATCH_ORDER,
} factor;

enum { SIZES = 4, BANDS = 4, ALIGNMENTS = 3 };
enum { SCALARS_ANY, SCALARS_BETA_0, SCALARS_ONE, SCALAR_KINDS };
enum { DATA_RANDOM, DATA_INTEGERS, DATA_WITH_INF };

/* A routine takes the first so many. */
static const int64_t increments[] = {1, 3, -2, 0};

sample_scale scale_for(anyblasHandle_t handle)
{
    anyblasDeviceInfo_t info = {0};
    anyblasGetDevice(handle, &info);
    return info.kind == ANYBLAS_DEVICE_CPU           ? SCALE_CPU
           : info.kind == ANYBLAS_DEVICE_VIRTUAL_GPU ? SCALE_INTERPRETER
                                                     : SCALE_GPU;
}

void add_case(case_list *list, routine_case c)
{
    if (list->count == 0 || is_power_of_two(list->count))
        list->items = realloc(list->items, 2 * (size_t)MAX(list->count, 1) * sizeof c);
    if (!list->items)
        abort();
    list->items[list->count++] = c;
}

static int count_increments(const routine *r, role which)
{
    if (!routine_has_role(r, which))
        return 1;
    if (level_of(r) == 1 && !routine_has_role(r, ROLE_Y))
        return 2;
    return level_of(r) == 2 ? 3 : 4;
}

static int count_scalars(const routine *r)
{
    if (r->does == DOES_ROTM)
        return 3;
    return routine_has_role(r, ROLE_BETA) && r->does != DOES_ROT ? SCALAR_KINDS : 1;
}

/* An Inf shows whether the zeros around a triangle or a band are multiplied. */
static int count_data(const routine *r)
{
    if (is_solve(r) || r->does == DOES_ROT || r->does == DOES_ROTM)
        return 1;
    return r->does == DOES_TRMV || r->does == DOES_TRMM || r->traits & IS_BANDED ? 3 : 2;
}

static choices count_values(routine_family family)
{
    const routine *r = family.members;
    const bool has_scalars = routine_has_role(r, ROLE_ALPHA) || routine_has_role(r, ROLE_RESULT);
    const bool is_update = DOES_GER <= r->does && r->does <= DOES_DGMM;
    return (choices){{
        [MEMBER] = family.count,
        [SIDE] = 1 + routine_takes(r, "side"),
        [UPLO] = 1 + routine_takes(r, "uplo"),
        [TRANS] = 1 + 2 * routine_takes(r, "trans"),
        [TRANSB] = 1 + 2 * routine_takes(r, "transb"),
        [DIAG] = 1 + routine_takes(r, "diag"),
        [ORDER] = SIZES,
        [OTHER_SIZE] = routine_takes(r, "m") || level_of(r) == 3 ? SIZES : 1,
        [BAND] = r->traits & IS_BANDED ? BANDS : 1,
        [INCX] = count_increments(r, ROLE_X),
        [INCY] = count_increments(r, ROLE_Y),
        [ALIGNMENT] = ALIGNMENTS,
        [SCALARS] = count_scalars(r),
        [POINTER_MODE] = 1 + has_scalars,
        [WORKSPACE] = r->does <= DOES_ROTM || is_update ? 1 : 3,
        [DATA] = count_data(r),
        [IN_PLACE] = r->does == DOES_GEAM ? 3 : 1 + (r->does == DOES_DGMM || r->does == DOES_TRMM),
        [BATCH_ORDER] = routine_takes(r, "batchCount") ? 3 : 1,
    }};
}

/* Up to a block, a few ragged blocks, whole blocks, and many ragged ones. */
static int64_t pick_size(int size, int block, int most, random_source *source)
{
    const int low[SIZES] = {1, block + 1, 2 * block, most * 2 / 3};
    const int high[SIZES] = {block, 2 * block - 1, 2 * block, most};
    return random_between(source, low[size], high[size]);
}

static int64_t pick_diagonals(int band, int64_t order, random_source *source)
{
    const int low[BANDS] = {0, 1, 33, (int)order}, high[BANDS] = {0, 7, 90, (int)order + 9};
    return random_between(source, low[band], high[band]);
}

static void choose_sizes(routine_case *c, const int *of, sample_scale scale, random_source *source)
{
    static const int most[][3] = {[SCALE_INTERPRETER] = {20000, 200, 200},
                                  [SCALE_CPU] = {50000, 400, 300},
                                  [SCALE_GPU] = {2000000, 1500, 600}};
    const routine *r = c->routine;
    const bool uses_gemm = r->does >= DOES_SYMM;
    const int largest = most[scale][uses_gemm ? 2 : level_of(r) > 1];
    const int64_t order = pick_size(of[ORDER], level_of(r) == 1 ? 4096 : 64, largest, source);
    const int64_t other = uses_gemm ? pick_size(of[OTHER_SIZE], 16, largest / 3, source)
                                    : pick_size(of[OTHER_SIZE], 64, largest, source);
    const bool is_left = routine_takes(r, "side") && c->side == ANYBLAS_SIDE_LEFT;
    c->m = is_left ? order : other;
    c->n = is_left ? other : order;
    c->k = r->traits & IS_BANDED ? pick_diagonals(of[BAND], order, source) : other;
    const int64_t second_band = pick_diagonals(random_between(source, 0, BANDS - 1), other, source);
    const bool swaps = random_between(source, 0, 1);
    c->kl = swaps ? second_band : c->k;
    c->ku = swaps ? c->k : second_band;
    c->batch = random_between(source, 2, 3);
}

/* All aligned, none, or all but one. */
static void choose_places(routine_case *c, const int *of, random_source *source)
{
    static const batch_order orders[] = {BATCH_FORWARD, BATCH_BACKWARD, BATCH_SHARED};
    role odd_one = ROLE_NONE;
    while (!routine_has_role(c->routine, odd_one))
        odd_one = (role)random_between(source, ROLE_A, ROLE_Y);
    for (role which = ROLE_A; which <= ROLE_Y; which++) {
        const bool is_aligned = of[ALIGNMENT] == 0 || (of[ALIGNMENT] == 2 && which != odd_one);
        arrangement *where = &c->where[which];
        *where = (arrangement){
            .offset = !is_aligned, .padding = random_between(source, 0, 1), .aligned = is_aligned};
        if (!routine_takes(c->routine, "batchCount"))
            continue;
        where->gap = is_aligned ? 0 : 1;
        where->order = orders[of[BATCH_ORDER]];
        if (where->order == BATCH_SHARED && which == output_of(c))
            where->order = BATCH_FORWARD;
        if (where->order == BATCH_FORWARD && c->routine->traits & HAS_POINTER_ARRAYS)
            where->order = BATCH_UNEVEN;
    }
}

static void choose_values(routine_case *c, const int *of)
{
    if (of[DATA] == DATA_INTEGERS)
        use_integers(c);
    if (of[DATA] == DATA_WITH_INF)
        c->special = INFINITY;
    if (c->routine->does == DOES_ROTM)
        c->alpha = of[SCALARS] - 1;
    else if (of[SCALARS] == SCALARS_BETA_0)
        c->beta = 0;
    else if (of[SCALARS] == SCALARS_ONE)
        c->alpha = c->beta = 1;
}

void make_legal(routine_case *c)
{
    const routine *r = c->routine;
    const bool is_rank_k = r->does == DOES_SYRK || r->does == DOES_SYR2K;
    if (is_rank_k && value_parts(r->type) == 2 && c->trans != ANYBLAS_OP_N)
        c->trans = r->traits & CONJUGATES ? ANYBLAS_OP_C : ANYBLAS_OP_T;
    if (r->does == DOES_GEAM && c->in_place)
        *(c->in_place == ROLE_A ? &c->trans : &c->transb) = ANYBLAS_OP_N;
}

routine_case random_form(const routine *r, int64_t m, int64_t n, random_source *source)
{
    routine_case c = plain_case(r, m, n);
    c.side = (anyblasSideMode_t)random_between(source, 0, 1);
    c.uplo = (anyblasFillMode_t)random_between(source, 0, 1);
    c.trans = (anyblasOperation_t)random_between(source, 0, 2);
    c.diag = (anyblasDiagType_t)random_between(source, 0, 1);
    c.batch = 2;
    make_legal(&c);
    return c;
}

static routine_case case_of(routine_family family, const int *of, sample_scale scale,
                            random_source *source)
{
    routine_case c = plain_case(&family.members[of[MEMBER]], 0, 0);
    c.side = (anyblasSideMode_t)of[SIDE];
    c.uplo = (anyblasFillMode_t)of[UPLO];
    c.trans = (anyblasOperation_t)of[TRANS];
    c.transb = (anyblasOperation_t)of[TRANSB];
    c.diag = (anyblasDiagType_t)of[DIAG];
    c.incx = increments[of[INCX]];
    c.incy = increments[of[INCY]];
    c.device_scalars = of[POINTER_MODE];
    c.workspace = (workspace_choice)of[WORKSPACE];
    if (of[IN_PLACE])
        c.in_place = c.routine->does == DOES_TRMM || of[IN_PLACE] == 2 ? ROLE_B : ROLE_A;
    choose_sizes(&c, of, scale, source);
    choose_places(&c, of, source);
    choose_values(&c, of);
    make_legal(&c);
    /* A rotation of the same two elements doubles its bound at each trip. */
    if (c.routine->does <= DOES_ROTM && (c.incx == 0 || c.incy == 0))
        c.n = c.incx == c.incy ? 1 + c.n % 5 : 1 + c.n % 9000;
    return c;
}

void add_sampled_cases(case_list *list, routine_family family, sample_scale scale, bool in_full)
{
    random_source source = random_start((uint64_t)(family.members - routines));
    const choices values = count_values(family);
    const int fixed = in_full ? FORM_FACTORS : 0;
    int forms = 1;
    for (int f = 0; f < fixed; f++)
        forms *= values.of[f];
    for (int form = 0; form < forms; form++) {
        pairwise pairs = {.values = values};
        for (int f = 0; f < fixed; f++)
            pairs.values.of[f] = 1;
        for (choices row; pairwise_next(&pairs, &source, &row);) {
            for (int f = 0, rest = form; f < fixed; rest /= values.of[f++])
                row.of[f] = rest % values.of[f];
            add_case(list, case_of(family, row.of, scale, &source));
        }
    }
}
