#include "base/timing.h"
#include "bench/measure/progress.h"
#include "cli/commands.h"
#include "cli/selftest/report.h"
#include "cli/support/shape_fields.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* More failures would say nothing new, and make the report too long to paste. */
enum { DEFAULT_SECONDS = 50, MAX_FAILURES = 50 };

typedef struct {
    const char *device;
    int64_t seconds;
    int64_t only; /* the number of a check, from 1; 0 for all */
} request;

typedef struct {
    request request;
    double start_us;
    anyblasHandle_t handle;
    anyblasDeviceInfo_t device;
    checklist list;
} selftest;

static request parse_request(words arguments)
{
    request r = {.seconds = DEFAULT_SECONDS};
    const char *seconds = NULL, *only = NULL;
    const option options[] = {{"--device", .value = &r.device},
                              {"--seconds", .value = &seconds},
                              {"--check", .value = &only},
                              {0}};
    expect_no_words(parse_options(arguments, options));
    if ((seconds && !parse_count("--seconds", seconds, &r.seconds)) ||
        (only && !parse_count("--check", only, &r.only)))
        usage_error("%s", last_failure());
    return r;
}

static double seconds_taken(const selftest *t)
{
    return (now_us() - t->start_us) * 1e-6;
}

static void run_check(anyblasHandle_t handle, check *c)
{
    const bool right = c->kind == CHECK_TRANSFERS ? check_transfers(handle) : check_gemm(handle, c);
    c->result = right ? PASSED : FAILED;
    if (!right)
        snprintf(c->message, sizeof c->message, "%s", last_failure());
}

/* NULL to go on. A run does not end before it has tried a GEMM. */
static const char *reason_to_stop(const selftest *t, const check *last)
{
    if (last->result == FAILED && anyblasSynchronize(t->handle) != ANYBLAS_STATUS_SUCCESS)
        return "the device was lost";
    if (count_results(&t->list, FAILED) >= MAX_FAILURES)
        return "so many failed";
    if (last->kind != CHECK_TRANSFERS && seconds_taken(t) >= (double)t->request.seconds)
        return "time ran out (see --seconds)";
    return NULL;
}

/* Returns why it left checks out, if it did. */
static const char *run_checks(selftest *t)
{
    if (t->request.only) {
        run_check(t->handle, &t->list.at[t->request.only - 1]);
        return "--check chose one";
    }
    const char *stopped = NULL;
    for (int i = 0; i < t->list.count && !stopped; i++) {
        show_progress("check %d of %d, %.0f of %" PRId64 " s", i + 1, t->list.count,
                      seconds_taken(t), t->request.seconds);
        run_check(t->handle, &t->list.at[i]);
        stopped = reason_to_stop(t, &t->list.at[i]);
    }
    clear_progress();
    return stopped;
}

static bool run_and_report(selftest *t)
{
    fflush(stdout); /* so that this much survives a crash in the driver */
    const char *stopped = run_checks(t);
    report_checks(&t->list, &t->device);
    report_verdict(&t->list, seconds_taken(t), stopped);
    return count_results(&t->list, FAILED) == 0;
}

static bool report_no_start(void)
{
    printf("result: FAILED (no check could run: %s)\n", last_failure());
    return false;
}

int selftest_command(words arguments)
{
    selftest t = {.request = parse_request(arguments), .start_us = now_us()};
    const bool opened = succeeded(anyblasCreateOnDevice(&t.handle, t.request.device)) &&
                        succeeded(anyblasGetDevice(t.handle, &t.device));
    const bool ready = opened && make_checklist(t.handle, &t.list);
    if (ready && t.request.only > t.list.count)
        usage_error("--check is %" PRId64 ", but %s has %d checks", t.request.only, t.device.id,
                    t.list.count);
    report_system();
    if (opened)
        report_device(&t.device);
    const bool passed = ready ? run_and_report(&t) : report_no_start();
    free(t.list.at);
    if (t.handle)
        anyblasDestroy(t.handle);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
