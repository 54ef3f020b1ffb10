/* The process's formulas. The same text gives the same formula, which kernels are then found by. */
#ifndef BLAS_GEMM_EPILOGUE_FORMULA_CACHE_H
#define BLAS_GEMM_EPILOGUE_FORMULA_CACHE_H

#include "blas/gemm/epilogue/statements.h"

/* As read_epilogue. */
anyblasStatus_t find_formula(const formula_setting *setting, const char *const *names,
                             const char *text, epilogue_formula **formula);

#endif
