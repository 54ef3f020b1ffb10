/* Passes that earlier runs kept, as empty files named ANYBLAS_TEST_VERDICTS/CHECKER/KEY. Where that
 * folder is absent there are none. The key must cover all that is checked, and scripts/test gives
 * each version of a checker a folder of its own. */
#ifndef TESTS_SUPPORT_KERNELS_VERDICTS_H
#define TESTS_SUPPORT_KERNELS_VERDICTS_H

#include <stdbool.h>
#include <stdint.h>

bool keeps_verdicts(void);
bool has_passed(const char *checker, uint64_t key);
void keep_pass(const char *checker, uint64_t key);

#endif
