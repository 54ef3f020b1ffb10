#include "tests/support/routines/fixture.h"

#include "tests/support/routines/contract.h"
#include "tests/support/routines/run.h"

#include <stdlib.h>

bool can_run(const routine *r)
{
    return device_can_run(handle, r);
}

routine_outcome expect_prepared(routine_run *run)
{
    const routine_outcome got = routine_finish(handle, run);
    if (!routine_is_right(&got))
        cr_expect_fail("%s: %s", caps_of(handle)->target, describe_routine(&run->spec, &got).text);
    return got;
}

routine_outcome expect_routine(const routine_case *c)
{
    routine_run run = routine_prepare(c);
    return expect_prepared(&run);
}

void expect_cases(case_list *list, shard part)
{
    cr_expect_gt(list->count, 0);
    for (int i = part.index; i < list->count; i += part.count)
        if (can_run(list->items[i].routine))
            expect_routine(&list->items[i]);
    free(list->items);
    *list = (case_list){0};
}
