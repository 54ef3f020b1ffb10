/* f32 sums as tensor cores make them. A few products and the running sum are aligned to the largest
 * among them, cut off toward zero, added exactly, and cut off again to f32. */
#ifndef TESTS_INTERPRETER_TRUNCATED_SUMS_H
#define TESTS_INTERPRETER_TRUNCATED_SUMS_H

#include "tests/interpreter/panel.h"

/* Adds a * b^T to `sums`, by row. Returns false, and changes nothing, unless all are finite. */
bool add_truncated(const panel *a, const panel *b, truncation how,
                   float sums[CORE_ROWS * CORE_ROWS]);

#endif
