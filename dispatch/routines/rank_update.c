#include "dispatch/routines/rank_update.h"

#include "base/error.h"
#include "dispatch/routines/products.h"
#include "dispatch/routines/updates.h"

anyblasStatus_t update_symmetric(routine_job *job, bool adds_transpose,
                                 const routine_scalars *scalars, const view *a, const view *b,
                                 const view *c)
{
    const gemm_scalar alpha = scalars->value[ALPHA];
    if (scalar_is(alpha, job_format(job), 0))
        return scale_matrix(job, scalars, c);

    const bool is_hermitian = c->diagonal == DIAGONAL_REAL;
    gemm_scalar scalar[DERIVED_SCALARS] = {[DERIVED_ALPHA] = alpha,
                                           [DERIVED_CONJUGATE_ALPHA] = alpha,
                                           [DERIVED_BETA] = scalars->value[BETA]};
    if (is_hermitian) { /* GEMM takes no real scalars with complex matrices */
        device_address table = 0;
        TRY(take_scratch(job, is_on_device(scalars) ? DERIVED_TABLE_BYTES : 0, &table));
        TRY(derive_scalars(job, scalars, table, scalar));
    }
    TRY(multiply_into_triangle(job, scalar[DERIVED_ALPHA], *a, adjoint(*b, is_hermitian),
                               scalar[DERIVED_BETA], *c));
    if (!adds_transpose)
        return ANYBLAS_STATUS_SUCCESS;
    return multiply_into_triangle(job, scalar[DERIVED_CONJUGATE_ALPHA], *b,
                                  adjoint(*a, is_hermitian), whole_scalar(job_format(job), 1), *c);
}
