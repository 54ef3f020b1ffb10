/* Random elements that repeat, so that an operand of any size is quick to make and to look up. */
#ifndef DISPATCH_TUNE_PATTERN_H
#define DISPATCH_TUNE_PATTERN_H

#include "backends/backend.h"
#include "ptx/format.h"

typedef struct {
    const struct gemm_type *type;
    int64_t period;  /* in elements; a prime, so that a misplaced read finds another value */
    char *elements;  /* several periods, as the device holds them */
    int64_t periods; /* in `elements` */
} pattern;

/* What the host knows of a format. */
const struct gemm_type *host_type(format type);

/* Uniform values for `count` elements. Patterns with different `which`, from 0 to 3, have different
 * periods. Call pattern_free even if this fails. */
anyblasStatus_t pattern_create(format type, int which, int64_t count, pattern *p);
void pattern_free(pattern *p);

anyblasStatus_t pattern_upload(const pattern *p, device *dev, anyblasStream_t stream,
                               device_address to, int64_t count);

#endif
