/* A NaN in a row of op(A) and an infinity in a column of op(B), in the first product. They must
 * reach that row and that column of C, and nothing else. e4m3 has no infinity, and gets a second
 * NaN. All the matrices here are tight. */
#ifndef CLI_SELFTEST_SPECIALS_H
#define CLI_SELFTEST_SPECIALS_H

#include "bench/measure/gemm_call.h"

/* Zeroes the row and the column. Make the reference between these two calls. */
void make_room_for_specials(const shape *s, operand_set host);
void plant_specials(const shape *s, operand_set host);

/* Checks C's row and column, for alpha = 1 and beta = 0, and zeroes them as in the reference. */
bool reap_specials(const shape *s, operand_set host);

#endif
