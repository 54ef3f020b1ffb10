/* Every GEMM routine behind one call, which takes the arguments as the fused routine does. */
#ifndef TESTS_SUPPORT_GEMM_ENTRY_POINTS_H
#define TESTS_SUPPORT_GEMM_ENTRY_POINTS_H

#include <anyblas/anyblas.h>

typedef enum { GEMM_SINGLE, GEMM_STRIDED, GEMM_POINTERS, GEMM_FUSED } gemm_routine;

/* `letter` is that of a typed routine, or 0 for the Ex form. For GEMM_POINTERS, the descriptor's
 * A, B and C are the arrays. */
anyblasStatus_t call_entry_point(anyblasHandle_t handle, gemm_routine routine, char letter,
                                 const anyblasGemmDescriptor_t *x);

#endif
