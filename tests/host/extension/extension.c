#include "tests/host/extension/extension.h"

#include "tests/host/extension/pretend_blas.h"

#include <stddef.h>

void call_own_blas(int64_t n, extension_results *results)
{
    const INTEGER length = (INTEGER)n, zero = 0, one = 1, seven = 7;
    const float x = 1;
    results->place = isamax_(&length, &x, &one);
    results->sum = cblas_sasum(length, &x, 1);
    cblas_sgemm(102, 111, 111, 1, 1, 1, 1, &x, 1, &x, 1, 0, &results->product, length);
    cdotu_(results->dot, &zero, NULL, &one, NULL, &seven);
}
