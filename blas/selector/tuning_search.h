/* Finds the fastest of the selector's candidates that gives the right result. */
#ifndef BLAS_SELECTOR_TUNING_SEARCH_H
#define BLAS_SELECTOR_TUNING_SEARCH_H

#include "dispatch/dispatcher.h"

#include <anyblas/tuning.h>

/* Takes up to `most` candidates. The addresses of `imagined` give only alignments. */
anyblasStatus_t search_algorithms(dispatcher *d, const gemm_problem *imagined, int64_t most,
                                  anyblasTuneResult_t *result);

#endif
