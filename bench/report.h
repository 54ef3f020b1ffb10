/* The two forms of `anyblas-bench gemm`'s output. Each shape is printed as soon as it is done. */
#ifndef BENCH_REPORT_H
#define BENCH_REPORT_H

#include "results.h"

typedef struct {
    void (*begin)(const rig *r);
    void (*add)(const rig *r, const shape_result *result);
    void (*end)(const summary *total);
} report_format;

extern const report_format table_report;
extern const report_format json_report;

#endif
