#include "bench/commands/rig_run.h"

#include "bench/measure/progress.h"
#include "cli/support/json.h"

#include <stdio.h>
#include <unistd.h>

bool run_with_rig(const rig_options *options, bool json, bool (*run)(rig *r, const void *context),
                  const void *context)
{
    if (json && isatty(STDOUT_FILENO))
        disable_progress();
    rig r;
    const bool is_open = rig_open(&r, options);
    if (!is_open)
        notice("%s", last_failure());
    const bool right = is_open && run(&r, context);
    rig_close(&r);
    return right;
}

bool can_go_on(rig *r, int failed)
{
    if (failed == 0 || rig_is_alive(r))
        return true;
    notice("stopping, because the device is lost: %s", last_failure());
    return false;
}

void count_trouble(trouble_count *count, const char *subject, const char *who,
                   const outcome *result)
{
    fflush(stdout);
    explain_trouble(subject, who, result);
    count->wrong += result->verdict == VERDICT_WRONG;
    count->failed += result->verdict == VERDICT_FAILED;
}

bool end_with_troubles(trouble_count count, bool json)
{
    if (json) {
        json_end_array();
        json_integer("wrong", count.wrong);
        json_integer("failed", count.failed);
        json_end_object();
    } else {
        printf("\nresults: %d wrong, %d failed\n", count.wrong, count.failed);
    }
    return count.wrong == 0 && count.failed == 0;
}
