/* The self-test's report: plain text on standard output, to paste into a bug. */
#ifndef CLI_SELFTEST_REPORT_H
#define CLI_SELFTEST_REPORT_H

#include "cli/selftest/checklist.h"

void report_system(void);
void report_device(const anyblasDeviceInfo_t *device);

/* The tables, and each failure. */
void report_checks(const checklist *list, const anyblasDeviceInfo_t *device);

/* `stopped` says why some checks were not reached. */
void report_verdict(const checklist *list, double seconds, const char *stopped);

int count_results(const checklist *list, check_result result);

#endif
