/* C = A * B in f32 on host memory, with no transposes and no batch. */
#ifndef BENCH_MEASURE_HOST_SGEMM_H
#define BENCH_MEASURE_HOST_SGEMM_H

#include "bench/measure/gemm_call.h"

/* The last two are the lengths of the first two, which Fortran passes unseen. */
typedef void fortran_sgemm(const char *transa, const char *transb, const int *m, const int *n,
                           const int *k, const float *alpha, const float *a, const int *lda,
                           const float *b, const int *ldb, const float *beta, float *c,
                           const int *ldc, size_t transa_length, size_t transb_length);

void call_fortran_sgemm(fortran_sgemm *sgemm, const shape *s, operand_set on);

/* Three plain loops, for the columns of C from `begin` to before `end`. */
void multiply_naively(const shape *s, operand_set on, int64_t begin, int64_t end);

#endif
