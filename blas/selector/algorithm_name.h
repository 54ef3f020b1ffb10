#ifndef BLAS_SELECTOR_ALGORITHM_NAME_H
#define BLAS_SELECTOR_ALGORITHM_NAME_H

#include <anyblas/selector.h>

enum { ALGORITHM_NAME_BYTES = 96 };

/* Tuning files hold names, so a name never changes its meaning.
 * Different algorithms get different names. Parameters at their usual value are left out. */
void name_algorithm(const anyblasAlgorithm_t *algorithm, char name[ALGORITHM_NAME_BYTES]);

/* The inverse. A failure leaves `algorithm` alone. */
anyblasStatus_t parse_algorithm(const char *name, anyblasAlgorithm_t *algorithm);

#endif
