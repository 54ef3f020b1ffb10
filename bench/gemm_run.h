/* Measures a list of shapes and reports on them. */
#ifndef BENCH_GEMM_RUN_H
#define BENCH_GEMM_RUN_H

#include "rig.h"
#include "shapes_file.h"

typedef struct {
    rig_options rig;
    bool json;
    bool check_only;
    int64_t algorithms; /* how many of each shape's algorithms to try one by one */
    int skipped;        /* shapes left out for their type, to be mentioned in the report */
} gemm_settings;

/* Whether every result was right. */
bool run_shapes(shape_list shapes, const gemm_settings *settings);

#endif
