#ifndef BLAS_ALGORITHM_NAME_H
#define BLAS_ALGORITHM_NAME_H

#include <anyblas/selector.h>

enum { ALGORITHM_NAME_BYTES = 96 };

/* Different algorithms get different names. Parameters at their usual value are left out. */
void name_algorithm(const anyblasAlgorithm_t *algorithm, char name[ALGORITHM_NAME_BYTES]);

#endif
