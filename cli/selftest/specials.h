/* A NaN in a row of op(A) and an infinity in a column of op(B), in the first product. They must
 * reach that row and that column of C, and nothing else. A type with no infinity gets a second NaN.
 * They lie in the last row, column and term, next to what kernels fill with zeros. */
#ifndef CLI_SELFTEST_SPECIALS_H
#define CLI_SELFTEST_SPECIALS_H

#include "cli/selftest/storage.h"

/* Zeroes the row and the column. Make the reference between these two calls. */
void make_room_for_specials(const shape *s, const gemm_storage *on);
void plant_specials(const shape *s, const gemm_storage *on);

/* Checks C's row and column, for alpha = 1 and beta = 0, and zeroes them as in the reference. */
bool reap_specials(const shape *s, const gemm_storage *on);

#endif
