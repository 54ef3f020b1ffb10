#include "tests/support/routines/contract.h"

#include "base/numeric.h"

static anyblasDataType_t real_type(anyblasDataType_t type)
{
    return type == ANYBLAS_C_32F ? ANYBLAS_R_32F : type == ANYBLAS_C_64F ? ANYBLAS_R_64F : type;
}

/* A wide place is kept in the eight bytes of an f64. */
static anyblasDataType_t type_of(const routine *r, role which)
{
    if (which == ROLE_WORKSPACE)
        return ANYBLAS_R_32F;
    if (which == ROLE_RESULT && r->traits & HAS_WIDE_RESULT)
        return ANYBLAS_R_64F;
    if (which == ROLE_RESULT && (r->does == DOES_IAMAX || r->does == DOES_IAMIN))
        return ANYBLAS_R_32I;
    const bool is_real = (which == ROLE_RESULT && r->does != DOES_DOT) ||
                         (which == ROLE_ALPHA && r->traits & HAS_REAL_ALPHA) ||
                         (which == ROLE_BETA && r->traits & HAS_REAL_BETA);
    return is_real ? real_type(r->type) : r->type;
}

static array_form vector(int64_t length, int64_t increment)
{
    return (array_form){.rows = MAX(length, 0),
                        .columns = 1,
                        .storage = STORED_AS_VECTOR,
                        .below = MAX(length, 0),
                        .increment = increment};
}

/* A matrix that is rows x columns after `operation`. */
static array_form general(anyblasOperation_t operation, int64_t rows, int64_t columns)
{
    const int64_t m = operation == ANYBLAS_OP_N ? rows : columns, n = rows + columns - m;
    return (array_form){.rows = m, .columns = n, .below = m, .above = n};
}

static array_form general_band(const routine_case *c)
{
    return (array_form){
        .rows = c->m, .columns = c->n, .storage = STORED_BANDED, .below = c->kl, .above = c->ku};
}

static array_form triangle(const routine_case *c, int64_t order)
{
    const unsigned traits = c->routine->traits;
    array_form form = {.rows = order, .columns = order};
    form.storage = traits & IS_BANDED   ? STORED_BANDED
                   : traits & IS_PACKED ? STORED_PACKED
                                        : STORED_WHOLE;
    *(c->uplo == ANYBLAS_FILL_MODE_LOWER ? &form.below : &form.above) =
        traits & IS_BANDED ? c->k : order;
    if (routine_takes(c->routine, "diag"))
        form.unit_diagonal = c->diag == ANYBLAS_DIAG_UNIT;
    else
        form.mirror = traits & CONJUGATES ? MIRROR_HERMITIAN : MIRROR_SYMMETRIC;
    return form;
}

static int64_t order_at_side(const routine_case *c)
{
    return c->side == ANYBLAS_SIDE_LEFT ? c->m : c->n;
}

static int64_t vector_length(const routine_case *c, role which)
{
    switch (c->routine->does) {
    case DOES_GEMV:
        return (which == ROLE_X) == (c->trans == ANYBLAS_OP_N) ? c->n : c->m;
    case DOES_GER:
        return which == ROLE_X ? c->m : c->n;
    case DOES_DGMM:
        return order_at_side(c);
    default:
        return c->n;
    }
}

static array_form matrix_form(const routine_case *c, role which)
{
    const array_form m_by_n = general(ANYBLAS_OP_N, c->m, c->n);
    switch (c->routine->does) {
    case DOES_GEMV:
    case DOES_GER:
    case DOES_DGMM:
        return c->routine->traits & IS_BANDED ? general_band(c) : m_by_n;
    case DOES_GEAM:
        return which == ROLE_C ? m_by_n
                               : general(which == ROLE_A ? c->trans : c->transb, c->m, c->n);
    case DOES_SYRK:
    case DOES_SYR2K:
        return which == ROLE_C ? triangle(c, c->n) : general(c->trans, c->n, c->k);
    case DOES_SYMM:
    case DOES_TRMM:
    case DOES_TRSM:
        return which == ROLE_A ? triangle(c, order_at_side(c)) : m_by_n;
    default:
        return triangle(c, c->n);
    }
}

array_form form_of(const routine_case *c, role which)
{
    enum { ROTM_PARAMETERS = 5 };
    array_form form = vector(c->routine->does == DOES_ROTM ? ROTM_PARAMETERS : 1, 1);
    if (which <= ROLE_C)
        form = matrix_form(c, which);
    else if (which <= ROLE_Y)
        form = vector(vector_length(c, which), which == ROLE_X ? c->incx : c->incy);
    else if (which == ROLE_WORKSPACE)
        form = vector(SMALL_WORKSPACE_BYTES / sizeof(float), 1);
    form.type = type_of(c->routine, which);
    form.count = which <= ROLE_Y && routine_takes(c->routine, "batchCount") ? c->batch : 1;
    return form;
}

role output_of(const routine_case *c)
{
    const routine *r = c->routine;
    if (c->in_place)
        return c->in_place;
    if (r->does == DOES_GER || r->does == DOES_SYR || r->does == DOES_SYR2)
        return ROLE_A;
    static const role preferred[] = {ROLE_RESULT, ROLE_C, ROLE_B, ROLE_Y};
    for (int i = 0; i < COUNT_OF(preferred); i++)
        if (routine_has_role(r, preferred[i]))
            return preferred[i];
    return ROLE_X;
}

bool is_empty(const routine_case *c)
{
    const routine *r = c->routine;
    const bool needs_positive_increment = level_of(r) == 1 && !routine_has_role(r, ROLE_Y);
    return c->n <= 0 || (routine_takes(r, "m") && c->m == 0) ||
           (routine_takes(r, "batchCount") && c->batch == 0) ||
           (needs_positive_increment && c->incx <= 0);
}

static bool is_rotation(const routine *r)
{
    return r->does == DOES_ROT || r->does == DOES_ROTM;
}

bool is_read(const routine_case *c, role which)
{
    const routine *r = c->routine;
    if (which >= ROLE_ALPHA)
        return which <= ROLE_BETA;
    if (is_rotation(r) || r->does == DOES_SCAL)
        return true;
    if (r->does == DOES_GEAM && which == ROLE_B)
        return c->beta != 0;
    if (which != output_of(c) || which == c->in_place || r->does == DOES_TRSM)
        return !routine_has_role(r, ROLE_ALPHA) || c->alpha != 0;
    if (routine_has_role(r, ROLE_BETA) && r->does != DOES_GEAM)
        return c->beta != 0;
    return r->does != DOES_COPY && which != ROLE_C;
}

bool is_written(const routine_case *c, role which)
{
    const routine *r = c->routine;
    if (which == ROLE_WORKSPACE)
        return c->workspace == WORKSPACE_16_KIB;
    if (is_empty(c))
        return which == ROLE_RESULT && routine_has_role(r, which);
    return which == output_of(c) || (which == ROLE_X && (r->does == DOES_SWAP || is_rotation(r)));
}

bool routine_needs_float64(const routine *r)
{
    return real_type(r->type) == ANYBLAS_R_64F ||
           (r->does == DOES_DOT && r->traits & HAS_WIDE_RESULT);
}

bool device_can_run(anyblasHandle_t handle, const routine *r)
{
    return !routine_needs_float64(r) || caps_of(handle)->limits.features & IR_FLOAT64;
}
