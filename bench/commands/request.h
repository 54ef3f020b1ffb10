/* What `gemm` or `heuristics` was asked to do, and the options that they share. */
#ifndef BENCH_COMMANDS_REQUEST_H
#define BENCH_COMMANDS_REQUEST_H

#include "bench/measure/rig.h"
#include "bench/shapes/source.h"
#include "cli/support/epilogue.h"

typedef struct {
    rig_options rig;
    chosen_shapes chosen;
    bool json;
    bool check_only;
    const char *html, *svg; /* paths, or NULL */

    const anyblasAlgorithm_t *algorithm; /* gemm's, in place of the selector's choice */
    epilogue epilogue;                   /* gemm's */

    bool sweeps;   /* it is `heuristics` */
    int64_t top;   /* the most algorithms to try on a shape */
    double within; /* none is tried that is predicted over so many times slower than the first */
    int64_t thin;  /* beyond so many, only one algorithm in four is tried */
    const char *record; /* the path of a timings file, or NULL */
} request;

/* `own` holds the command's other options. Once they are parsed, `*squares_by_default` says whether
 * shapes may be left out; it may be NULL. Ends the program if there is nothing to run. */
request parse_request(words arguments, const option *own, const bool *squares_by_default);

/* From --math, which may be NULL, or the environment. */
anyblasMath_t choose_math(const char *asked);

#endif
