/* The races of support/races.h. */
#include "tests/support/fixture.h"
#include "tests/support/races.h"

#include <stdlib.h>

Test(threads, may_start_at_once_on_an_empty_cache)
{
    setenv("ANYBLAS_CACHE_DIR", scratch_folder().text, 1);
    cr_expect_eq(race_to_start(), 0);
}

Test(threads, may_share_a_handle)
{
    cr_expect_eq(race_on_one_handle(), 0);
}

Test(threads, may_make_and_destroy_objects_at_once)
{
    cr_expect_eq(race_on_objects(), 0);
}

Test(threads, may_evict_each_others_kernels)
{
    cr_expect_eq(race_on_eviction(), 0);
}

Test(threads, may_tune_at_once)
{
    cr_expect_eq(race_on_tuning(), 0);
}
