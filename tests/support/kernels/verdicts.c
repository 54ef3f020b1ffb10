#include "tests/support/kernels/verdicts.h"

#include "tests/support/files.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char variable[] = "ANYBLAS_TEST_VERDICTS";

bool keeps_verdicts(void)
{
    return getenv(variable);
}

static file_path path_of(const char *checker, uint64_t key)
{
    char name[2 * sizeof key + 1];
    snprintf(name, sizeof name, "%016" PRIx64, key);
    return path_join(path_join(getenv(variable), checker).text, name);
}

bool has_passed(const char *checker, uint64_t key)
{
    return keeps_verdicts() && access(path_of(checker, key).text, F_OK) == 0;
}

/* One that cannot be kept is only checked again. */
void keep_pass(const char *checker, uint64_t key)
{
    if (keeps_verdicts())
        write_file(path_of(checker, key).text, "", 0);
}
