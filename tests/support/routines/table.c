#include "base/numeric.h"
#include "tests/support/routines/routine.h"
#include "tests/support/routines/signatures.h"
#include "tests/support/value.h"

enum { REAL_SCALARS = HAS_REAL_ALPHA | HAS_REAL_BETA };

/* clang-format off */
#define REAL(X, f32, f64, ...) X(f32, ANYBLAS_R_32F, __VA_ARGS__) X(f64, ANYBLAS_R_64F, __VA_ARGS__)
#define COMPLEX(X, c32, c64, ...) \
    X(c32, ANYBLAS_C_32F, __VA_ARGS__) X(c64, ANYBLAS_C_64F, __VA_ARGS__)

#define TYPED_ROUTINES(X) \
    REAL(X, anyblasScopy, anyblasDcopy, COPY, DOES_COPY, 0) \
    COMPLEX(X, anyblasCcopy, anyblasZcopy, COPY, DOES_COPY, 0) \
    REAL(X, anyblasSswap, anyblasDswap, COPY, DOES_SWAP, 0) \
    COMPLEX(X, anyblasCswap, anyblasZswap, COPY, DOES_SWAP, 0) \
    REAL(X, anyblasSscal, anyblasDscal, SCAL, DOES_SCAL, 0) \
    COMPLEX(X, anyblasCscal, anyblasZscal, SCAL, DOES_SCAL, 0) \
    COMPLEX(X, anyblasCsscal, anyblasZdscal, SCAL, DOES_SCAL, HAS_REAL_ALPHA) \
    REAL(X, anyblasSaxpy, anyblasDaxpy, AXPY, DOES_AXPY, 0) \
    COMPLEX(X, anyblasCaxpy, anyblasZaxpy, AXPY, DOES_AXPY, 0) \
    REAL(X, anyblasSrot, anyblasDrot, ROT, DOES_ROT, 0) \
    COMPLEX(X, anyblasCrot, anyblasZrot, ROT, DOES_ROT, HAS_REAL_ALPHA) \
    COMPLEX(X, anyblasCsrot, anyblasZdrot, ROT, DOES_ROT, REAL_SCALARS) \
    REAL(X, anyblasSrotm, anyblasDrotm, ROTM, DOES_ROTM, 0) \
    REAL(X, anyblasSnrm2, anyblasDnrm2, NORM, DOES_NRM2, 0) \
    COMPLEX(X, anyblasScnrm2, anyblasDznrm2, NORM, DOES_NRM2, 0) \
    REAL(X, anyblasSasum, anyblasDasum, NORM, DOES_ASUM, 0) \
    COMPLEX(X, anyblasScasum, anyblasDzasum, NORM, DOES_ASUM, 0) \
    REAL(X, anyblasIsamax, anyblasIdamax, NORM, DOES_IAMAX, 0) \
    COMPLEX(X, anyblasIcamax, anyblasIzamax, NORM, DOES_IAMAX, 0) \
    REAL(X, anyblasIsamax_64, anyblasIdamax_64, NORM, DOES_IAMAX, HAS_WIDE_RESULT) \
    COMPLEX(X, anyblasIcamax_64, anyblasIzamax_64, NORM, DOES_IAMAX, HAS_WIDE_RESULT) \
    REAL(X, anyblasIsamin, anyblasIdamin, NORM, DOES_IAMIN, 0) \
    COMPLEX(X, anyblasIcamin, anyblasIzamin, NORM, DOES_IAMIN, 0) \
    REAL(X, anyblasIsamin_64, anyblasIdamin_64, NORM, DOES_IAMIN, HAS_WIDE_RESULT) \
    COMPLEX(X, anyblasIcamin_64, anyblasIzamin_64, NORM, DOES_IAMIN, HAS_WIDE_RESULT) \
    REAL(X, anyblasSdot, anyblasDdot, DOT, DOES_DOT, 0) \
    COMPLEX(X, anyblasCdotu, anyblasZdotu, DOT, DOES_DOT, 0) \
    COMPLEX(X, anyblasCdotc, anyblasZdotc, DOT, DOES_DOT, CONJUGATES) \
    REAL(X, anyblasSgemv, anyblasDgemv, GEMV, DOES_GEMV, 0) \
    COMPLEX(X, anyblasCgemv, anyblasZgemv, GEMV, DOES_GEMV, 0) \
    REAL(X, anyblasSgemvStridedBatched, anyblasDgemvStridedBatched, GEMV_STRIDED, \
            DOES_GEMV, IS_STRIDED) \
    COMPLEX(X, anyblasCgemvStridedBatched, anyblasZgemvStridedBatched, GEMV_STRIDED, \
            DOES_GEMV, IS_STRIDED) \
    REAL(X, anyblasSgemvBatched, anyblasDgemvBatched, GEMV_POINTERS, \
            DOES_GEMV, HAS_POINTER_ARRAYS) \
    COMPLEX(X, anyblasCgemvBatched, anyblasZgemvBatched, GEMV_POINTERS, \
            DOES_GEMV, HAS_POINTER_ARRAYS) \
    REAL(X, anyblasSgbmv, anyblasDgbmv, GBMV, DOES_GEMV, IS_BANDED) \
    COMPLEX(X, anyblasCgbmv, anyblasZgbmv, GBMV, DOES_GEMV, IS_BANDED) \
    REAL(X, anyblasSsymv, anyblasDsymv, SYMV, DOES_SYMV, 0) \
    COMPLEX(X, anyblasCsymv, anyblasZsymv, SYMV, DOES_SYMV, 0) \
    COMPLEX(X, anyblasChemv, anyblasZhemv, SYMV, DOES_SYMV, CONJUGATES) \
    REAL(X, anyblasSsbmv, anyblasDsbmv, SBMV, DOES_SYMV, IS_BANDED) \
    COMPLEX(X, anyblasChbmv, anyblasZhbmv, SBMV, DOES_SYMV, IS_BANDED | CONJUGATES) \
    REAL(X, anyblasSspmv, anyblasDspmv, SPMV, DOES_SYMV, IS_PACKED) \
    COMPLEX(X, anyblasChpmv, anyblasZhpmv, SPMV, DOES_SYMV, IS_PACKED | CONJUGATES) \
    REAL(X, anyblasStrmv, anyblasDtrmv, TRMV, DOES_TRMV, 0) \
    COMPLEX(X, anyblasCtrmv, anyblasZtrmv, TRMV, DOES_TRMV, 0) \
    REAL(X, anyblasStbmv, anyblasDtbmv, TBMV, DOES_TRMV, IS_BANDED) \
    COMPLEX(X, anyblasCtbmv, anyblasZtbmv, TBMV, DOES_TRMV, IS_BANDED) \
    REAL(X, anyblasStpmv, anyblasDtpmv, TPMV, DOES_TRMV, IS_PACKED) \
    COMPLEX(X, anyblasCtpmv, anyblasZtpmv, TPMV, DOES_TRMV, IS_PACKED) \
    REAL(X, anyblasStrsv, anyblasDtrsv, TRMV, DOES_TRSV, 0) \
    COMPLEX(X, anyblasCtrsv, anyblasZtrsv, TRMV, DOES_TRSV, 0) \
    REAL(X, anyblasStbsv, anyblasDtbsv, TBMV, DOES_TRSV, IS_BANDED) \
    COMPLEX(X, anyblasCtbsv, anyblasZtbsv, TBMV, DOES_TRSV, IS_BANDED) \
    REAL(X, anyblasStpsv, anyblasDtpsv, TPMV, DOES_TRSV, IS_PACKED) \
    COMPLEX(X, anyblasCtpsv, anyblasZtpsv, TPMV, DOES_TRSV, IS_PACKED) \
    REAL(X, anyblasSger, anyblasDger, GER, DOES_GER, 0) \
    COMPLEX(X, anyblasCgeru, anyblasZgeru, GER, DOES_GER, 0) \
    COMPLEX(X, anyblasCgerc, anyblasZgerc, GER, DOES_GER, CONJUGATES) \
    REAL(X, anyblasSsyr, anyblasDsyr, SYR, DOES_SYR, 0) \
    COMPLEX(X, anyblasCsyr, anyblasZsyr, SYR, DOES_SYR, 0) \
    COMPLEX(X, anyblasCher, anyblasZher, SYR, DOES_SYR, CONJUGATES | HAS_REAL_ALPHA) \
    REAL(X, anyblasSspr, anyblasDspr, SPR, DOES_SYR, IS_PACKED) \
    COMPLEX(X, anyblasChpr, anyblasZhpr, SPR, DOES_SYR, IS_PACKED | CONJUGATES | HAS_REAL_ALPHA) \
    REAL(X, anyblasSsyr2, anyblasDsyr2, SYR2, DOES_SYR2, 0) \
    COMPLEX(X, anyblasCsyr2, anyblasZsyr2, SYR2, DOES_SYR2, 0) \
    COMPLEX(X, anyblasCher2, anyblasZher2, SYR2, DOES_SYR2, CONJUGATES) \
    REAL(X, anyblasSspr2, anyblasDspr2, SPR2, DOES_SYR2, IS_PACKED) \
    COMPLEX(X, anyblasChpr2, anyblasZhpr2, SPR2, DOES_SYR2, IS_PACKED | CONJUGATES) \
    REAL(X, anyblasSgeam, anyblasDgeam, GEAM, DOES_GEAM, 0) \
    COMPLEX(X, anyblasCgeam, anyblasZgeam, GEAM, DOES_GEAM, 0) \
    REAL(X, anyblasSdgmm, anyblasDdgmm, DGMM, DOES_DGMM, 0) \
    COMPLEX(X, anyblasCdgmm, anyblasZdgmm, DGMM, DOES_DGMM, 0) \
    REAL(X, anyblasSsymm, anyblasDsymm, SYMM, DOES_SYMM, 0) \
    COMPLEX(X, anyblasCsymm, anyblasZsymm, SYMM, DOES_SYMM, 0) \
    COMPLEX(X, anyblasChemm, anyblasZhemm, SYMM, DOES_SYMM, CONJUGATES) \
    REAL(X, anyblasSsyrk, anyblasDsyrk, SYRK, DOES_SYRK, 0) \
    COMPLEX(X, anyblasCsyrk, anyblasZsyrk, SYRK, DOES_SYRK, 0) \
    COMPLEX(X, anyblasCherk, anyblasZherk, SYRK, DOES_SYRK, CONJUGATES | REAL_SCALARS) \
    REAL(X, anyblasSsyr2k, anyblasDsyr2k, SYR2K, DOES_SYR2K, 0) \
    COMPLEX(X, anyblasCsyr2k, anyblasZsyr2k, SYR2K, DOES_SYR2K, 0) \
    COMPLEX(X, anyblasCher2k, anyblasZher2k, SYR2K, DOES_SYR2K, CONJUGATES | HAS_REAL_BETA) \
    REAL(X, anyblasStrmm, anyblasDtrmm, TRMM, DOES_TRMM, 0) \
    COMPLEX(X, anyblasCtrmm, anyblasZtrmm, TRMM, DOES_TRMM, 0) \
    REAL(X, anyblasStrsm, anyblasDtrsm, TRSM, DOES_TRSM, 0) \
    COMPLEX(X, anyblasCtrsm, anyblasZtrsm, TRSM, DOES_TRSM, 0) \
    REAL(X, anyblasStrsmBatched, anyblasDtrsmBatched, TRSM_POINTERS, \
            DOES_TRSM, HAS_POINTER_ARRAYS) \
    COMPLEX(X, anyblasCtrsmBatched, anyblasZtrsmBatched, TRSM_POINTERS, \
            DOES_TRSM, HAS_POINTER_ARRAYS)
/* clang-format on */

#define DEFINE_CALL(function, type, signature, ...)                                         \
    static anyblasStatus_t call_##function(anyblasHandle_t handle, const call_arguments *a) \
    {                                                                                       \
        return function(handle, signature());                                               \
    }                                                                                       \
    static anyblasStatus_t other_##function(any_routine *other, void *handle,               \
                                            const call_arguments *a)                        \
    {                                                                                       \
        return other(handle, signature());                                                  \
    }

TYPED_ROUTINES(DEFINE_CALL)
DEFINE_CALL(anyblasDotEx, any, DOT_EX, DOES_DOT)
DEFINE_CALL(anyblasDotcEx, any, DOT_EX, DOES_DOT)

#define QUOTE(...) #__VA_ARGS__
#define TEXT_OF(...) QUOTE(__VA_ARGS__)
#define ROW(function, type, signature, does, traits) \
    {#function, call_##function, other_##function, TEXT_OF(signature()) ",", type, does, traits},

/* clang-format off */
const routine routines[] = {
    TYPED_ROUTINES(ROW)
    ROW(anyblasDotEx, ANYBLAS_R_16F, DOT_EX, DOES_DOT, 0)
    ROW(anyblasDotcEx, ANYBLAS_R_16BF, DOT_EX, DOES_DOT, CONJUGATES)
    ROW(anyblasDotEx, ANYBLAS_R_32F, DOT_EX, DOES_DOT, HAS_WIDE_RESULT)
    REAL(ROW, anyblasDotEx, anyblasDotcEx, DOT_EX, DOES_DOT, 0)
    COMPLEX(ROW, anyblasDotEx, anyblasDotEx, DOT_EX, DOES_DOT, 0)
    COMPLEX(ROW, anyblasDotcEx, anyblasDotcEx, DOT_EX, DOES_DOT, CONJUGATES)
};
/* clang-format on */

const int routine_count = COUNT_OF(routines);
