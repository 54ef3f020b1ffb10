#include "blas/host/symmetry.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

enum { STRIP = 32 }; /* so many columns stay in the cache while their mirror images pass */

typedef struct {
    int first_row, end_row, first_col, end_col;
} region;

/* `above` and `below` are the same element on the diagonal. False ends the walk. */
typedef bool pair_visitor(element_type type, bool conjugates, const char *above, char *below);

static bool is_hermitian(const blas_call *call)
{
    return is_complex(call->type) && (call->trans == 'C' || call->trans_b == 'C');
}

/* Visits the region's elements on and above C's diagonal. */
static inline bool walk(const blas_call *call, region part, pair_visitor *visit)
{
    char *c = writable(call->c);
    const element_type type = call->type;
    const bool conjugates = is_hermitian(call);
    const int64_t size = (int64_t)size_of(type), ld = call->ldc;
    for (int64_t strip = part.first_col; strip < part.end_col; strip += STRIP) {
        const int64_t end = MIN(strip + STRIP, part.end_col);
        for (int64_t row = part.first_row; row < MIN(part.end_row, end); row++)
            for (int64_t col = MAX(strip, row); col < end; col++)
                if (!visit(type, conjugates, c + (row + col * ld) * size,
                           c + (col + row * ld) * size))
                    return false;
    }
    return true;
}

/* Each size is a constant, so that no function is called. */
static inline void copy_element(element_type type, void *to, const void *from)
{
    if (type == F32)
        memmove(to, from, sizeof(float));
    else if (type == C64)
        memmove(to, from, 2 * sizeof(double));
    else
        memmove(to, from, sizeof(double));
}

static inline double complex read_element(element_type type, const char *from)
{
    element number = {0};
    copy_element(type, &number, from);
    return value_of(type, number);
}

static inline bool is_mirrored(element_type type, bool conjugates, const char *above, char *below)
{
    const double complex value = read_element(type, above);
    return read_element(type, below) == (conjugates ? conj(value) : value);
}

/* On a Hermitian diagonal, a finite imaginary part is only a rounding error. */
static inline bool mirror(element_type type, bool conjugates, const char *above, char *below)
{
    if (!conjugates) {
        copy_element(type, below, above);
        return true;
    }
    const double complex value = read_element(type, above);
    const bool is_real = above == below && isfinite(cimag(value));
    const element image = element_from(type, is_real ? creal(value) : conj(value));
    copy_element(type, below, &image);
    return true;
}

bool has_symmetric_result(const blas_call *call)
{
    const bool is_own_transpose = call->op == GEMM && call->m == call->n && call->a == call->b &&
                                  call->lda == call->ldb &&
                                  (call->trans == 'N') != (call->trans_b == 'N');
    if (!is_own_transpose || call->alpha == 0 || call->k == 0 ||
        (is_hermitian(call) && (cimag(call->alpha) != 0 || cimag(call->beta) != 0)))
        return false;
    return call->beta == 0 || walk(call, (region){0, call->n, 0, call->n}, is_mirrored);
}

void mirror_tile(const tiling *plan, tile finished)
{
    const int n = plan->call.n, row = finished.row * plan->edge, col = finished.col * plan->edge;
    if (plan->call.is_symmetric)
        walk(&plan->call,
             (region){row, row + MIN(plan->edge, n - row), col, col + MIN(plan->edge, n - col)},
             mirror);
}
