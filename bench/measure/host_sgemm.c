#include "bench/measure/host_sgemm.h"

#include <string.h>

void call_fortran_sgemm(fortran_sgemm *sgemm, const shape *s, operand_set on)
{
    const int m = (int)s->m, n = (int)s->n, k = (int)s->k;
    const float one = 1, zero = 0;
    sgemm("N", "N", &m, &n, &k, &one, (void *)on.a, &m, (void *)on.b, &k, &zero, (void *)on.c, &m,
          1, 1);
}

/* The innermost loop runs down a column, so that the compiler can vectorise it. */
void multiply_naively(const shape *s, operand_set on, int64_t begin, int64_t end)
{
    const int64_t m = s->m, k = s->k;
    const float *a = (void *)on.a, *b = (void *)on.b;
    float *c = (void *)on.c;
    for (int64_t j = begin; j < end; j++) {
        memset(&c[j * m], 0, (size_t)m * sizeof *c);
        for (int64_t l = 0; l < k; l++) {
            const float factor = b[l + j * k];
            for (int64_t i = 0; i < m; i++)
                c[i + j * m] += a[i + l * m] * factor;
        }
    }
}
